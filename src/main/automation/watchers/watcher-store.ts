import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DatabaseSync, StatementSync } from 'node:sqlite';
import writeFileAtomic from 'write-file-atomic';
import type { HomePaths } from '../../../client/home.ts';
import type { WatcherSource } from '../../../shared/contract/watchers.ts';
import { MusterError } from '../../../shared/errors.ts';
import { readTextFile } from '../../system/files.ts';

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
  readonly #sql: Record<'save' | 'remove', StatementSync>;
  readonly #byName = new Map<string, WatcherRecord>();

  constructor(database: DatabaseSync, paths: HomePaths) {
    this.#folder = watcherFolder(paths);
    database.exec('CREATE TABLE IF NOT EXISTS watchers (name TEXT PRIMARY KEY, record TEXT NOT NULL)');
    this.#sql = {
      save: database.prepare('INSERT OR REPLACE INTO watchers VALUES (?, ?)'),
      remove: database.prepare('DELETE FROM watchers WHERE name = ?'),
    };
    for (const { name, record } of database.prepare('SELECT * FROM watchers').all())
      this.#byName.set(String(name), JSON.parse(String(record)));
  }

  list(): WatcherRecord[] {
    return [...this.#byName.values()].sort((a, b) => a.name.localeCompare(b.name));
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
    if (secret) writeFileAtomic.sync(path, `${secret}\n`, { mode: 0o600 });
    else rmSync(path, { force: true });
    this.#save(record);
  }

  update(name: string, change: Partial<WatcherRecord>): void {
    this.#save({ ...this.get(name), ...change });
  }

  remove(name: string): void {
    this.#sql.remove.run(name);
    this.#byName.delete(name);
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

  #save(record: WatcherRecord): void {
    this.#sql.save.run(record.name, JSON.stringify(record));
    this.#byName.set(record.name, record);
  }
}
