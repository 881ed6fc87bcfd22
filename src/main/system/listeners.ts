/** One typed event. */
export class Listeners<Arguments extends unknown[] = []> {
  readonly #listeners = new Set<(...args: Arguments) => void>();

  /** Returns a function that removes the listener. */
  add(listener: (...args: Arguments) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  emit(...args: Arguments): void {
    for (const listener of this.#listeners) listener(...args);
  }

  /** Resolves to true at the first event that passes the test, or to false when the time is up or on abort. */
  until(test: (...args: Arguments) => boolean, timeoutMs: number, signal?: AbortSignal): Promise<boolean> {
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const giveUp = (): void => resolve(false);
    const remove = this.add((...args) => test(...args) && resolve(true));
    const timer = setTimeout(giveUp, signal?.aborted ? 0 : timeoutMs);
    signal?.addEventListener('abort', giveUp);
    return promise.finally(() => {
      remove();
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
    });
  }

  get size(): number {
    return this.#listeners.size;
  }
}
