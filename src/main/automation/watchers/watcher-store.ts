import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import type { HomePaths } from '../../../client/home.ts';
import type { WatcherSource } from '../../../shared/contract/watchers.ts';
import { MusterError } from '../../../shared/errors.ts';
import { readTextFile } from '../../system/files.ts';
import { replaceFile } from '../../system/replace-file.ts';
import { RecordTable } from '../record-table.ts';

export interface WatcherRecord {
  id: string;
  name: string;
  source: WatcherSource;
  /** A paused one and a stopped one differ only in how they are listed. */
  state: 'running' | 'paused' | 'stopped';
  /** How far its stream has been read. */
  cursor?: string;
  createdAt: number;
  updatedAt: number;
}

/** Holds a profile's clients.json and its watchers' secrets. */
export const watcherFolder = ({ database }: HomePaths): string => join(dirname(database), 'watcher');

/** The watchers that the user has set up. A secret is a file of its own, so that no record or query holds one. */
export class WatcherStore {
  readonly #folder: string;
  readonly #byName: RecordTable<WatcherRecord>;

  constructor(database: DatabaseSync, paths: HomePaths) {
    this.#folder = watcherFolder(paths);
    this.#byName = new RecordTable(database, 'watchers', ['name', 'record']);
  }

  list(): WatcherRecord[] {
    return this.#byName.all().sort((a, b) => a.name.localeCompare(b.name));
  }

  /** In any case, since names are also file names. */
  like(name: string): WatcherRecord | undefined {
    return this.list().find((record) => record.name.toLowerCase() === name.toLowerCase());
  }

  get(name: string): WatcherRecord {
    const record = this.#byName.get(name) ?? this.like(name);
    if (record) return record;
    throw new MusterError('NOT_FOUND', `There is no watcher "${name}". "muster watcher list" shows them.`);
  }

  put(record: WatcherRecord, secret: string | undefined): void {
    const path = this.secretFile(record.name);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    if (secret) replaceFile(path, `${secret}\n`, { mode: 0o600 });
    else rmSync(path, { force: true });
    this.#byName.save(record.name, record);
  }

  update(name: string, change: Partial<WatcherRecord>): void {
    const record = this.get(name);
    this.#byName.save(record.name, { ...record, ...change });
  }

  remove(name: string): void {
    this.#byName.remove(name);
    rmSync(this.secretFile(name), { force: true });
  }

  secretFile(name: string): string {
    return join(this.#folder, `${name}.secret`);
  }

  hasSecret(name: string): boolean {
    return existsSync(this.secretFile(name));
  }

  secret(name: string): string | undefined {
    return readTextFile(this.secretFile(name))?.trim() || undefined;
  }
}
