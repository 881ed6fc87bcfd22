import { hash } from 'node:crypto';
import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import type { WatcherEvent } from '../../../shared/watcher.ts';
import { statementsOf } from '../../system/sqlite.ts';
import { LIMITS } from './limits.ts';

type State = WatcherEvent['state'];

export interface StoredEvent extends WatcherEvent {
  alias?: string;
  /** The start of its text, for notices. */
  excerpt: string;
  /** The message that carries it to its conductor. */
  messageId?: string;
}

const COLUMNS = 'id, watcher, at, state, conductor, message, facts';
const SETTLED = "state NOT IN ('waiting', 'queued')";

function eventOf({ facts, conductor, message, ...row }: Record<string, unknown>): StoredEvent {
  return {
    ...JSON.parse(String(facts)),
    ...row,
    conductor: conductor ?? undefined,
    messageId: message ?? undefined,
  };
}

export function eventView({ alias: _a, excerpt: _e, messageId: _m, ...event }: StoredEvent): WatcherEvent {
  return event;
}

/** Every event that has come in, and what became of it. */
export class EventStore {
  readonly #sql: (text: string) => StatementSync;

  constructor(database: DatabaseSync) {
    this.#sql = statementsOf(database);
    database.exec(`
      CREATE TABLE IF NOT EXISTS watcher_events (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, watcher TEXT NOT NULL, at INTEGER NOT NULL,
        state TEXT NOT NULL, conductor TEXT, message TEXT, facts TEXT NOT NULL, body TEXT);
      CREATE INDEX IF NOT EXISTS watcher_events_by_time ON watcher_events (watcher, at);
      CREATE INDEX IF NOT EXISTS watcher_events_by_state ON watcher_events (watcher, state);
      CREATE INDEX IF NOT EXISTS watcher_events_sent ON watcher_events (conductor) WHERE message NOTNULL;
      CREATE INDEX IF NOT EXISTS watcher_events_queued ON watcher_events (conductor) WHERE state = 'queued'`);
  }

  idOf(key: string): number | undefined {
    return this.#value('SELECT id FROM watcher_events WHERE key = ?', hash('sha256', key));
  }

  add(key: string, event: Omit<StoredEvent, 'id'>, body: string): StoredEvent {
    const { watcher, at, state, conductor = null, ...facts } = event;
    const { lastInsertRowid } = this.#sql(
      'INSERT INTO watcher_events (key, watcher, at, state, conductor, facts, body) VALUES (?, ?, ?, ?, ?, ?, ?)',
    ).run(hash('sha256', key), watcher, at, state, conductor, JSON.stringify(facts), body);
    return { ...event, id: Number(lastInsertRowid) };
  }

  update(event: StoredEvent, change: Partial<StoredEvent>): void {
    const {
      id,
      watcher: _w,
      at: _a,
      state,
      conductor = null,
      messageId = null,
      ...facts
    } = { ...event, ...change };
    this.#sql('UPDATE watcher_events SET state = ?, conductor = ?, message = ?, facts = ? WHERE id = ?').run(
      state,
      conductor,
      messageId,
      JSON.stringify(facts),
      id,
    );
  }

  get(id: number): StoredEvent | undefined {
    return this.#events('id = ?', id)[0];
  }

  /** Undefined once it is too old. */
  body(id: number): string | undefined {
    return this.#value('SELECT body FROM watcher_events WHERE id = ?', id);
  }

  latest(watcher: string, amount: number): StoredEvent[] {
    return this.#events('watcher = ? ORDER BY at DESC, id DESC LIMIT ?', watcher, amount);
  }

  /** Oldest first, as `queuedFor` is. */
  waiting(watcher: string, amount = -1): StoredEvent[] {
    return this.#events("watcher = ? AND state = 'waiting' ORDER BY id LIMIT ?", watcher, amount);
  }

  queuedFor(conductor: string, amount = -1): StoredEvent[] {
    return this.#events("state = 'queued' AND conductor = ? ORDER BY id LIMIT ?", conductor, amount);
  }

  /** Those whose message is in the conductor's mailbox. */
  sentTo(conductor: string): StoredEvent[] {
    return this.#events('message NOTNULL AND conductor = ? ORDER BY id', conductor);
  }

  conductorsWithQueue(): string[] {
    const rows = this.#sql("SELECT DISTINCT conductor FROM watcher_events WHERE state = 'queued'").all();
    return rows.map(({ conductor }) => String(conductor));
  }

  count(watcher: string, state: State): number {
    return (
      this.#value('SELECT count(*) FROM watcher_events WHERE watcher = ? AND state = ?', watcher, state) ?? 0
    );
  }

  countSince(watcher: string, at: number): number {
    return this.#value('SELECT count(*) FROM watcher_events WHERE watcher = ? AND at >= ?', watcher, at) ?? 0;
  }

  trim(watcher: string): void {
    const older = `watcher = ?1 AND ${SETTLED} AND at <
      (SELECT at FROM watcher_events WHERE watcher = ?1 ORDER BY at DESC LIMIT 1 OFFSET ?2)`;
    this.#sql(`DELETE FROM watcher_events WHERE ${older}`).run(watcher, LIMITS.kept);
    this.#sql(`UPDATE watcher_events SET body = NULL WHERE body NOTNULL AND ${older}`).run(
      watcher,
      LIMITS.keptBodies,
    );
  }

  forget(watcher: string): void {
    this.#sql('DELETE FROM watcher_events WHERE watcher = ?').run(watcher);
  }

  #value<Value>(text: string, ...values: SQLInputValue[]): Value | undefined {
    return (Object.values(this.#sql(text).get(...values) ?? {})[0] ?? undefined) as Value | undefined;
  }

  #events(where: string, ...values: SQLInputValue[]): StoredEvent[] {
    return this.#sql(`SELECT ${COLUMNS} FROM watcher_events WHERE ${where}`)
      .all(...values)
      .map(eventOf);
  }
}
