import type { Session } from '../../../shared/session.ts';
import { ownSessionArgument, ownSessionRef } from '../../inputs.ts';
import { sessionJson } from '../../output/session-json.ts';
import { stateCell } from '../../output/session-text.ts';
import { fieldTable } from '../../output/table.ts';
import { shortPath } from '../../output/text.ts';
import { verb } from '../../verb.ts';

/** agent-deck scripts read these keys from every session. Muster's have no parent, and keep their titles. */
const FIXED_KEYS = {
  parent_session_id: '',
  parent_project_path: '',
  no_transition_notify: false,
  title_locked: true,
};

function describe(session: Session): string {
  const { completion, question } = session;
  return fieldTable({
    Title: session.title,
    Id: session.id,
    State: stateCell(session),
    Asks: question?.summary,
    Options: question?.options?.map((label, index) => `${index + 1}. ${label}`).join('  '),
    Request: question?.id,
    Doing: session.activity,
    Done: completion && `${completion.status}: ${completion.summary}`,
    Said: session.preview,
    Cause: session.failure?.message,
    Tool: session.tool,
    Command: session.command,
    Model: session.model,
    Path: shortPath(session.path),
    Group: session.group,
    Conversation: session.conversationId,
  });
}

export const show = verb({
  name: 'show',
  summary: "Show a session's state and settings",
  arguments: { session: ownSessionArgument },
  quiet: 'its id',
  examples: ['muster session show api', 'muster session show api --json | jq -r .status'],
  async run(input, { call }) {
    const session = await call('session.get', { session: ownSessionRef(input.session) });
    return {
      json: () => ({
        ...sessionJson(session),
        ...FIXED_KEYS,
        wrapper: session.wrapper ?? '',
        can_fork: session.canFork,
        can_restart: true,
      }),
      text: () => describe(session),
      quiet: session.id,
    };
  },
});
