import type { Monitor } from '../sessions/monitor.ts';
import type { Screen } from '../terminals/terminal-host.ts';

/** A screen that has changed this many times without a pause is looked at more slowly. */
const EAGER_LOOKS = 15;
const REST_MS = { eager: 150, slow: 1000 };

/** Typing in a shell begins no program. After an agent, though, the shell's prompt may be all that is new. */
function signatureOf({ lines, cursor, title }: Screen, hasAgent: boolean): string {
  return JSON.stringify([cursor.row, title, hasAgent ? lines : lines.toSpliced(cursor.row, 1)]);
}

/**
 * Calls `look` now, and then whenever another program may have come to a terminal's foreground: after Enter or
 * output. A quiet terminal costs nothing. Returns a function that stops it.
 */
export function watchForeground({ host, launch }: Monitor, look: () => Promise<void>): () => void {
  let seen = '';
  let looks = 0;
  let isStopped = false;
  let stopObserving: (() => void) | undefined;

  function observe(): void {
    if (isStopped) return;
    stopObserving = host.observe(launch.terminalId, { onScreen });
  }

  function onScreen(screen: Screen): void {
    if (!stopObserving) return;
    const signature = signatureOf(screen, !!launch.guest);
    looks = signature === seen ? 0 : looks + 1;
    if (looks === 0) return;
    seen = signature;
    stopObserving();
    stopObserving = undefined;
    // The next observation begins with the screen as it is then, so no change is missed meanwhile.
    void look().then(() => setTimeout(observe, looks < EAGER_LOOKS ? REST_MS.eager : REST_MS.slow).unref());
  }

  observe();
  return () => {
    isStopped = true;
    stopObserving?.();
    stopObserving = undefined;
  };
}
