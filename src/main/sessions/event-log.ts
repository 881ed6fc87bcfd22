import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { LoggedEvent } from '../../shared/session.ts';

const MAX_EVENTS = 10_000;

type Row = { sequence: number; event: string };

const eventOf = (row: unknown): LoggedEvent => ({
  ...JSON.parse((row as Row).event),
  sequence: (row as Row).sequence,
});

/** The latest events, and which of them the user has been told. */
export class EventLog {
  readonly #sql: Record<'add' | 'trim' | 'take' | 'dismiss' | 'again' | 'after' | 'latest', StatementSync>;

  constructor(database: DatabaseSync) {
    database.exec(`
      CREATE TABLE IF NOT EXISTS events (
        sequence INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, announced INTEGER NOT NULL, event TEXT NOT NULL);
      CREATE INDEX IF NOT EXISTS unannounced_events ON events (session_id) WHERE announced = 0`);
    this.#sql = {
      add: database.prepare('INSERT INTO events (session_id, announced, event) VALUES (?, ?, ?)'),
      trim: database.prepare('DELETE FROM events WHERE sequence <= ?'),
      take: database.prepare('UPDATE events SET announced = 1 WHERE announced = 0 RETURNING sequence, event'),
      dismiss: database.prepare('UPDATE events SET announced = 1 WHERE announced = 0 AND session_id = ?'),
      again: database.prepare(
        'UPDATE events SET announced = 0 WHERE sequence = (SELECT max(sequence) FROM events WHERE session_id = ?)',
      ),
      after: database.prepare('SELECT sequence, event FROM events WHERE sequence > ? ORDER BY sequence'),
      latest: database.prepare('SELECT max(sequence) AS sequence FROM events'),
    };
  }

  /** An escalation is filed under its own id, so that a look at its session does not count as being told. */
  add<Event extends Omit<LoggedEvent, 'sequence'>>(
    event: Event,
    isAnnounced: boolean,
  ): Event & { sequence: number } {
    const subject = event.escalationId ?? event.sessionId ?? '';
    const sequence = Number(
      this.#sql.add.run(subject, Number(isAnnounced), JSON.stringify(event)).lastInsertRowid,
    );
    this.#sql.trim.run(sequence - MAX_EVENTS);
    return { ...event, sequence };
  }

  after(sequence: number): LoggedEvent[] {
    return this.#sql.after.all(sequence).map(eventOf);
  }

  /** 0 before the first event. */
  latest(): number {
    return Number(this.#sql.latest.get()?.sequence ?? 0);
  }

  takeUnannounced(): LoggedEvent[] {
    return this.#sql.take
      .all()
      .map(eventOf)
      .sort((a, b) => a.sequence - b.sequence);
  }

  /** Counts the latest event of a session or an escalation as not yet told. */
  announceAgain(subject: string): void {
    this.#sql.again.run(subject);
  }

  dismiss(sessionId: string): void {
    this.#sql.dismiss.run(sessionId);
  }
}
