import type { Session } from '../../shared/session.ts';
import type { Goal, Settled } from '../../shared/waiting.ts';
import type { StoredMessage } from './message-store.ts';

/** Undefined while the session may yet reach the goal. Its state is old news while a message is open for it. */
export function outcomeOf(
  { state, terminalId, hasStarted, completion }: Session,
  open: Pick<StoredMessage, 'kind' | 'state'>[],
  goal: Goal,
): Exclude<Settled['outcome'], 'removed'> | undefined {
  if (state === 'blocked') return goal === 'waiting' ? 'reached' : undefined;
  if (state === 'queued' || state === 'starting' || state === 'working') return undefined;
  // A child's report that is still to be read gives the agent no new task.
  const isDone =
    completion && open.every((message) => message.kind === 'notice' && message.state === 'queued');
  if (goal === 'done' && isDone) return 'reached';
  if (!hasStarted || !terminalId) return state === 'failed' ? 'failed' : 'stopped';
  if (open.length > 0) return undefined;
  if (state === 'failed') return 'failed';
  return goal === 'done' ? undefined : 'reached';
}
