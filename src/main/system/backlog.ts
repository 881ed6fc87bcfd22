import type { DatabaseSync } from 'node:sqlite';
import { Listeners } from './listeners.ts';
import { isWriteFailure } from './sqlite.ts';

const RETRY_MS = 1000;
/** Hours of fifty agents' signals. Past it, the oldest are given up. */
const MAX_WAITING = 20_000;

/** Writes of what has already happened. One that the disk refuses waits, with all after it, until it is taken. */
export class Backlog {
  /** Fires with the error when writes begin to wait, and without one when none does any more. */
  readonly changed = new Listeners<[error?: unknown]>();
  readonly #waiting: (() => void)[] = [];
  readonly #database: DatabaseSync;
  readonly #onDropped: (error: unknown) => void;
  #retry: NodeJS.Timeout | undefined;
  #isFlushing = false;

  /** `onDropped` gets the errors that waiting would not mend. */
  constructor(database: DatabaseSync, onDropped: (error: unknown) => void) {
    this.#database = database;
    this.#onDropped = onDropped;
  }

  get isStuck(): boolean {
    return !!this.#retry;
  }

  /** `write` must do all or nothing, as it may be run again. */
  add(write: () => void): void {
    if (this.#waiting.push(write) > MAX_WAITING) this.#waiting.shift();
    this.flush();
  }

  /** Returns whether all is written. */
  flush(): boolean {
    // Inside another's transaction a write seems to be taken, and is then rolled back with it.
    if (this.#isFlushing || (this.isStuck && this.#database.isTransaction)) return false;
    this.#isFlushing = true;
    const wasStuck = this.isStuck;
    const failure = this.#writeAll();
    this.#isFlushing = false;
    if (!failure) this.close();
    else this.#retry ??= setInterval(() => this.flush(), RETRY_MS).unref();
    if (wasStuck !== !!failure) this.changed.emit(failure);
    return !failure;
  }

  close(): void {
    clearInterval(this.#retry);
    this.#retry = undefined;
  }

  #writeAll(): unknown {
    for (; this.#waiting.length > 0; this.#waiting.shift()) {
      try {
        this.#waiting[0]?.();
      } catch (error) {
        if (isWriteFailure(error)) return error;
        this.#onDropped(error);
      }
    }
    return undefined;
  }
}
