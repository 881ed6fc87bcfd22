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

  get size(): number {
    return this.#listeners.size;
  }
}
