import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { statementsOf } from '../../system/sqlite.ts';
import type { Action, Subject } from './compose.ts';
import type { Heard } from './service.ts';

const HOUR_MS = 60 * 60_000;
const DAY_MS = 24 * HOUR_MS;
/** How far back a chat catches up. Telegram keeps updates no longer. */
export const CATCH_UP_MS = DAY_MS;
/** How long a repeat is recognised, and an old post can be replied to. */
const KEPT_MS = 7 * DAY_MS;

export interface Post {
  key: string;
  /** The same for the parts of one long text. */
  batch: string;
  place: string;
  text: string;
  buttons: { label: string; action: Action }[];
  subject?: Subject;
  /** Written before its request goes out, and cleared if that surely had no effect. */
  sendingSince?: number;
  remoteId?: string;
  /** What has become of its buttons. It is shown in their place. */
  outcome?: string;
}

const OWNED = 'chat TEXT NOT NULL REFERENCES chats (name) ON DELETE CASCADE';

/** What one chat has heard, has to post, and owes a reply to. */
export class Ledger {
  readonly #chat: string;
  readonly #prepared: (sql: string) => StatementSync;
  #trimmedAt = 0;

  constructor(database: DatabaseSync, chat: string) {
    this.#prepared = statementsOf(database);
    this.#chat = chat;
    database.exec(`
      CREATE TABLE IF NOT EXISTS chat_heard (${OWNED}, id TEXT NOT NULL, at INTEGER NOT NULL, open TEXT, UNIQUE (chat, id));
      CREATE TABLE IF NOT EXISTS chat_awaited (${OWNED}, message_id TEXT NOT NULL, place TEXT NOT NULL, UNIQUE (chat, message_id));
      CREATE TABLE IF NOT EXISTS chat_posts (
        ${OWNED}, key TEXT NOT NULL UNIQUE, at INTEGER NOT NULL, is_due INTEGER NOT NULL, is_live INTEGER NOT NULL, post TEXT NOT NULL);
      CREATE INDEX IF NOT EXISTS due_chat_posts ON chat_posts (chat) WHERE is_due;
      CREATE INDEX IF NOT EXISTS live_chat_posts ON chat_posts (chat) WHERE is_live`);
  }

  /** At most once an hour. */
  trim(): void {
    if (Math.abs(Date.now() - this.#trimmedAt) < HOUR_MS) return;
    this.#trimmedAt = Date.now();
    const before = Date.now() - KEPT_MS;
    this.#run('DELETE FROM chat_heard WHERE chat = ? AND open ISNULL AND at < ?', before);
    this.#run('DELETE FROM chat_posts WHERE chat = ? AND NOT is_due AND NOT is_live AND at < ?', before);
  }

  /** Returns whether it is new. One that is not `isOpen` is only remembered. */
  hear(heard: Heard, isOpen = true): boolean {
    const open = isOpen ? JSON.stringify(heard) : null;
    return this.#run('INSERT OR IGNORE INTO chat_heard VALUES (?, ?, ?, ?)', heard.id, heard.at, open) > 0;
  }

  nextHeard(): Heard | undefined {
    const sql = 'SELECT open FROM chat_heard WHERE chat = ? AND open NOTNULL ORDER BY at, rowid LIMIT 1';
    return this.#read<Heard>(sql)[0];
  }

  closeHeard({ id }: Heard): void {
    this.#run('UPDATE chat_heard SET open = NULL WHERE chat = ? AND id = ?', id);
  }

  awaitReply(messageId: string, place: string): void {
    this.#run('INSERT OR IGNORE INTO chat_awaited VALUES (?, ?, ?)', messageId, place);
  }

  awaited(): { messageId: string; place: string }[] {
    return this.#read(
      "SELECT json_object('messageId', message_id, 'place', place) FROM chat_awaited WHERE chat = ? ORDER BY rowid",
    );
  }

  forgetAwaited(messageId: string): void {
    this.#run('DELETE FROM chat_awaited WHERE chat = ? AND message_id = ?', messageId);
  }

  addPost(post: Post): void {
    const isLive = Number(!!post.subject?.itemId);
    this.#run(
      'INSERT INTO chat_posts VALUES (?, ?, ?, 1, ?, ?)',
      post.key,
      Date.now(),
      isLive,
      JSON.stringify(post),
    );
  }

  post(key: string): Post | undefined {
    return this.#read<Post>('SELECT post FROM chat_posts WHERE chat = ? AND key = ?', key)[0];
  }

  sentAs(place: string, remoteId: string): Post | undefined {
    const sql =
      "SELECT post FROM chat_posts WHERE chat = ? AND post ->> 'place' = ? AND post ->> 'remoteId' = ?";
    return this.#read<Post>(sql, place, remoteId)[0];
  }

  /** The oldest that has yet to be sent or edited. */
  nextDue(): Post | undefined {
    return this.#read<Post>(
      'SELECT post FROM chat_posts WHERE chat = ? AND is_due ORDER BY rowid LIMIT 1',
    )[0];
  }

  dueCount(): number {
    return this.#read<number>('SELECT count(*) FROM chat_posts WHERE chat = ? AND is_due')[0] ?? 0;
  }

  /** Those whose item was still open when last seen. */
  live(): Post[] {
    return this.#read('SELECT post FROM chat_posts WHERE chat = ? AND is_live');
  }

  change(key: string, changes: Partial<Post>, flags: { isDue?: boolean; isLive?: boolean } = {}): void {
    const { isDue, isLive } = flags;
    this.#run(
      'UPDATE chat_posts SET post = ?3, is_due = coalesce(?4, is_due), is_live = coalesce(?5, is_live) WHERE chat = ?1 AND key = ?2',
      key,
      JSON.stringify({ ...this.post(key), ...changes }),
      isDue === undefined ? null : Number(isDue),
      isLive === undefined ? null : Number(isLive),
    );
  }

  /** Sends no more of a text, since what follows a gap must not carry its buttons. */
  giveUp(batch: string): void {
    this.#run("UPDATE chat_posts SET is_due = 0 WHERE chat = ? AND is_due AND post ->> 'batch' = ?", batch);
  }

  forgetPlace(place: string): void {
    this.#run("DELETE FROM chat_posts WHERE chat = ? AND post ->> 'place' = ?", place);
    this.#run('DELETE FROM chat_awaited WHERE chat = ? AND place = ?', place);
  }

  #run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.#prepared(sql).run(this.#chat, ...values).changes);
  }

  /** For a query of one column, which holds JSON. */
  #read<Value>(sql: string, ...values: SQLInputValue[]): Value[] {
    return this.#prepared(sql)
      .all(this.#chat, ...values)
      .map((row) => JSON.parse(String(Object.values(row)[0])));
  }
}
