import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import type { Chat, ChatUser } from '../../../shared/chat.ts';
import { installFile, readTextFile } from '../../system/files.ts';

export interface ChatRecord extends Chat {
  /** The service's id of the bot, which stays when its token is replaced. */
  botId: string;
  api?: string;
  /** When its tokens were last given. */
  tokensAt: number;
  /** `since` is the time of their code, by the service's clock. */
  users: (ChatUser & { since: number })[];
  code?: { digest: string; expiresAt: number };
}

/** A profile's chats. Their tokens are in files of their own, so that no copy of the database has them. */
export class ChatStore {
  readonly #database: DatabaseSync;
  readonly #folder: string;

  constructor(database: DatabaseSync, databasePath: string) {
    this.#database = database;
    this.#folder = join(dirname(databasePath), 'chat-tokens');
    database.exec('CREATE TABLE IF NOT EXISTS chats (name TEXT PRIMARY KEY, record TEXT NOT NULL)');
  }

  all(): ChatRecord[] {
    const rows = this.#database.prepare('SELECT record FROM chats ORDER BY name').all();
    return rows.map((row) => JSON.parse(String(row.record)));
  }

  save(record: ChatRecord): void {
    this.#database
      .prepare('INSERT INTO chats VALUES (?1, ?2) ON CONFLICT DO UPDATE SET record = ?2')
      .run(record.name, JSON.stringify(record));
  }

  tokens(name: string): string | undefined {
    return readTextFile(join(this.#folder, name));
  }

  saveTokens(name: string, tokens: string): void {
    installFile(join(this.#folder, name), `${tokens.trim()}\n`);
  }

  /** All that it has heard and posted goes with it. */
  remove(name: string): void {
    rmSync(join(this.#folder, name), { force: true });
    this.#database.prepare('DELETE FROM chats WHERE name = ?').run(name);
  }
}
