import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { PastMessage } from '../../shared/history.ts';
import { statementsOf, transaction } from '../system/sqlite.ts';
import { DamagedIndex, writing } from './database.ts';
import { FILTER_BYTES, jointFilter } from './joints.ts';
import { type PageRow, unpack } from './pages.ts';

// A phrase needs a few bits of every page's filter. So the filters wait in `joints` only until there are enough for a
// block, which is stored turned on its side: each of its slices holds the same byte of all its filters.

/** Four slices fit one of SQLite's pages. */
export const BLOCK_PAGES = 1000;
const ALL_COLUMNS = Array.from({ length: BLOCK_PAGES }, (_, column) => column);

interface Filter {
  key: number;
  filter: Uint8Array;
}

const hasBit = (byte: number | undefined, bit: number): boolean => ((byte ?? 0) & (1 << (bit & 7))) !== 0;

/** The pages' filters of joints. */
export class JointBlocks {
  readonly #database: DatabaseSync;
  readonly #prepare: (sql: string) => StatementSync;

  constructor(database: DatabaseSync) {
    this.#database = database;
    this.#prepare = statementsOf(database);
  }

  add(key: number, messages: PastMessage[]): void {
    this.#prepare('INSERT INTO joints VALUES (?, ?)').run(key, jointFilter(messages.map(({ text }) => text)));
  }

  /** A block keeps the filter for now, which can only make the page a candidate in vain. */
  remove(key: number): void {
    this.#prepare('DELETE FROM joints WHERE key = ?').run(key);
    const was = this.#prepare('DELETE FROM pages_in_blocks WHERE key = ? RETURNING block').get(key);
    if (was) this.#prepare('UPDATE blocks SET live = live - 1 WHERE number = ?').run(was.block as number);
  }

  /** Replaces the smaller filters of version 0.1.0, which until then let every phrase through. Call it before `arrange`. */
  renew(): void {
    const outdated = this.#prepare('SELECT key FROM joints WHERE length(filter) != ?').all(FILTER_BYTES);
    while (outdated.length > 0) {
      writing(this.#database, () => {
        for (const { key } of outdated.splice(-BLOCK_PAGES)) {
          this.remove(key as number);
          this.#addAgain(key as number);
        }
      });
    }
  }

  /** Breaks up the blocks that have lost half their pages, and makes new ones. Each step is a transaction. */
  arrange(): void {
    for (const { number } of this.#prepare('SELECT number FROM blocks WHERE live < ?').all(BLOCK_PAGES / 2))
      writing(this.#database, () => this.#breakUp(number as number));
    while (this.#prepare('SELECT key FROM joints LIMIT 1 OFFSET ?').get(BLOCK_PAGES - 1))
      writing(this.#database, () => this.#makeBlock());
  }

  /** About how many pages the blocks hold. */
  blockedPages(): number {
    return this.#prepare('SELECT total(live) AS pages FROM blocks').get()?.pages as number;
  }

  /** The keys of the pages whose filters have all these bits, and of a few that are gone. */
  pagesWith(bits: number[]): Set<number> {
    // One view of the tables, as the indexer moves filters between them.
    return transaction(this.#database, () => {
      const found = new Set<number>();
      for (const { key, filter } of this.#waiting(-1))
        if (filter.length !== FILTER_BYTES || bits.every((bit) => hasBit(filter[bit >> 3], bit)))
          found.add(key);
      for (const { number } of this.#prepare('SELECT number FROM blocks').all())
        for (const key of this.#inBlock(number as number, bits)) found.add(key);
      return found;
    });
  }

  #waiting(limit: number): Iterable<Filter> {
    return this.#prepare('SELECT key, filter FROM joints LIMIT ?').iterate(limit) as Iterable<never>;
  }

  #inBlock(block: number, bits: number[]): number[] {
    let columns: number[] | undefined;
    for (const bit of bits) {
      const slice = this.#blob('SELECT bytes FROM slices WHERE place = ?', block * FILTER_BYTES + (bit >> 3));
      columns = (columns ?? ALL_COLUMNS).filter((column) => hasBit(slice[column], bit));
      if (columns.length === 0) return [];
    }
    const keys = this.#keysOf(block);
    return (columns ?? ALL_COLUMNS).map((column) => keys[column] ?? 0);
  }

  #keysOf(block: number): Float64Array {
    return new Float64Array(this.#blob('SELECT keys AS bytes FROM blocks WHERE number = ?', block).buffer);
  }

  #blob(sql: string, key: number): Uint8Array {
    const bytes = this.#prepare(sql).get(key)?.bytes;
    if (bytes instanceof Uint8Array) return bytes;
    throw new DamagedIndex('A block of filters cannot be read.');
  }

  #makeBlock(): void {
    const filters = [...this.#waiting(BLOCK_PAGES)];
    const keys = Float64Array.from(filters, ({ key }) => key);
    const added = this.#prepare('INSERT INTO blocks VALUES (NULL, ?, ?)').run(keys.length, keys);
    const block = Number(added.lastInsertRowid);
    for (const key of keys) {
      this.remove(key);
      this.#prepare('INSERT INTO pages_in_blocks VALUES (?, ?)').run(key, block);
    }
    const slice = new Uint8Array(filters.length);
    for (let byte = 0; byte < FILTER_BYTES; byte++) {
      filters.forEach(({ filter }, column) => (slice[column] = filter[byte] ?? 0));
      this.#prepare('INSERT INTO slices VALUES (?, ?)').run(block * FILTER_BYTES + byte, slice);
    }
  }

  #addAgain(key: number): void {
    const row = this.#prepare('SELECT * FROM pages WHERE key = ?').get(key) as PageRow | undefined;
    if (row) this.add(key, unpack(row).messages);
  }

  #breakUp(block: number): void {
    const take = this.#prepare('DELETE FROM pages_in_blocks WHERE key = ? AND block = ?');
    for (const key of this.#keysOf(block)) {
      if (take.run(key, block).changes > 0) this.#addAgain(key);
    }
    const first = block * FILTER_BYTES;
    this.#prepare('DELETE FROM slices WHERE place >= ? AND place < ?').run(first, first + FILTER_BYTES);
    this.#prepare('DELETE FROM blocks WHERE number = ?').run(block);
  }
}
