import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { Escalation } from '../../shared/automation.ts';
import { Listeners } from '../system/listeners.ts';

/** Closed ones are remembered, so that one that is raised again after a crash stays closed. */
const KEPT_CLOSED = 2000;

/** What automations and agents have put before the user. */
export class Escalations {
  /** Fires in the caller's transaction, if there is one. */
  readonly raised = new Listeners<[Escalation]>();
  readonly closed = new Listeners<[Escalation]>();
  readonly #sql: Record<'add' | 'close' | 'trim', StatementSync>;
  readonly #open = new Map<string, Escalation>();

  constructor(database: DatabaseSync) {
    database.exec(`CREATE TABLE IF NOT EXISTS escalations (
      sequence INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, open TEXT)`);
    this.#sql = {
      add: database.prepare('INSERT OR IGNORE INTO escalations (id, open) VALUES (?, ?)'),
      close: database.prepare('UPDATE escalations SET open = NULL WHERE id = ?'),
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
    if (!this.#sql.add.run(escalation.id, JSON.stringify(escalation)).changes) return false;
    this.#open.set(escalation.id, escalation);
    this.raised.emit(escalation);
    return true;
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
    this.#sql.close.run(id);
    this.#sql.trim.run();
    this.#open.delete(id);
    this.closed.emit(escalation);
  }
}
