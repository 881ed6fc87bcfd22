import type { Call } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { LiveAgent, WatchBatch } from '../../../shared/live-agent.ts';
import { toJson } from '../../output/print.ts';
import { verb } from '../../verb.ts';
import { agentJson, agentName, nextActions } from './describe.ts';
import { entryText } from './entry-text.ts';
import { agentArgument, compactFlag, conversationFlag } from './inputs.ts';

async function latestAgent(call: Call): Promise<LiveAgent> {
  const agents = (await call('agent.list', {})).filter(({ canWatch, isCaller }) => canWatch && !isCaller);
  const [latest] = agents.sort((a, b) => b.lastActiveAt - a.lastActiveAt);
  if (latest) return latest;
  throw new MusterError('NOT_FOUND', 'No other agent is running. Start one, then watch it.');
}

export const watchAgent = verb({
  name: 'watch',
  summary: "Follow an agent's reasoning, tool calls and errors as they happen",
  details:
    'It begins with the last few, and ends when the agent does. With --json it prints one object a line: the agent, each entry, and the end.',
  arguments: {
    agent: { help: `${agentArgument.help}; by default, the one that was last active`, optional: true },
  },
  flags: {
    raw: { help: 'print each entry whole, as a line of JSON, and nothing else' },
    toolsOnly: { help: 'print only tool calls and their results' },
    ...conversationFlag,
    ...compactFlag,
  },
  examples: ['muster agent watch', 'muster agent watch 1a2b --tools-only -c'],
  streams: true,
  async run({ agent: name, raw, toolsOnly, conversation, compact }, { call, json, tell, emit }) {
    const agent = name === undefined ? await latestAgent(call) : await call('agent.get', { agent: name });
    const read = (after?: WatchBatch): Promise<WatchBatch> =>
      call('agent.watch', { id: agent.id, conversationId: conversation, position: after?.position });
    let batch = await read();
    const actions = nextActions(agent).filter((action) => !action.startsWith('muster agent watch'));
    let isRead = emit({
      json: () => ({ kind: 'agent', ...agentJson(agent), next_actions: actions }),
      text: () => '',
    });
    if (!json && !raw && !compact)
      tell(`Watching ${agentName(agent)}. Ctrl+C stops watching; the agent runs on.`);

    for (let hasWarned = false; isRead && !batch.hasEnded; batch = await read(batch)) {
      if (batch.isInDoubt && !hasWarned)
        tell('It may have begun another conversation. To choose one, watch it anew.');
      hasWarned ||= !!batch.isInDoubt;
      for (const entry of batch.entries.filter(({ kind }) => !toolsOnly || kind.startsWith('tool-'))) {
        isRead = emit({
          json: () => entry,
          text: () => (raw ? toJson(entry, 0) : entryText(entry, compact)),
        });
      }
    }
    return {
      json: () => ({ kind: 'end', success: true, id: agent.id, next_actions: ['muster agent find'] }),
      text: () => (raw || compact ? '' : 'The agent has ended.'),
    };
  },
});
