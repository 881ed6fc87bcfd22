import type { Result } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { sessionJson } from '../../output/session-json.ts';
import { done } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { confirm } from '../../confirm.ts';
import { agentArgument, compactFlag, conversationFlag } from './inputs.ts';

export const adoptAgent = verb({
  name: 'adopt',
  summary: "Continue an outside agent's conversation in a session",
  details:
    'The agent is ended first, so that a conversation never runs twice. Unless it reports that it is idle, you are asked. If the session cannot be started, the agent is left running.',
  arguments: { agent: agentArgument },
  flags: {
    title: { short: 't', value: 'title', help: "the session's title; by default, the folder's name" },
    group: { short: 'g', value: 'group', help: "the session's group" },
    yes: { short: 'y', help: 'do not ask, even if that ends a turn' },
    ...conversationFlag,
    ...compactFlag,
  },
  quiet: "the session's id",
  examples: ['muster agent adopt 1a2b', 'muster agent adopt 1a2b -t api --yes'],
  async run({ agent, title, group, yes, conversation, compact }, { call }) {
    const adopt = (interrupt: boolean | undefined): Promise<Result<'agent.adopt'>> =>
      call('agent.adopt', { agent, title, group, conversationId: conversation, interrupt });
    const { session, wasManaged } = await adopt(yes).catch(async (error: unknown) => {
      if (!(error instanceof MusterError) || error.code !== 'AGENT_BUSY') throw error;
      await confirm(error.message, 'Adopt it now?');
      return adopt(true);
    });
    const { id, tool } = session;
    const sentence = `${wasManaged ? 'It already runs in' : 'Its conversation continues in'} "${session.title}" (${id}).`;
    return {
      ...done(compact ? `${id} ${tool} ${session.title}` : sentence, {
        ...sessionJson(session),
        adopted: !wasManaged,
        next_actions: [
          `muster session show ${id}`,
          `muster session output ${id}`,
          `muster agent watch ${id}`,
        ],
      }),
      quiet: id,
    };
  },
});
