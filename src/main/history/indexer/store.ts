import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import type { PastMessage } from '../../../shared/history.ts';
import type { Entry } from '../../../shared/transcript.ts';
import { oneLine } from '../../agents/text.ts';
import type { Opened, Stored } from '../../agents/transcript/stored.ts';
import { statementsOf } from '../../system/sqlite.ts';
import { writing } from '../database.ts';
import { JointBlocks } from '../joint-blocks.ts';
import {
  isSaid,
  keysOf,
  pack,
  type Page,
  PAGE_CHARACTERS,
  type PageRow,
  unpack,
  WORD_TABLES,
} from '../pages.ts';
import type { DataFolder } from '../protocol.ts';
import { wordsOf } from '../words.ts';
import { messagesOf } from './messages.ts';

const TITLE_LENGTH = 160;

/** A response belongs to the first conversation that holds it, and there its last record counts. */
const SAVE_USAGE = `
  INSERT INTO usage (id, is_copy, at, model, input, output, cache_read, cache_write, cost, tool, conversation, started_at)
    SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, tool, ifnull(nullif(parent_id, ''), id), started_at FROM conversations WHERE number = ?
  ON CONFLICT DO UPDATE SET (conversation, is_copy, started_at, at, model, input, output, cache_read, cache_write, cost) =
    (excluded.conversation, excluded.is_copy, excluded.started_at, excluded.at, excluded.model, excluded.input,
      excluded.output, excluded.cache_read, excluded.cache_write, excluded.cost)
  WHERE excluded.conversation = conversation OR (excluded.is_copy, excluded.started_at) < (is_copy, started_at)`;

/** How far a transcript has been read. */
export interface Bookmark {
  number: number;
  id: string | null;
  seal: string;
  cursor: number;
}

const sizeOf = (messages: PastMessage[]): number => messages.reduce((sum, { text }) => sum + text.length, 0);

/** All writes to the index. Each method is one transaction, so a kill at any moment leaves it whole. */
export class Store {
  readonly #database: DatabaseSync;
  readonly #prepare: (sql: string) => StatementSync;
  readonly #joints: JointBlocks;

  constructor(database: DatabaseSync) {
    this.#database = database;
    this.#prepare = statementsOf(database);
    this.#joints = new JointBlocks(database);
  }

  folders(): DataFolder[] {
    return this.#all('SELECT DISTINCT tool, folder FROM conversations');
  }

  versions(): (DataFolder & { source: string; version: string | null })[] {
    return this.#all('SELECT source, tool, folder, version FROM conversations');
  }

