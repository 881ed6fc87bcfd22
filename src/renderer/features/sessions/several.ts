import { messageOf } from '../../../shared/errors.ts';
import type { Session } from '../../../shared/session.ts';
import type { Command, Target } from '../commands/command.ts';
import { attempt } from '../overlays/toast-store.ts';
import { getSession } from '../workspace/store.ts';

const MAX_FAILURES_SHOWN = 5;

export type Some<Item> = [Item, ...Item[]];

export function sessionsOf({ sessionId, sessionIds = sessionId ? [sessionId] : [] }: Target): Session[] {
  return sessionIds.flatMap((id) => getSession(id) ?? []);
}

export function nameOf(sessions: Session[]): string {
  return sessions.length === 1 ? `“${sessions[0]?.title}”` : `${sessions.length} sessions`;
}

/** An action on those of the target's sessions, one or several, that `applies` accepts. */
export function onSessions(
  act: (sessions: Some<Session>) => Promise<unknown> | void,
  applies: (session: Session) => boolean = () => true,
): Command['action'] {
  return (target) => {
    const [first, ...others] = sessionsOf(target).filter(applies);
    return first && (() => attempt(Promise.resolve(act([first, ...others]))));
  };
}

/** Acts on all at once. One failure does not hold back the rest, and all failures are told as one. */
export async function forEach(
  sessions: Session[],
  act: (session: Session) => Promise<unknown>,
): Promise<void> {
  const failures: string[] = [];
  await Promise.all(
    sessions.map((session) =>
      act(session).catch((error: unknown) => {
        if (sessions.length === 1) throw error;
        failures.push(`${session.title}: ${messageOf(error)}`);
      }),
    ),
  );
  if (failures.length === 0) return;
  const heading = `That failed for ${failures.length} of ${sessions.length} sessions.`;
  throw new Error([heading, ...failures.slice(0, MAX_FAILURES_SHOWN)].join('\n'));
}
