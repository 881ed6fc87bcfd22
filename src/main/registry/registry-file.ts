import { accessSync, constants, readFileSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type Conf from 'conf';
import { replaceFile, targetOf } from '../system/replace-file.ts';
import { lastGoodPath } from './load-registry.ts';
import type { RegistryData } from './records.ts';

export type OpenStore = (location: { cwd: string; name: string }) => Conf | Promise<Conf>;

/**
 * Writes the registry and its last good copy. On a nearly full disk the store leaves a cut-off file and reports
 * success, so it writes beside the registry, and only a whole file takes that one's place.
 */
export class RegistryFile {
  readonly path: string;
  readonly #openStore: OpenStore;
  #store: Conf | undefined;

  constructor(path: string, openStore: OpenStore) {
    this.path = path;
    this.#openStore = openStore;
  }

  async open(): Promise<void> {
    if (this.#store) return;
    const next = `${targetOf(this.path)}.next`;
    rmSync(`${next}.json`, { force: true });
    this.#store = await this.#openStore({ cwd: dirname(next), name: basename(next) });
  }

  write(data: RegistryData): void {
    const store = this.#store as Conf;
    // The store would try again for a second, with the engine standing still.
    accessSync(dirname(store.path), constants.W_OK);
    store.store = data;
    const bytes = readFileSync(store.path);
    // Every other closing brace is indented.
    if (bytes.subarray(-2).toString() !== '\n}') {
      rmSync(store.path);
      throw new Error('ENOSPC: the disk took only a part of it');
    }
    renameSync(store.path, targetOf(this.path));
    try {
      replaceFile(lastGoodPath(this.path), bytes, { mode: 0o600 });
    } catch {
      // With the registry written, a stale copy is no reason to report the change as failed.
    }
  }
}
