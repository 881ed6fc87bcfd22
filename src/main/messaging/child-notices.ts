import { withoutMentions } from '../../shared/message.ts';
import type { SessionEvent } from '../../shared/session.ts';
import { findTool } from '../agents/tools.ts';
import { runningTool } from '../sessions/guest.ts';
import type { Services } from '../sessions/services.ts';
import type { StoredMessage } from './message-store.ts';

/** agent-deck's lines, which conductors' prompts match on. */
function noticeText({ title, sessionId, kind, completion }: SessionEvent, profile: string): string {
  const child = `Child '${title}' (${sessionId})`;
  if (completion)
    return `[DONE] ${child} finished: status=${completion.status} summary=${completion.summary}`;
  return `[EVENT] ${child} is ${kind === 'failed' ? 'error' : 'waiting'}.\nCheck: muster -p ${profile} session output ${sessionId} -q`;
}

/**
 * Queues a child's event for its parent. `prompt` is the message that began the child's turn, if one did.
 * This runs in the transaction that stores the event, so the parent is told exactly once. Returns its id, if it is.
 */
export function notifyParent(
  services: Services,
  event: SessionEvent,
  prompt: StoredMessage | undefined,
): string | undefined {
  const { registry, messages, statuses, config } = services;
  const child = registry.session(event.sessionId);
  const parent = child?.parentId && !child.isSilent ? registry.session(child.parentId) : undefined;
  if (!child || !parent || !findTool(config.current, runningTool(parent))?.takesTask) return undefined;
  // Its next heartbeat has what it missed.
  if (parent.conductor?.isPaused) return undefined;
  // A plain reply is news only to a parent that asked for it and is not already waiting for it.
  const isParents = prompt && (prompt.kind === 'task' || prompt.from?.id === parent.id);
  const isAwaited =
    prompt?.from?.id === parent.id && prompt.awaited === 'reply' && (prompt.deadline ?? 0) > Date.now();
  if (event.kind === 'finished' && !event.completion && (!isParents || isAwaited)) return undefined;

  messages.add({
    id: `notice-${child.id}-${event.sequence}-${event.at}`,
    sessionId: parent.id,
    guestPid: parent.launch?.guest?.pid,
    kind: 'notice',
    from: { id: child.id, title: child.title },
    text: withoutMentions(noticeText(event, services.profile)),
    // A report goes back up the chain, so it does not lengthen it.
    hops: Math.max((prompt?.hops ?? 0) - 1, 0),
    questionId: event.kind === 'blocked' ? statuses.get(child.id)?.question?.id : undefined,
  });
  return parent.id;
}

/**
 * Each message costs the parent a turn, so the notices at the head of its queue become one, without those
 * that no longer hold. Returns whether `first` is to be typed.
 */
export function mergeNotices({ messages, registry, statuses }: Services, first: StoredMessage): boolean {
  const open = messages.openFor(first.sessionId);
  const end = open.findIndex(({ kind }) => kind !== 'notice');
  const notices = open.slice(0, end < 0 ? undefined : end);
  const holding = notices.filter(
    ({ from, questionId }) =>
      from &&
      registry.session(from.id) &&
      (!questionId || statuses.get(from.id)?.question?.id === questionId),
  );
  const text = holding.map(({ id }) => messages.text(id)).join('\n');
  messages.together(() => {
    for (const { id } of notices) {
      if (id === first.id && text) messages.update(id, { questionId: undefined }, { text });
      else messages.update(id, { state: 'cancelled' });
    }
  });
  return text !== '';
}
