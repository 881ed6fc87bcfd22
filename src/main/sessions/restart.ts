import { messageOf } from '../../shared/errors.ts';
import { viewPrompt } from '../messaging/prompt-view.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Lifecycle, StartOptions } from './lifecycle.ts';
import type { Services } from './services.ts';
import type { StartQueue } from './start-queue.ts';

type Parts = Services & { lifecycle: Lifecycle; startQueue: StartQueue };

/** A draft goes away without any signal, so the screen is looked at again. */
const LOOK_AGAIN_MS = 1000;
/** Keys that the user has just pressed may not be on screen yet. */
const TYPING_QUIET_MS = 1500;
const PROBLEM_SHOWN_MS = 10 * 60_000;

/** Stops a session and resumes its conversation. What could not be started again is not stopped. Call inside `exclusively`. */
export async function restartNow(
  { registry, lifecycle, startQueue }: Parts,
  session: SessionRecord,
  options: StartOptions,
): Promise<void> {
  await lifecycle.plan(session, options);
  await registry.proveWritable();
  await lifecycle.stop(session);
  const stopped = registry.session(session.id) ?? session;
  await startQueue.request(stopped, options, await lifecycle.plan(stopped, options), false);
}

/** Whether a restart now would lose nothing: no turn, no dialog, no message on its way in, no draft. */
async function isAtRest({ lifecycle, statuses, messages }: Parts, sessionId: string): Promise<boolean> {
  const monitor = lifecycle.monitor(sessionId);
  const isIdle = (): boolean =>
    statuses.get(sessionId)?.phase === 'idle' &&
    messages.openFor(sessionId).every(({ state }) => state === 'queued');
  // An agent that was started by hand in a shell would not come back.
  if (!monitor || monitor.launch.guest || !isIdle()) return false;
  const { reading, hasDraft } = await viewPrompt(monitor);
  await monitor.caughtUp();
  const { typed } = monitor.typist;
  if (reading && reading.phase !== 'idle') return false;
  if (reading?.draft === undefined ? typed.draft.trim() : hasDraft) return false;
  return isIdle() && !typed.mayBeStartingTurn && monitor.keyboard.idleForMs >= TYPING_QUIET_MS;
}

/** Takes the next step of a restart that is due. Resolves to whether it has been done. */
function advance(parts: Parts, sessionId: string): Promise<boolean> {
  const { registry, lifecycle, closing } = parts;
  return lifecycle.exclusively(sessionId, async (session) => {
    const { restartDue: due, launch } = session;
    if (!due || closing.aborted) return !due;
    const isCurrent = launch?.terminalId === due.terminalId;
    // A screen that cannot be read now may be readable at the next look.
    if (isCurrent && !(await isAtRest(parts, sessionId).catch(() => false))) return false;
    try {
      // Otherwise it has been stopped or restarted by other means, which is the last word.
      if (!isCurrent && (launch || session.queued || !due.hasBegun)) return true;
      registry.changeSession(sessionId, { restartDue: { ...due, hasBegun: true } });
      await registry.saved();
      await restartNow(parts, session, {});
      return true;
    } finally {
      registry.noteSession(sessionId, { restartDue: undefined });
    }
  });
}

/**
 * Restarts a running session with its conversation: now if it is at rest, or else once its turn has ended. The wish
 * is in the registry, so another engine carries it out, and messages wait for it. Call outside `exclusively`.
 */
export async function restartAfterTurn(
  parts: Parts,
  sessionId: string,
): Promise<'restarted' | 'after-turn' | 'not-running'> {
  const isRunning = await parts.lifecycle.exclusively(sessionId, ({ launch }) => {
    if (launch) parts.registry.changeSession(sessionId, { restartDue: { terminalId: launch.terminalId } });
    return !!launch;
  });
  if (!isRunning) return 'not-running';
  return (await advance(parts, sessionId)) ? 'restarted' : 'after-turn';
}

/** Carries out the restarts that are due. Call once the sessions' true states are known. */
export function followDueRestarts(parts: Parts): void {
  const { registry, statuses, problems, closing } = parts;
  const followed = new Set<string>();

  async function follow({ id, title }: SessionRecord): Promise<void> {
    followed.add(id);
    try {
      do await statuses.changed.until((changedId) => changedId === id, LOOK_AGAIN_MS, closing);
      while (!closing.aborted && registry.session(id)?.restartDue && !(await advance(parts, id)));
    } catch (error) {
      if (!registry.session(id)) return;
      problems.report({ source: 'restart', message: `"${title}" was not restarted: ${messageOf(error)}` });
      setTimeout(() => problems.clear('restart'), PROBLEM_SHOWN_MS).unref();
    } finally {
      followed.delete(id);
    }
  }

  const followAll = (): void => {
    for (const session of registry.data.sessions)
      if (session.restartDue && !followed.has(session.id)) void follow(session);
  };
  registry.changed.add(followAll);
  followAll();
}
