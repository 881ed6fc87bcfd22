import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { onRollback } from '../system/sqlite.ts';

/** A table of JSON records that is read from memory, which holds only what is on disk. */
export class RecordTable<Item> {
  readonly #database: DatabaseSync;
  readonly #sql: Record<'save' | 'remove', StatementSync>;
  readonly #items = new Map<string, Item>();

  constructor(database: DatabaseSync, table: string, [key, value]: [key: string, value: string]) {
    this.#database = database;
    database.exec(`CREATE TABLE IF NOT EXISTS ${table} (${key} TEXT PRIMARY KEY, ${value} TEXT NOT NULL)`);
    this.#sql = {
      save: database.prepare(`INSERT INTO ${table} VALUES (?1, ?2) ON CONFLICT DO UPDATE SET ${value} = ?2`),
      remove: database.prepare(`DELETE FROM ${table} WHERE ${key} = ?`),
    };
    for (const row of database.prepare(`SELECT * FROM ${table} ORDER BY rowid`).all())
      this.#items.set(String(row[key]), JSON.parse(String(row[value])));
  }

  /** Oldest first. */
  all(): Item[] {
    return [...this.#items.values()];
  }

  get(key: string): Item | undefined {
    return this.#items.get(key);
  }

  save(key: string, item: Item): void {
    this.#sql.save.run(key, JSON.stringify(item));
    this.#remember(key);
    this.#items.set(key, item);
  }

  remove(key: string): void {
    this.#sql.remove.run(key);
    this.#remember(key);
    this.#items.delete(key);
  }

  #remember(key: string): void {
    const before = this.#items.get(key);
    onRollback(this.#database, () => (before ? this.#items.set(key, before) : this.#items.delete(key)));
  }
}
