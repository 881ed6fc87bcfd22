import type { PendingQuestion, Session } from '../../shared/session.ts';
import type { Dialogs } from '../agents/adapter.ts';
import { BUILT_IN_TOOLS } from '../agents/tools.ts';
import type { SessionRecord } from '../registry/records.ts';
import { runningTool } from './guest.ts';
import { isPartial } from './questions.ts';
import { hasUnseenFailure, type Status } from './status.ts';

function publicQuestion(
  status: Status | undefined,
  dialogs: Dialogs | undefined,
): PendingQuestion | undefined {
  const question = status?.question;
  if (!question) return undefined;
  const { id, kind, summary, tool, detail, otherInput, options = [], descriptions } = question;
  const numberOf = (test: (option: string) => boolean | undefined): number | undefined =>
    options.findIndex(test) + 1 || undefined;
  return {
    id,
    kind,
    summary,
    tool,
    detail,
    otherInput,
    options: question.options,
    descriptions,
    freeform: numberOf((option) => dialogs?.isFreeform?.(option)),
    // A custom tool reads a line.
    takesWords: (kind === 'question' && (!dialogs || !!dialogs.write?.(question, 'words'))) || undefined,
    always: kind === 'permission' ? numberOf((option) => dialogs?.approves.always?.test(option)) : undefined,
    isPartial: isPartial(status) || undefined,
  };
}

function canMarkUnread(status: Status | undefined): boolean {
  if (!status || status.isUnseen || hasUnseenFailure(status)) return false;
  const hasReply = !!(status.preview ?? status.completion);
  return status.state === 'failed' || (hasReply && (status.state === 'idle' || status.state === 'stopped'));
}

export function stateOf({ queued, hasStarted }: SessionRecord, status: Status | undefined): Session['state'] {
  return queued ? 'queued' : hasStarted ? (status?.state ?? 'stopped') : 'idle';
}

/** A session as clients see it. Its variables stay out: they may be secrets. */
export function sessionView(
  record: SessionRecord,
  status: Status | undefined,
  queuedMessages: number,
  worktree: Session['worktree'],
): Omit<Session, 'profile'> {
  const { id, title, path, group, command, model, extraArgs, wrapper, createdAt, archivedAt, hasStarted } =
    record;
  const tool = runningTool(record);
  const adapter = BUILT_IN_TOOLS.find(({ name }) => name === tool);
  return {
    id,
    title,
    path,
    group,
    tool,
    command,
    model,
    extraArgs,
    wrapper,
    createdAt,
    archivedAt,
    hasStarted,
    conversationId: adapter?.conversations && record.conversation?.id,
    forkedFrom: record.forkedFrom?.sessionId,
    canShare: adapter?.sharing && true,
    canFork:
      !!adapter?.canFork &&
      !record.launch?.guest &&
      !!(record.conversation?.hasHistory || record.forkedFrom?.conversation),
    hasAccounts: !!adapter?.conversations?.files && !record.launch?.guest,
    takesSkills: !!adapter?.skillFolder,
    worktree,
    channels: record.channels,
    newlineKey: adapter?.newlineKey,
    parentId: record.parentId,
    isSilent: record.isSilent,
    notes: record.notes,
    restartsAfterTurn: record.restartDue && true,
    pin: record.pin,
    color: record.color,
    queuedMessages,
    state: stateOf(record, status),
    since: record.queued?.at ?? status?.since ?? createdAt,
    terminalId: status?.phase === 'ended' ? undefined : status?.terminalId,
    tmuxSession: record.launch?.host === 'tmux' ? record.launch.terminalId : undefined,
    question: publicQuestion(status, adapter?.dialogs),
    activity: status?.activity,
    preview: status?.preview,
    completion: status?.completion,
    failure: status?.state === 'failed' ? status.failure : undefined,
    exitCode: status?.exitCode,
    canMarkUnread: (!archivedAt && canMarkUnread(status)) || undefined,
  };
}
