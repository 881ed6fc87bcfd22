import { type FSWatcher, readdirSync, rmSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { parseJson, readTextFile } from '../system/files.ts';

/** A hook that was killed in mid-write leaves a file that is never finished. */
const ABANDONED_AFTER_MS = 60_000;

export interface SpooledHook {
  name: string;
  terminalId: string;
  at: number;
  read(): unknown;
}

/** The folder where hooks drop their payloads. A file stays until it has been applied, with or without an engine. */
export class Spool {
  readonly #folder: string;
  readonly #inProgress = new Set<string>();
  /** Kept, and passed over until `retry` or the next engine. */
  readonly #failed = new Set<string>();
  #deliver: ((hook: SpooledHook) => Promise<void>) | undefined;
  #watcher: FSWatcher | undefined;

  constructor(folder: string) {
    this.#folder = folder;
  }

  start(deliver: (hook: SpooledHook) => Promise<void>): void {
    this.#deliver = deliver;
    this.#watcher = watch(this.#folder, (_event, name) => {
      if (!name || name.endsWith('.json')) this.drain();
    }).on('error', () => {});
    this.drain();
  }

  /** Hands over all that is waiting, oldest first. An agent runs its hooks before it reports what follows them. */
  drain(): void {
    const deliver = this.#deliver;
    if (!deliver) return;
    for (const { name, path, at } of this.#waiting()) {
      const remove = (): void => rmSync(path, { force: true });
      if (!name.endsWith('.json')) {
        if (Date.now() - at > ABANDONED_AFTER_MS) remove();
        continue;
      }
      this.#inProgress.add(name);
      const hook = {
        name,
        at,
        terminalId: name.split('.', 1)[0] ?? '',
        read: () => parseJson(readTextFile(path) ?? ''),
      };
      deliver(hook)
        .then(remove)
        .then(
          () => this.#inProgress.delete(name),
          () => this.#failed.add(name),
        );
    }
  }

  retry(): void {
    for (const name of this.#failed) this.#inProgress.delete(name);
    this.#failed.clear();
    this.drain();
  }

  close(): void {
    this.#deliver = undefined;
    this.#watcher?.close();
  }

  #waiting(): { name: string; path: string; at: number }[] {
    if (!statSync(this.#folder, { throwIfNoEntry: false })) return [];
    return readdirSync(this.#folder)
      .filter((name) => !this.#inProgress.has(name))
      .flatMap((name) => {
        const path = join(this.#folder, name);
        const stats = statSync(path, { throwIfNoEntry: false });
        return stats ? [{ name, path, at: stats.mtimeMs }] : [];
      })
      .sort((a, b) => a.at - b.at)
      .map((file) => ({ ...file, at: Math.round(file.at) }));
  }
}
