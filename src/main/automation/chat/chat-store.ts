import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import type { Chat, ChatUser } from '../../../shared/chat.ts';
import { installFile, readTextFile } from '../../system/files.ts';
import { RecordTable } from '../record-table.ts';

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
  readonly #table: RecordTable<ChatRecord>;
  readonly #folder: string;

  constructor(database: DatabaseSync, databasePath: string) {
    this.#table = new RecordTable(database, 'chats', ['name', 'record']);
    this.#folder = join(dirname(databasePath), 'chat-tokens');
  }

  all(): ChatRecord[] {
    return this.#table.all().sort((a, b) => a.name.localeCompare(b.name));
  }

  save(record: ChatRecord): void {
    this.#table.save(record.name, record);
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
    this.#table.remove(name);
  }
}
