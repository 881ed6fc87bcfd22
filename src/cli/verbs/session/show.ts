import { type Session, statusLine } from '../../../shared/session.ts';
import type { Attachment } from '../../../shared/mcp.ts';
import { ownSessionArgument, ownSessionRef } from '../../inputs.ts';
import { sessionJson } from '../../output/session-json.ts';
import { stateCell } from '../../output/session-text.ts';
import { fieldTable } from '../../output/table.ts';
import { shortPath } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { namesByScope } from '../mcp/attach.ts';

function describe(session: Session, parent: Session | undefined, servers: Attachment[]): string {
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
    Limit: session.resetsAt ? statusLine(session) : undefined,
    Tool: session.tool,
    Account: session.account,
    Command: session.command,
    Model: session.model,
    MCP: [...new Set(servers.map(({ name }) => name))].join(', ') || undefined,
    Path: shortPath(session.path),
    Branch: session.worktree?.branch,
    Group: session.group,
    Parent: parent?.title,
    Notes: session.notes,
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
    const asked = { session: ownSessionRef(input.session) };
    const [session, servers] = await Promise.all([
      call('session.get', asked),
      // A session whose settings are at fault can still be shown.
      call('mcp.ownAttachments', asked).catch(() => []),
    ]);
    const parent =
      session.parentId === undefined ? undefined : await call('session.get', { session: session.parentId });
    return {
      json: () => ({
        ...sessionJson(session),
        // agent-deck scripts read these keys from every session.
        parent_session_id: parent?.id ?? '',
        parent_project_path: parent?.path ?? '',
        no_transition_notify: session.isSilent ?? false,
        title_locked: true,
        wrapper: session.wrapper ?? '',
        can_fork: session.canFork,
        can_restart: true,
        mcps: servers.length > 0 ? namesByScope(servers) : undefined,
      }),
      text: () => describe(session, parent, servers),
      quiet: session.id,
    };
  },
});
