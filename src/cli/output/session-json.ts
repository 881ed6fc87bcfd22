import { STATUS_OF_STATE, type Failure, type Session } from '../../shared/session.ts';

// Keys and words are agent-deck's, since scripts depend on them. A key whose value is undefined is left out.

const SUBSTATE_OF_FAILURE: Partial<Record<Failure['kind'], string>> = {
  'sign-in': 'auth-401',
  'usage-limit': 'usage-limit',
};

export interface StatusCounts {
  waiting: number;
  running: number;
  idle: number;
  error: number;
  stopped: number;
  total: number;
}

/** RFC 3339, in whole seconds, which is what jq's date functions read. */
export function timestamp(ms: number): string {
  return new Date(ms).toISOString().replace(/\.\d+/, '');
}

export function sessionJson(session: Session): Record<string, unknown> {
  return {
    id: session.id,
    title: session.title,
    path: session.path,
    group: session.group,
    tool: session.tool,
    command: session.command,
    model: session.model,
    account: session.account,
    extra_args: session.extraArgs,
    channels: session.channels,
    forked_from: session.forkedFrom,
    parent_session_id: session.parentId,
    parent_project_path: session.parentPath,
    worktree_path: session.worktree?.path,
    worktree_repo: session.worktree?.repo,
    worktree_branch: session.worktree?.branch,
    queued_messages: session.queuedMessages,
    notes: session.notes,
    pin: session.pin,
    color: session.color,
    status: STATUS_OF_STATE[session.state],
    state: session.state,
    queued_by: session.queuedBy,
    substate: session.failure && SUBSTATE_OF_FAILURE[session.failure.kind],
    since: timestamp(session.since),
    profile: session.profile,
    created_at: timestamp(session.createdAt),
    archived: session.archivedAt !== undefined,
    archived_at: session.archivedAt === undefined ? null : timestamp(session.archivedAt),
    [`${session.tool}_session_id`]: session.conversationId,
    tmux_session: session.tmuxSession,
    question: session.question,
    activity: session.activity,
    preview: session.preview,
    done_status: session.completion?.status,
    done_summary: session.completion?.summary,
    failure: session.failure,
    resets_at: session.resetsAt && timestamp(session.resetsAt),
    carry_on: session.carriesOn || undefined,
    exit_code: session.exitCode,
  };
}

/** A session that is still starting counts only toward the total. */
export function statusCounts(sessions: Pick<Session, 'state'>[]): StatusCounts {
  const counts = { waiting: 0, running: 0, idle: 0, error: 0, stopped: 0, total: sessions.length };
  for (const { state } of sessions) {
    const status = STATUS_OF_STATE[state];
    if (status !== 'starting' && status !== 'queued') counts[status]++;
  }
  return counts;
}
