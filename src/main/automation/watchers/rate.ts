const MINUTE_MS = 60_000;

/** Allows so many in any minute. */
export class Rate {
  readonly #perMinute: number;
  readonly #times: number[] = [];

  constructor(perMinute: number) {
    this.#perMinute = perMinute;
  }

  /** Counts one and returns 0, or returns how long it is until there is room. */
  take(now = performance.now()): number {
    const [oldest] = this.#times;
    if (oldest !== undefined && this.#times.length >= this.#perMinute) {
      if (now - oldest < MINUTE_MS) return oldest + MINUTE_MS - now;
      this.#times.shift();
    }
    this.#times.push(now);
    return 0;
  }
}
