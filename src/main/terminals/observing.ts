import { messageOf } from '../../shared/errors.ts';
import type { Observer } from './terminal-host.ts';

/** A screen that keeps changing is read this often. */
export const SCREEN_INTERVAL_MS = 200;
const GLANCE_INTERVAL_MS = 1000;
/** How long a new program's status sequences are kept for an observer that has yet to come. */
export const EARLY_STATUS_MS = 1000;

/** Glances keep to the clock, so that all terminals are read together. */
export const untilNextGlance = (): number => GLANCE_INTERVAL_MS - (Date.now() % GLANCE_INTERVAL_MS);

export const onlyGlance = (observers: Iterable<Observer>): boolean =>
  [...observers].every(({ onScreen, isGlance }) => !onScreen || isGlance);

/** Starts an observation when its terminal has been found, unless it was stopped by then. */
export function observeOnceFound<Found>(
  finding: Promise<Found>,
  warn: (message: string) => void,
  start: (found: Found) => () => unknown,
): () => void {
  let stopped = false;
  let stop: (() => unknown) | undefined;
  finding.then(
    (found) => (stop = stopped ? undefined : start(found)),
    (error) => stopped || warn(`Cannot follow a terminal: ${messageOf(error)}`),
  );
  return () => {
    stopped = true;
    stop?.();
  };
}
