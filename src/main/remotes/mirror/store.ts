import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { openDatabase } from '../../system/sqlite.ts';

type Kind = 'remote' | 'workspace' | 'told' | 'folded' | 'muted' | 'letter';

/** What this machine keeps about its hosts, as JSON by host, kind and key. */
export class HostStore {
  readonly #database: DatabaseSync;
  readonly #sql: Record<'put' | 'drop' | 'all' | 'forget', StatementSync>;

  constructor(path: string, onDamaged: (keptAs: string) => void) {
    const database = (this.#database = openDatabase(path, onDamaged));
    database.exec(`CREATE TABLE IF NOT EXISTS kept (
      sequence INTEGER PRIMARY KEY, host TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,
      UNIQUE (host, kind, key))`);
    this.#sql = {
      put: database.prepare(`INSERT INTO kept (host, kind, key, value) VALUES (?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET value = excluded.value`),
      drop: database.prepare('DELETE FROM kept WHERE host = ? AND kind = ? AND key = ?'),
      all: database.prepare('SELECT key, value FROM kept WHERE host = ? AND kind = ? ORDER BY sequence'),
      forget: database.prepare('DELETE FROM kept WHERE host = ?'),
    };
  }

  /** Oldest first. */
  read<Value>(host: string, kind: Kind): Map<string, Value> {
    const rows = this.#sql.all.all(host, kind);
    return new Map(rows.map(({ key, value }) => [String(key), JSON.parse(String(value)) as Value]));
  }

  put(host: string, kind: Kind, key: string, value: unknown): void {
    this.#sql.put.run(host, kind, key, JSON.stringify(value));
  }

  drop(host: string, kind: Kind, key: string): void {
    this.#sql.drop.run(host, kind, key);
  }

  forget(host: string): void {
    this.#sql.forget.run(host);
  }

  close(): void {
    this.#database.close();
  }
}
