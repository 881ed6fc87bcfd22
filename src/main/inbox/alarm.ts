/** A timer stands still while the machine sleeps, so the clock is looked at this often. */
const LOOK_EVERY_MS = 30_000;

/** Rings at a time on the wall clock. */
export class Alarm {
  readonly #ring: () => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(ring: () => void) {
    this.#ring = ring;
  }

  /** Replaces the time that was set. Without one, it is off. */
  set(at: number | undefined): void {
    clearTimeout(this.#timer);
    if (at === undefined) return;
    const look = (): void => (Date.now() >= at ? this.#ring() : this.set(at));
    this.#timer = setTimeout(look, Math.max(Math.min(at - Date.now(), LOOK_EVERY_MS), 0)).unref();
  }
}
