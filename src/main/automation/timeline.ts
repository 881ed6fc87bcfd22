import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { AutomationRef, TimelineEntry } from '../../shared/automation.ts';

const KEPT_ENTRIES = 1000;
const MAX_DETAIL = 4000;

/** What each automation has done lately. */
export class Timeline {
  readonly #sql: Record<'add' | 'trim' | 'of' | 'forget', StatementSync>;
  readonly #onChange: () => void;

  constructor(database: DatabaseSync, onChange: () => void) {
    this.#onChange = onChange;
    database.exec(`
      CREATE TABLE IF NOT EXISTS timeline (
        sequence INTEGER PRIMARY KEY, owner TEXT NOT NULL, at INTEGER NOT NULL, event TEXT NOT NULL, detail TEXT NOT NULL);
      CREATE INDEX IF NOT EXISTS timeline_by_owner ON timeline (owner, sequence)`);
    this.#sql = {
      add: database.prepare('INSERT INTO timeline (owner, at, event, detail) VALUES (?, ?, ?, ?)'),
      trim: database.prepare(`DELETE FROM timeline WHERE owner = ?1 AND sequence <=
        (SELECT sequence FROM timeline WHERE owner = ?1 ORDER BY sequence DESC LIMIT 1 OFFSET ${KEPT_ENTRIES})`),
      of: database.prepare('SELECT at, event, detail FROM timeline WHERE owner = ? ORDER BY sequence'),
      forget: database.prepare('DELETE FROM timeline WHERE owner = ?'),
    };
  }

  /** It may be part of a larger transaction. */
  add({ kind, id }: AutomationRef, event: string, detail = '', at = Date.now()): void {
    this.#sql.add.run(`${kind}/${id}`, at, event, detail.slice(0, MAX_DETAIL));
    this.#sql.trim.run(`${kind}/${id}`);
    this.#onChange();
  }

  of({ kind, id }: AutomationRef): TimelineEntry[] {
    return this.#sql.of.all(`${kind}/${id}`) as unknown as TimelineEntry[];
  }

  forget({ kind, id }: AutomationRef): void {
    this.#sql.forget.run(`${kind}/${id}`);
  }
}
