import { isLive, type SessionRecord } from '../../registry/records.ts';
import { isAgentSession } from '../../sessions/caller.ts';
import type { Status } from '../../sessions/status.ts';
import type { AutomationParts } from '../automations.ts';
import { type GoalRecord, nextId } from './store.ts';

export interface Worker {
  session?: SessionRecord;
  status?: Status;
  /** It is in no turn, and has dealt with the goal's last message or never will. */
  isAtRest: boolean;
  /** It runs, and is an agent. In a shell that an agent has left, a message would run as a command. */
  isListening: boolean;
}

export function workerOf(parts: AutomationParts, { worker, messageId }: GoalRecord): Worker {
  const session = parts.registry.session(worker?.id ?? '');
  if (!session) return { isAtRest: true, isListening: false };
  const status = parts.statuses.get(session.id);
  if (!isLive(session)) return { session, status, isAtRest: true, isListening: false };
  const isOwing = parts.messages.openFor(session.id).some(({ id }) => id === messageId);
  return {
    session,
    status,
    isAtRest: status?.phase === 'idle' && !isOwing,
    isListening: isAgentSession(parts, session),
  };
}

/** Queues a note for an agent. Its text must begin with its origin. */
export function postNote(parts: AutomationParts, session: SessionRecord, id: string, text: string): void {
  if (!isAgentSession(parts, session)) return;
  const guestPid = session.launch?.guest?.pid;
  parts.messages.add({ id, sessionId: session.id, guestPid, kind: 'note', text, hops: 0 });
}

/** Takes back the goal's last message, if that has not been typed. */
export function withdraw({ messages, mailbox }: AutomationParts, goal: GoalRecord): void {
  const message = messages.get(goal.messageId ?? '');
  if (message?.state === 'queued') mailbox.withdraw(message.id);
  goal.sendBackAt = undefined;
}

export function tellWorker(parts: AutomationParts, goal: GoalRecord, text: string): void {
  const { session } = workerOf(parts, goal);
  if (!session) return;
  Object.assign(goal, {
    messageId: nextId(goal),
    sentAt: Date.now(),
    sendBackAt: undefined,
    isWaiting: false,
  });
  postNote(parts, session, goal.messageId ?? '', text);
}
