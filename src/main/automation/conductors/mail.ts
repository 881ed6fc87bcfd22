import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { MusterError } from '../../../shared/errors.ts';
import { LIMITS } from '../../messaging/guards.ts';
import type { MessageStore, NewMessage } from '../../messaging/message-store.ts';

/** More than the mailbox remembers, since a sender may repeat an event days later. */
const KEPT_IDS = 50_000;

/** What conductors are told. It waits here while one is paused, so that the user's own messages can pass it. */
export class Mail {
  readonly #messages: MessageStore;
  readonly #sql: Record<'has' | 'add' | 'held' | 'count' | 'pass' | 'trim' | 'drop', StatementSync>;

  constructor(database: DatabaseSync, messages: MessageStore) {
    this.#messages = messages;
    database.exec(`
      CREATE TABLE IF NOT EXISTS conductor_mail (
        sequence INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, session_id TEXT NOT NULL, held TEXT);
      CREATE INDEX IF NOT EXISTS held_conductor_mail ON conductor_mail (session_id) WHERE held NOTNULL`);
    const held = 'FROM conductor_mail WHERE session_id = ? AND held NOTNULL';
    this.#sql = {
      has: database.prepare('SELECT 1 FROM conductor_mail WHERE id = ?'),
      add: database.prepare('INSERT INTO conductor_mail (id, session_id, held) VALUES (?, ?, ?)'),
      held: database.prepare(`SELECT held ${held} ORDER BY sequence`),
      count: database.prepare(`SELECT count(*) AS count ${held}`),
      pass: database.prepare('UPDATE conductor_mail SET held = NULL WHERE session_id = ? AND held NOTNULL'),
      trim: database.prepare(`DELETE FROM conductor_mail WHERE held IS NULL
        AND sequence <= (SELECT max(sequence) - ${KEPT_IDS} FROM conductor_mail)`),
      drop: database.prepare(`DELETE ${held}`),
    };
  }

  /** Takes each id once. Returns whether this was the first time. */
  add(message: NewMessage, isHeld: boolean): boolean {
    const { id, sessionId } = message;
    if (this.#sql.has.get(id)) return false;
    if (this.waiting(sessionId) >= LIMITS.queued)
      throw new MusterError('LIMIT_REACHED', `The conductor already has ${LIMITS.queued} messages waiting.`);
    this.#messages.together(() => {
      this.#sql.add.run(id, sessionId, JSON.stringify(message));
      this.#sql.trim.run();
      if (!isHeld) this.release(sessionId);
    });
    return true;
  }

  /** True the first time, for a message that its sender queues itself. */
  claim({ id, sessionId }: NewMessage): boolean {
    return !this.#sql.has.get(id) && !!this.#sql.add.run(id, sessionId, null);
  }

  /** Passes what was held to the session's mailbox. */
  release(sessionId: string): void {
    this.#messages.together(() => {
      for (const { held } of this.#sql.held.all(sessionId)) this.#messages.add(JSON.parse(String(held)));
      this.#sql.pass.run(sessionId);
    });
  }

  waiting(sessionId: string): number {
    const queued = this.#messages.openFor(sessionId).filter(({ state }) => state === 'queued');
    return queued.length + Number(this.#sql.count.get(sessionId)?.count);
  }

  drop(sessionId: string): void {
    this.#sql.drop.run(sessionId);
  }
}
