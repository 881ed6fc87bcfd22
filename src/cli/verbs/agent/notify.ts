import { messageOf, MusterError } from '../../../shared/errors.ts';
import { plain } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { messageFileFlag, messageText, textArgument } from '../messages/message-input.ts';
import { agentJson } from './describe.ts';
import { agentArgument, compactFlag } from './inputs.ts';

export const notifyAgent = verb({
  name: 'notify',
  summary: 'Queue a message for a running agent, or for all of them',
  details:
    'Outside Muster only Codex can take one; for any other it says so. It exits with 1 unless each was queued.',
  arguments: { agent: { ...agentArgument, optional: true }, text: textArgument },
  flags: {
    active: { help: 'notify every running agent but the caller, in place of one' },
    messageFile: messageFileFlag,
    ...compactFlag,
  },
  examples: [
    'muster agent notify 1a2b "The schema has changed"',
    'muster agent notify --active "Stop pushing to main"',
  ],
  async run(input, { call }) {
    const [name, given] = input.active ? [undefined, input.agent] : [input.agent, input.text];
    if (input.active ? input.text !== undefined : name === undefined) {
      throw new MusterError('INVALID_INPUT', 'Name one agent or pass --active, and then give the message.');
    }
    const text = await messageText(given, input.messageFile);
    const agents =
      name === undefined
        ? (await call('agent.list', {})).filter(({ isCaller }) => !isCaller)
        : [await call('agent.get', { agent: name })];
    if (agents.length === 0)
      throw new MusterError('DELIVERY_FAILED', 'No other agent is running. Nothing was sent.');

    const rows = await Promise.all(
      agents.map(async (agent) => {
        const notifying = call('agent.notify', { agent: agent.id, text }).then(() => undefined);
        return { agent, error: await (input.active ? notifying.catch(messageOf) : notifying) };
      }),
    );
    const refused = rows.filter(({ error }) => error);
    const outcome = (error: string | undefined): string =>
      !error ? 'queued' : input.compact ? 'refused' : error;
    return {
      json: () => ({
        success: refused.length === 0,
        agents: rows.map(({ agent, error }) => ({ ...agentJson(agent), queued: !error, error })),
        next_actions: rows.map(({ agent, error }) => `muster agent ${error ? 'adopt' : 'watch'} ${agent.id}`),
      }),
      text: () =>
        rows.map(({ agent, error }) => plain(`${agent.id} ${agent.tool}: ${outcome(error)}`)).join('\n'),
      failed: refused.length > 0,
    };
  },
});
