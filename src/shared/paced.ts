/** Runs a job soon after it is asked for, once for a burst of requests, and for a bounded share of the time. */
export class Paced {
  readonly #job: () => Promise<unknown>;
  readonly #delayMs: number;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isBusy = false;
  #isWanted = false;
  #isCancelled = false;

  /** The job handles its own errors. */
  constructor(job: () => Promise<unknown>, delayMs: number) {
    this.#job = job;
    this.#delayMs = delayMs;
  }

  request(): void {
    this.#isWanted = true;
    if (!this.#isBusy) this.#runIn(this.#delayMs);
  }

  /** For good. */
  cancel(): void {
    this.#isCancelled = true;
    clearTimeout(this.#timer);
  }

  #runIn(ms: number): void {
    if (this.#isCancelled) return;
    this.#isBusy = true;
    this.#timer = setTimeout(async () => {
      this.#isWanted = false;
      const start = performance.now();
      await this.#job();
      this.#isBusy = false;
      if (this.#isWanted) this.#runIn(this.#delayMs + 2 * (performance.now() - start));
    }, ms);
  }
}
