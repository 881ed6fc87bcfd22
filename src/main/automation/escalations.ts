import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { AutomationRef, Escalation } from '../../shared/automation.ts';
import { MusterError } from '../../shared/errors.ts';
import { Listeners } from '../system/listeners.ts';
import { onRollback, transaction } from '../system/sqlite.ts';

/** Closed ones are remembered, so that one that is raised again after a crash stays closed. */
const KEPT_CLOSED = 2000;

/** What automations and agents have put before the user. */
export class Escalations {
  /** Fires inside the transaction, for what must be stored with the escalation or not at all. */
  readonly raised = new Listeners<[Escalation]>();
  readonly closed = new Listeners<[Escalation]>();
  readonly #database: DatabaseSync;
  readonly #sql: Record<'add' | 'close' | 'trim' | 'draft' | 'saveDraft', StatementSync>;
  readonly #open = new Map<string, Escalation>();

  constructor(database: DatabaseSync) {
    this.#database = database;
    database.exec(`CREATE TABLE IF NOT EXISTS escalations (
      sequence INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, open TEXT, draft TEXT)`);
    this.#sql = {
      add: database.prepare('INSERT INTO escalations (id, open) VALUES (?, ?)'),
      close: database.prepare('UPDATE escalations SET open = NULL, draft = NULL WHERE id = ?'),
      draft: database.prepare('SELECT draft FROM escalations WHERE id = ?'),
      saveDraft: database.prepare('UPDATE escalations SET draft = ? WHERE id = ? AND open NOTNULL'),
      trim: database.prepare(`DELETE FROM escalations WHERE open IS NULL
        AND sequence <= (SELECT max(sequence) - ${KEPT_CLOSED} FROM escalations)`),
    };
    for (const row of database
      .prepare('SELECT * FROM escalations WHERE open NOTNULL ORDER BY sequence')
      .all())
      this.#open.set(String(row.id), JSON.parse(String(row.open)));
  }

  /** Raises each id once. Returns whether this was the first time. */
  raise(raised: Omit<Escalation, 'at'>): boolean {
    const escalation = { ...raised, at: Date.now() };
    if (this.wasRaised(raised.id)) return false;
    transaction(this.#database, () => {
      this.#sql.add.run(raised.id, JSON.stringify(escalation));
      this.#open.set(raised.id, escalation);
      onRollback(this.#database, () => this.#open.delete(raised.id));
      this.raised.emit(escalation);
    });
    return true;
  }

  wasRaised(id: string): boolean {
    return !!this.#sql.draft.get(id);
  }

  /** As `get`, for an id that the user has given. */
  find(id: string): Escalation {
    const escalation = this.get(id);
    if (escalation) return escalation;
    if (this.wasRaised(id))
      throw new MusterError('QUESTION_CHANGED', 'That has been answered or withdrawn. Nothing was done.');
    throw new MusterError('NOT_FOUND', `There is no escalation "${id}". "muster inbox" lists their ids.`);
  }

  /** What the user has written in reply and not sent. */
  draft(id: string): string {
    return String(this.#sql.draft.get(id)?.draft ?? '');
  }

  saveDraft(id: string, text: string): void {
    this.#sql.saveDraft.run(text, id);
  }

  get(id: string): Escalation | undefined {
    return this.#open.get(id);
  }

  /** The open ones, oldest first. */
  list(): Escalation[] {
    return [...this.#open.values()];
  }

  close(id: string): void {
    const escalation = this.#open.get(id);
    if (!escalation) return;
    transaction(this.#database, () => {
      this.#sql.close.run(id);
      this.#sql.trim.run();
      this.#open.delete(id);
      onRollback(this.#database, () => this.#open.set(id, escalation));
    });
    this.closed.emit(escalation);
  }

  closeAllOf(ref: AutomationRef): void {
    for (const { id, origin } of this.list())
      if (origin?.kind === ref.kind && origin.id === ref.id) this.close(id);
  }
}
