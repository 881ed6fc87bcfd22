/** Runs jobs that share a key one after another. */
export class Serial {
  readonly #tails = new Map<string, Promise<unknown>>();

  run<Result>(key: string, job: () => Result | Promise<Result>): Promise<Result> {
    const result = (this.#tails.get(key) ?? Promise.resolve()).then(job);
    const release = (): void => {
      if (this.#tails.get(key) === tail) this.#tails.delete(key);
    };
    const tail: Promise<void> = result.then(release, release);
    this.#tails.set(key, tail);
    return result;
  }

  /** Resolves when the jobs queued so far have ended. */
  async drained(): Promise<void> {
    await Promise.all(this.#tails.values());
  }
}
