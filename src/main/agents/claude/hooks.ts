import { z } from 'zod';
import { failureOf } from '../failures.ts';
import type { AskedQuestion, Signal } from '../signals.ts';
import { choiceQuestion, choiceSchema, describeToolCall, permissionQuestion } from '../tool-summary.ts';
import { editsOf } from './edits.ts';

export const HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'SubagentStop',
  'Stop',
  'StopFailure',
] as const;

const payloadSchema = z.object({
  hook_event_name: z.enum(HOOK_EVENTS),
  session_id: z.string(),
  source: z.string().optional(),
  prompt: z.string().optional(),
  tool_name: z.string().default(''),
  tool_input: z.unknown().optional(),
  last_assistant_message: z.string().nullish(),
  background_tasks: z.array(z.unknown()).default([]),
  agent_type: z.string().optional(),
  error: z.string().optional(),
});

const askUserInput = z.object({ questions: z.array(choiceSchema) });

function questionOf(tool: string, input: unknown): AskedQuestion {
  const [first] = askUserInput.safeParse(input).data?.questions ?? [];
  return tool === 'AskUserQuestion' && first
    ? choiceQuestion(first)
    : permissionQuestion(tool, input, editsOf(tool, input));
}

export function readHook(payload: unknown): Signal[] {
  const hook = payloadSchema.safeParse(payload).data;
  if (!hook) return [];
  const conversation: Signal = { kind: 'conversation', id: hook.session_id };
  const said = hook.last_assistant_message ?? '';
  switch (hook.hook_event_name) {
    case 'SessionStart':
      return [
        conversation,
        { kind: 'ready' },
        ...(hook.source === 'compact' ? [{ kind: 'compacted' } as const] : []),
      ];
    case 'UserPromptSubmit':
      return [conversation, { kind: 'prompted', text: hook.prompt }];
    case 'PreToolUse':
      return [{ kind: 'activity', text: describeToolCall(hook.tool_name, hook.tool_input) }];
    case 'PostToolUse':
      return [{ kind: 'activity' }];
    case 'PermissionRequest':
      return [{ kind: 'asked', question: questionOf(hook.tool_name, hook.tool_input) }];
    case 'SubagentStop':
      // Compaction runs as a sub-agent with no type.
      return hook.agent_type ? [{ kind: 'follow-up' }] : [];
    case 'Stop':
      // The transcript lags this hook, so the reply is taken from the payload.
      return [
        {
          kind: 'ended',
          outcome: { kind: 'reply', text: said },
          backgroundWork: hook.background_tasks.length > 0,
        },
      ];
    case 'StopFailure':
      return [{ kind: 'ended', outcome: { kind: 'error', failure: failureOf(said, hook.error) } }];
  }
}
