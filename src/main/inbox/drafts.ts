import type { DatabaseSync, StatementSync } from 'node:sqlite';

/** What the user has written to each session and not sent. It goes when the session does. */
export class Drafts {
  readonly #sql: Record<'save' | 'get' | 'forget', StatementSync>;

  constructor(database: DatabaseSync) {
    database.exec(`CREATE TABLE IF NOT EXISTS drafts (
      session_id TEXT PRIMARY KEY REFERENCES statuses ON DELETE CASCADE, text TEXT NOT NULL)`);
    this.#sql = {
      save: database.prepare(
        'INSERT OR REPLACE INTO drafts SELECT session_id, ?2 FROM statuses WHERE session_id = ?1',
      ),
      get: database.prepare('SELECT text FROM drafts WHERE session_id = ?'),
      forget: database.prepare('DELETE FROM drafts WHERE session_id = ?'),
    };
  }

  get(sessionId: string): string {
    return String(this.#sql.get.get(sessionId)?.text ?? '');
  }

  save(sessionId: string, text: string): void {
    if (text === '') this.#sql.forget.run(sessionId);
    else this.#sql.save.run(sessionId, text);
  }
}
