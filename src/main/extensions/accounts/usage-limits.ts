import type { Mailbox } from '../../messaging/mailbox.ts';
import type { Services } from '../../sessions/services.ts';
import type { SessionMarks } from '../../sessions/session-marks.ts';

/** A timer stands still while the machine sleeps, so the clock is read at least this often. */
const LOOK_MS = 30_000;
/** Agents round the time down to the minute. */
const ROUNDING_MS = 60_000;
const CARRY_ON = 'The usage limit has reset. Carry on from where you stopped.';

/** Says when a session's usage limit resets and, where the user wants that, tells its agent to go on then. */
export function followUsageLimits(services: Services, marks: SessionMarks, mailbox: Mailbox): void {
  const { registry, statuses, messages, config, closing, log } = services;
  const timers = new Map<string, NodeJS.Timeout>();

  const limitOf = (sessionId: string): { message: string; at: number } | undefined => {
    const status = statuses.get(sessionId);
    const isLimited = status?.state === 'failed' && status.failure?.kind === 'usage-limit';
    return isLimited && status.failure
      ? { message: status.failure.message, at: status.settledAt }
      : undefined;
  };

  function carryOn(sessionId: string, limitedAt: number): boolean {
    const session = registry.session(sessionId);
    if (!session?.launch || !(session.carriesOn ?? config.current.usage_limits.carry_on)) return false;
    // One id for each limit, so that a later engine does not send it again.
    const id = `carry-on-${sessionId}-${limitedAt}`;
    if (!messages.get(id))
      messages.add(mailbox.prepare(session, { id, kind: 'note', text: CARRY_ON, sender: undefined }));
    return true;
  }

  async function look(sessionId: string): Promise<void> {
    const parser = limitOf(sessionId) && (await import('./reset-time.ts'));
    const limit = closing.aborted ? undefined : limitOf(sessionId);
    const resetsAt = limit && parser?.resetTime(limit.message, limit.at);
    clearTimeout(timers.get(sessionId));
    timers.delete(sessionId);
    marks.set(sessionId, { resetsAt });
    if (!limit || !resetsAt) return;
    const left = resetsAt + (resetsAt % ROUNDING_MS === 0 ? ROUNDING_MS : 1000) - Date.now();
    if (left <= 0 && carryOn(sessionId, limit.at)) return;
    const wait = left > 0 ? Math.min(left, LOOK_MS) : LOOK_MS;
    timers.set(sessionId, setTimeout(check, wait, sessionId).unref());
  }

  function check(sessionId: string): void {
    if (!limitOf(sessionId) && !marks.get(sessionId).resetsAt) return;
    look(sessionId).catch((err) => log.warn({ err, session: sessionId }, 'could not follow a usage limit'));
  }

  statuses.changed.add(check);
  registry.changed.add(() => [...timers.keys()].forEach(check));
  for (const { id } of registry.data.sessions) check(id);
}
