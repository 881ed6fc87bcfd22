import type { DatabaseSync } from 'node:sqlite';
import type { ReviewComment } from '../../../shared/changes.ts';

/** Its line numbers are those of `blob`. */
export type StoredComment = Omit<ReviewComment, 'isOutdated' | 'isSent'> & {
  blob: string;
  messageId?: string;
};

/** Each session's unresolved comments, and the files that the user has marked as viewed. */
export class ReviewStore {
  readonly #database: DatabaseSync;

  /** What belongs to sessions other than `sessionIds` is dropped. */
  constructor(database: DatabaseSync, sessionIds: string[]) {
    this.#database = database;
    database.exec(`
      CREATE TABLE IF NOT EXISTS comments (id TEXT PRIMARY KEY, session_id TEXT NOT NULL, comment TEXT NOT NULL);
      CREATE TABLE IF NOT EXISTS viewed_files (
        session_id TEXT NOT NULL, path TEXT NOT NULL, blob TEXT NOT NULL, PRIMARY KEY (session_id, path))`);
    for (const table of ['comments', 'viewed_files'])
      database
        .prepare(`DELETE FROM ${table} WHERE session_id NOT IN (SELECT value FROM json_each(?))`)
        .run(JSON.stringify(sessionIds));
  }

  comments(sessionId: string): StoredComment[] {
    return this.#database
      .prepare('SELECT comment FROM comments WHERE session_id = ? ORDER BY rowid')
      .all(sessionId)
      .map(({ comment }) => JSON.parse(String(comment)));
  }

  save(sessionId: string, comment: StoredComment): void {
    this.#database
      .prepare('INSERT INTO comments VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET comment = excluded.comment')
      .run(comment.id, sessionId, JSON.stringify(comment));
  }

  resolve(sessionId: string, id: string): void {
    this.#database.prepare('DELETE FROM comments WHERE session_id = ? AND id = ?').run(sessionId, id);
  }

  /** The content that each path had when it was marked; '' for a deleted file. */
  viewed(sessionId: string): Map<string, string> {
    const rows = this.#database
      .prepare('SELECT path, blob FROM viewed_files WHERE session_id = ?')
      .all(sessionId);
    return new Map(rows.map(({ path, blob }) => [String(path), String(blob)]));
  }

  setViewed(sessionId: string, path: string, blob: string | undefined): void {
    if (blob === undefined)
      this.#database
        .prepare('DELETE FROM viewed_files WHERE session_id = ? AND path = ?')
        .run(sessionId, path);
    else this.#database.prepare('REPLACE INTO viewed_files VALUES (?, ?, ?)').run(sessionId, path, blob);
  }
}