  bookmark(source: string): Bookmark | undefined {
    return this.#all<Bookmark>(
      'SELECT number, id, seal, cursor FROM conversations WHERE source = ?',
      source,
    )[0];
  }

  /** Forgets what was read of a transcript, and makes ready to read it from its start. */
  begin({ tool, folder }: DataFolder, stored: Stored, opened: Opened | undefined, seal: string): Bookmark {
    const { id = null, parentId = null, cwd = null } = opened ?? {};
    const startedAt = opened?.startedAt || stored.updatedAt;
    return writing(this.#database, () => {
      this.#delete(stored.source);
      const { lastInsertRowid } = this.#prepare(
        `INSERT INTO conversations (source, tool, folder, id, parent_id, cwd, started_at, seal)
          VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
      ).run(stored.source, tool, folder, id, parentId, cwd, startedAt, seal);
      return { number: Number(lastInsertRowid), id, seal, cursor: 0 };
    });
  }

  /** Adds what lies between two bookmarks. `fallbackAt` is the time of entries that have none. */
  append(from: Bookmark, to: Bookmark, entries: Entry[], fallbackAt: number): void {
    writing(this.#database, () => {
      const [row] = this.#all<{ parent: string | null }>(
        `UPDATE conversations SET cursor = ?, seal = ?, version = NULL WHERE number = ? AND cursor = ? AND seal = ?
          RETURNING parent_id AS parent`,
        to.cursor,
        to.seal,
        from.number,
        from.cursor,
        from.seal,
      );
      // The indexer of an engine that was killed lives on for a moment.
      if (!row) throw new Error('another process is indexing it');
      this.#addUsage(from.number, entries, fallbackAt);
      const messages = row.parent === null ? entries.flatMap(messagesOf) : [];
      if (messages.length > 0) this.#addMessages(from.number, messages, fallbackAt);
    });
  }

  finish({ number }: Bookmark, version: string): void {
    this.#all('UPDATE conversations SET version = ? WHERE number = ?', version, number);
  }

  remove(source: string): void {
    writing(this.#database, () => this.#delete(source));
  }

  /** Call now and then. A search is as right without it, and slower. */
  arrange(): void {
    this.#joints.arrange();
  }

  renew(): void {
    this.#joints.renew();
  }

  #addUsage(number: number, entries: Entry[], fallbackAt: number): void {
    for (const entry of entries) {
      if (entry.kind !== 'usage') continue;
      const { id, at = fallbackAt, model = '', input, output, cacheRead, cacheWrite, cost = null } = entry;
      const row = [id, entry.isCopy ? 1 : 0, at, model, input, output, cacheRead, cacheWrite, cost];
      this.#all(SAVE_USAGE, ...row, number);
    }
  }

  #addMessages(number: number, messages: PastMessage[], fallbackAt: number): void {
    const keys = keysOf(number);
    const [last] = this.#all<PageRow>(
      'SELECT * FROM pages WHERE key BETWEEN ? AND ? ORDER BY key DESC LIMIT 1',
      ...keys,
    );
    let page = last ? unpack(last) : { key: keys[0], first: 0, messages: [] };
    let size = sizeOf(page.messages);
    let isChanged = false;
    for (const message of messages) {
      if (size > 0 && size + message.text.length > PAGE_CHARACTERS) {
        if (isChanged) this.#savePage(page, page.key === last?.key);
        page = { key: page.key + 2, first: page.first + page.messages.length, messages: [] };
        size = 0;
      }
      page.messages.push(message);
      size += message.text.length;
      isChanged = true;
    }
    this.#savePage(page, page.key === last?.key);

    const prompts = messages.filter(({ kind }) => kind === 'user');
    this.#all(
      `UPDATE conversations SET messages = messages + ?, prompts = prompts + ?, title = iif(title = '', ?, title),
        updated_at = max(ifnull(updated_at, 0), ?) WHERE number = ?`,
      messages.length,
      prompts.length,
      oneLine(prompts[0]?.text ?? '', TITLE_LENGTH),
      messages.findLast(({ at }) => at)?.at ?? fallbackAt,
      number,
    );
  }

  #savePage({ key, first, messages }: Page, exists: boolean): void {
    if (exists) this.#deletePage(key);
    this.#all('INSERT INTO pages VALUES (?, ?, ?)', key, first, pack(messages));
    this.#joints.add(key, messages);
    const layers = [messages.filter(isSaid), messages.filter((message) => !isSaid(message))];
    for (const [offset, layer] of layers.entries()) {
      const words = wordsOf(layer.map(({ text }) => text).join('\n'));
      this.#all(
        `INSERT INTO ${WORD_TABLES[offset]} (rowid, text) VALUES (?, ?)`,
        BigInt(key + offset),
        words,
      );
    }
  }

  #deletePage(key: number): void {
    this.#all('DELETE FROM pages WHERE key = ?', key);
    this.#joints.remove(key);
    for (const [offset, table] of WORD_TABLES.entries())
      this.#all(`DELETE FROM ${table} WHERE rowid = ?`, BigInt(key + offset));
  }

  #delete(source: string): void {
    const number = this.bookmark(source)?.number;
    if (number === undefined) return;
    const pages = this.#all<{ key: number }>(
      'SELECT key FROM pages WHERE key BETWEEN ? AND ?',
      ...keysOf(number),
    );
    for (const { key } of pages) this.#deletePage(key);
    this.#all('DELETE FROM conversations WHERE number = ?', number);
  }

  #all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepare(sql).all(...values) as Row[];
  }
}
