import { z } from 'zod';
import { withEdits } from '../edits.ts';
import { GAUGE_VARIABLE } from '../gauges.ts';
import { SPOOL_VARIABLE, TERMINAL_VARIABLE } from '../hook-script.ts';
import type { Signal } from '../signals.ts';
import { describeToolCall } from '../tool-summary.ts';
import { editsOf } from './edits.ts';
import { outcomeOf } from './messages.ts';

/**
 * Runs inside Pi, and writes to the spool as the hook script does. Its handlers return nothing and never throw,
 * since Pi acts on both. The count in a file's name orders those that are written within one tick of the clock.
 */
export const EXTENSION = `import { renameSync, writeFileSync } from 'node:fs';

const { ${SPOOL_VARIABLE}: spool, ${TERMINAL_VARIABLE}: terminal, ${GAUGE_VARIABLE}: gauges } = process.env;

export default (pi) => {
  if (!spool || !terminal || !process.stdout.isTTY) return;
  let count = 0;
  let message;
  const on = (event, describe) =>
    pi.on(event, (details, context) => {
      try {
        // A sub-agent that another extension runs has no interface.
        const payload = context.hasUI && describe(details, context);
        if (!payload) return;
        const file = \`\${spool}/\${terminal}.\${Date.now()}-\${String(count++).padStart(9, '0')}\`;
        writeFileSync(file, JSON.stringify({ event, ...payload }), { mode: 0o600 });
        renameSync(file, \`\${file}.json\`);
      } catch {}
    });

  on('session_start', (_, { sessionManager }) => ({
    id: sessionManager.getSessionFile() && sessionManager.getSessionId(),
  }));
  on('before_agent_start', ({ prompt }) => ({ prompt }));
  on('tool_execution_start', ({ toolName, args }) => ({ toolName, args }));
  on('agent_end', ({ messages }) => {
    message = messages.findLast(({ role }) => role === 'assistant');
  });
  on('session_compact', () => ({}));
  on('agent_settled', ({ aborted }) => ({ aborted, message }));

  for (const event of ['session_start', 'turn_end', 'agent_settled', 'session_compact', 'session_tree', 'model_select']) {
    on(event, (_, context) => {
      const { tokens, contextWindow } = context.getContextUsage();
      const conversationId = context.sessionManager.getSessionId();
      const reading = { conversationId, contextTokens: tokens ?? 0, contextSize: contextWindow };
      writeFileSync(\`\${gauges}.new\`, JSON.stringify(reading), { mode: 0o600 });
      renameSync(\`\${gauges}.new\`, gauges);
    });
  }
};
`;

const payloadSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('session_start'), id: z.string().optional() }),
  z.object({ event: z.literal('session_compact') }),
  z.object({ event: z.literal('before_agent_start'), prompt: z.string().optional() }),
  z.object({ event: z.literal('tool_execution_start'), toolName: z.string(), args: z.unknown().optional() }),
  z.object({
    event: z.literal('agent_settled'),
    aborted: z.boolean().optional(),
    message: z.unknown().optional(),
  }),
]);

export function readHook(payload: unknown): Signal[] {
  const hook = payloadSchema.safeParse(payload).data;
  switch (hook?.event) {
    case 'session_start':
      return hook.id ? [{ kind: 'conversation', id: hook.id }, { kind: 'ready' }] : [{ kind: 'ready' }];
    case 'session_compact':
      return [{ kind: 'compacted' }];
    case 'before_agent_start':
      return [{ kind: 'prompted', text: hook.prompt }];
    case 'tool_execution_start': {
      // It comes before any extension's dialog about the call.
      const { edits } = withEdits(editsOf(hook.toolName, hook.args));
      return [{ kind: 'activity', text: describeToolCall(hook.toolName, hook.args), edits }];
    }
    case 'agent_settled':
      return [{ kind: 'ended', outcome: hook.aborted ? { kind: 'interrupted' } : outcomeOf(hook.message) }];
    case undefined:
      return [];
  }
}
