import type { Call } from '../shared/contract.ts';
import { MusterError } from '../shared/errors.ts';
import { type Session, statusLine } from '../shared/session.ts';
import type { Goal, Settled } from '../shared/waiting.ts';

const PROGRESS_MS = 15_000;

export interface Waiting {
  /** Ids, titles or paths. */
  sessions: string[];
  until: Goal;
  /** The first to get there is enough. */
  any?: boolean;
  /** Without it there is no limit. */
  timeoutMs?: number;
  /** Called every 15 s with the sessions that are still waited for. */
  onProgress?(pending: Session[], waitedMs: number): void;
  signal?: AbortSignal;
}

/** As in `"api" is blocked (Run npm test)`. */
export function describePending(sessions: Session[]): string {
  const describe = (session: Session): string => {
    const line = statusLine(session);
    const lack = session.state === 'finished' && !session.completion ? ' with no DONE line' : '';
    return `"${session.title}" is ${session.state}${lack}${line ? ` (${line})` : ''}`;
  };
  return sessions.map(describe).join(', ');
}

function endedError({ outcome, session }: Settled, title: string, goal: Goal): MusterError {
  const before = `before it was ${goal}`;
  if (!session) return new MusterError('SESSION_ENDED', `"${title}" was removed ${before}.`);
  const message =
    outcome === 'failed'
      ? `"${title}" failed ${before}: ${session.failure?.message}`
      : `"${title}" ${session.hasStarted ? `stopped ${before}` : 'was never started'}. Start it with "muster session start ${session.id}".`;
  return new MusterError('SESSION_ENDED', message);
}

/**
 * Resolves to the sessions as each was when it reached the goal, in that order. Throws when one fails, stops or is
 * removed first, when the time is up, or when the calling agent would deadlock. It outlasts engine restarts.
 */
export async function waitForSessions(
  call: Call,
  { sessions, until, any, timeoutMs = Infinity, onProgress, signal }: Waiting,
): Promise<Session[]> {
  const began = Date.now();
  const named = await Promise.all(sessions.map((session) => call('session.get', { session })));
  const pending = new Map(named.map(({ id, title }) => [id, title]));
  const stillPending = async (): Promise<Session[]> =>
    (await call('session.list', {})).filter(({ id }) => pending.has(id));
  const aborted = new Promise<undefined>((resolve) => {
    if (signal?.aborted) resolve(undefined);
    signal?.addEventListener('abort', () => resolve(undefined));
  });
  const reached: Session[] = [];

  for (let progressAt = PROGRESS_MS; pending.size > 0;) {
    const patienceMs = Math.max(0, Math.min(progressAt, timeoutMs) - (Date.now() - began));
    const asking = call('wait.sessions', { ids: [...pending.keys()], until, any, patienceMs });
    const found = await Promise.race([asking, aborted]);
    if (!found) throw new MusterError('INVALID_OPERATION', 'Stopped waiting. The sessions run on.');
    for (const { id, outcome, session } of found) {
      if (outcome !== 'reached') continue;
      reached.push(session);
      pending.delete(id);
    }
    if (any && reached.length > 0) break;
    const ended = found.find(({ outcome }) => outcome !== 'reached');
    if (ended) throw endedError(ended, pending.get(ended.id) ?? ended.id, until);

    const waitedMs = Date.now() - began;
    if (found.length > 0) continue;
    if (waitedMs >= timeoutMs)
      throw new MusterError('TIMEOUT', `Not ${until} in time: ${describePending(await stillPending())}.`);
    if (waitedMs < progressAt) continue;
    progressAt = waitedMs + PROGRESS_MS;
    onProgress?.(await stillPending(), waitedMs);
  }
  return reached;
}
