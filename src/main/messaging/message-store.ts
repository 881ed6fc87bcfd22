import { hash } from 'node:crypto';
import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { isOpen, type Message } from '../../shared/message.ts';
import { oneLine } from '../agents/text.ts';
import { Listeners } from '../system/listeners.ts';
import { onRollback, transaction } from '../system/sqlite.ts';

/** Ended messages stay for a while, for a sender that reconnects and for the list. */
const KEPT_ENDED = 2000;

export interface StoredMessage extends Omit<Message, 'heldBy' | 'reply'> {
  /** What its sender is blocked on, if anything. */
  awaited?: 'submission' | 'reply';
  /** Its reply is stored although nobody is blocked on it. */
  keepsReply?: boolean;
  isDraft?: boolean;
  /** The pid of the agent that it is for, where that was started by hand in a shell. */
  guestPid?: number;
  /** How many agents have passed it on since the user last spoke. */
  hops: number;
  /** For a notice that a child is blocked: it is dropped if that question is gone before its turn. */
  questionId?: string;
  /** Written before the first key is sent, so that an engine that takes over can tell what happened. */
  submission?: {
    terminalId: string;
    at: number;
    screenBefore?: string;
    isArgument?: boolean;
    hasEnter?: boolean;
  };
  /** Its turn has given a reply or an error, which may yet be replaced while the agent works on. */
  hasOutcome?: boolean;
}

export type NewMessage = Omit<StoredMessage, 'state' | 'createdAt' | 'preview'> & { text: string };

/** The id of the message that a request sends. */
export function messageIdFor(requestId: string): string {
  return `m-${hash('sha256', requestId).slice(0, 14)}`;
}

/** Every session's mailbox. Open messages are also held in memory, without their text. */
export class MessageStore {
  readonly changed = new Listeners<[StoredMessage]>();
  readonly #database: DatabaseSync;
  readonly #sql: Record<
    'add' | 'save' | 'get' | 'text' | 'setText' | 'reply' | 'setReply' | 'recent' | 'trim' | 'discard',
    StatementSync
  >;
  readonly #open = new Map<string, StoredMessage[]>();

  constructor(database: DatabaseSync) {
    this.#database = database;
    database.exec(`
      CREATE TABLE IF NOT EXISTS messages (
        sequence INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, session_id TEXT NOT NULL, is_open INTEGER NOT NULL, message TEXT NOT NULL);
      CREATE INDEX IF NOT EXISTS messages_by_openness ON messages (is_open, sequence);
      CREATE TABLE IF NOT EXISTS message_texts (id TEXT PRIMARY KEY REFERENCES messages (id) ON DELETE CASCADE, text TEXT, reply TEXT)`);
    this.#sql = {
      add: database.prepare('INSERT INTO messages (id, session_id, is_open, message) VALUES (?, ?, 1, ?)'),
      save: database.prepare('UPDATE messages SET is_open = ?, message = ? WHERE id = ?'),
      get: database.prepare('SELECT message FROM messages WHERE id = ?'),
      text: database.prepare('SELECT text FROM message_texts WHERE id = ?'),
      setText: database.prepare(
        'INSERT INTO message_texts (id, text) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET text = ?2',
      ),
      reply: database.prepare('SELECT reply FROM message_texts WHERE id = ?'),
      setReply: database.prepare('UPDATE message_texts SET reply = ? WHERE id = ?'),
      recent: database.prepare('SELECT message FROM messages WHERE is_open = 1 OR ? ORDER BY sequence'),
      discard: database.prepare('DELETE FROM messages WHERE id = ?'),
      trim: database.prepare(
        `DELETE FROM messages WHERE is_open = 0 AND sequence <= (SELECT max(sequence) - ${KEPT_ENDED} FROM messages)`,
      ),
    };
    for (const message of this.all(false)) this.#remember(message);
  }

  all(withEnded: boolean): StoredMessage[] {
    return this.#sql.recent.all(Number(withEnded)).map((row) => JSON.parse(String(row.message)));
  }

  /** A session's open messages, oldest first. Only the first can be past `queued`. */
  openFor(sessionId: string): StoredMessage[] {
    return this.#open.get(sessionId) ?? [];
  }

  open(): StoredMessage[] {
    return [...this.#open.values()].flat();
  }

  get(id: string): StoredMessage | undefined {
    const row = this.#sql.get.get(id);
    return row && JSON.parse(String(row.message));
  }

  text(id: string): string {
    return String(this.#sql.text.get(id)?.text ?? '');
  }

  reply(id: string): string {
    return String(this.#sql.reply.get(id)?.reply ?? '');
  }

  /** Does nothing for an id that is known, so that a retry is safe. */
  add({ text, ...fields }: NewMessage): StoredMessage {
    const known = this.get(fields.id);
    if (known) return known;
    const message: StoredMessage = {
      ...fields,
      state: 'queued',
      createdAt: Date.now(),
      preview: oneLine(text),
    };
    this.#write(() => {
      this.#sql.trim.run();
      this.#sql.add.run(message.id, message.sessionId, JSON.stringify(message));
      this.#sql.setText.run(message.id, text);
    });
    return this.#remember(message);
  }

  /** Changes a message that is still open. One that has ended stays as its sender was told. */
  update(
    id: string,
    changes: Partial<StoredMessage>,
    texts: { text?: string; reply?: string } = {},
  ): StoredMessage | undefined {
    const before = this.get(id);
    if (!before || !isOpen(before)) return before;
    const message = { ...before, ...changes };
    this.#write(() => {
      this.#sql.save.run(Number(isOpen(message)), JSON.stringify(message), id);
      if (texts.reply !== undefined && (message.awaited === 'reply' || message.keepsReply))
        this.#sql.setReply.run(texts.reply, id);
      if (texts.text !== undefined || !isOpen(message)) this.#sql.setText.run(id, texts.text ?? null);
    });
    return this.#remember(message);
  }

  /** Forgets a message as if it had never been added. */
  discard(id: string): void {
    const message = this.get(id);
    if (!message) return;
    this.#sql.discard.run(id);
    this.#remember({ ...message, state: 'cancelled' });
  }

  /** Runs several changes as one. */
  together(work: () => void): void {
    this.#write(work);
  }

  #write(work: () => void): void {
    try {
      transaction(this.#database, work);
    } catch (error) {
      throw new MusterError('STORAGE_FAILED', `Could not store the message (${messageOf(error)}).`, {
        cause: error,
      });
    }
  }

  #remember(message: StoredMessage): StoredMessage {
    const before = this.openFor(message.sessionId);
    const index = before.findIndex(({ id }) => id === message.id);
    const open = before.toSpliced(
      index < 0 ? before.length : index,
      1,
      ...(isOpen(message) ? [message] : []),
    );
    this.#setOpen(message.sessionId, open);
    let isUndone = false;
    onRollback(this.#database, () => {
      isUndone = true;
      this.#setOpen(message.sessionId, before);
    });
    // Listeners run once the transaction that this may be part of is over.
    queueMicrotask(() => isUndone || this.changed.emit(message));
    return message;
  }

  #setOpen(sessionId: string, open: StoredMessage[]): void {
    if (open.length > 0) this.#open.set(sessionId, open);
    else this.#open.delete(sessionId);
  }
}
