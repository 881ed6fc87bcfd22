import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { LoggedEvent, SessionEvent, SignalSource } from '../../shared/session.ts';
import type { Registry } from '../registry/registry.ts';
import { Backlog } from '../system/backlog.ts';
import { Listeners } from '../system/listeners.ts';
import type { Log } from '../system/log.ts';
import { transaction } from '../system/sqlite.ts';
import { EventLog } from './event-log.ts';
import { reduce } from './reducer.ts';
import {
  type Announcement,
  type Fact,
  hasUnseenFailure,
  initialStatus,
  type Observation,
  type Status,
  type Supervision,
} from './status.ts';

interface Stored {
  status: Status;
  /** The spool file applied last. If the engine died before deleting it, it is not applied again. */
  spoolFile?: string;
}

const isUnread = (status: Status | undefined): boolean =>
  !!status && (status.isUnseen || hasUnseenFailure(status));

export const now = (source: SignalSource, ...facts: Fact[]): Observation[] =>
  facts.map((fact) => ({ fact, source, at: Date.now() }));

/** Each session's status. A change and the events that it causes are stored together, so none is lost or doubled. */
export class Statuses {
  readonly changed = new Listeners<[sessionId: string, observations: Observation[]]>();
  /** Fires inside the transaction, for what must be stored with the change or not at all. */
  readonly recording = new Listeners<
    [sessionId: string, observations: Observation[], status: Status, events: SessionEvent[]]
  >();
  readonly announced = new Listeners<[SessionEvent]>();
  /** A turn has ended or paused for the user, also where a goal keeps that from being announced. */
  readonly rested = new Listeners<[sessionId: string]>();
  readonly events: EventLog;
  /** With a full disk the state on screen is still right, and what follows from it is stored later. */
  readonly backlog: Backlog;
  supervisionOf: (sessionId: string) => Supervision | undefined = () => undefined;
  readonly #database: DatabaseSync;
  readonly #registry: Registry;
  /** Stored, and still to be announced. */
  readonly #news: SessionEvent[] = [];
  readonly #sql: Record<'save' | 'saveReply' | 'reply' | 'forget', StatementSync>;
  readonly #stored = new Map<string, Stored>();
  /** Those that the user has attached to, in terminals of their own. */
  readonly #attached = new Set<{ sessionId: string }>();
  #watchedId: string | null = null;

  constructor(database: DatabaseSync, registry: Registry, log: Log) {
    this.#database = database;
    this.#registry = registry;
    this.backlog = new Backlog(database, (err) => log.error({ err }, 'could not store a status'));
    this.backlog.changed.add((err) =>
      err ? log.error({ err }, 'statuses wait to be stored') : queueMicrotask(() => this.#announce()),
    );
    this.events = new EventLog(database);
    database.exec(`
      CREATE TABLE IF NOT EXISTS statuses (session_id TEXT PRIMARY KEY, stored TEXT NOT NULL);
      CREATE TABLE IF NOT EXISTS replies (
        session_id TEXT PRIMARY KEY REFERENCES statuses ON DELETE CASCADE, conversation_id TEXT, at INTEGER NOT NULL, text TEXT NOT NULL)`);
    this.#sql = {
      save: database.prepare('INSERT INTO statuses VALUES (?1, ?2) ON CONFLICT DO UPDATE SET stored = ?2'),
      saveReply: database.prepare('INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?)'),
      reply: database.prepare('SELECT text, at FROM replies WHERE session_id = ? AND conversation_id IS ?'),
      forget: database.prepare('DELETE FROM statuses WHERE session_id = ?'),
    };
    for (const row of database.prepare('SELECT session_id, stored FROM statuses').all()) {
      const id = String(row.session_id);
      if (registry.session(id)) this.#stored.set(id, JSON.parse(String(row.stored)));
      else this.forget(id);
    }
  }

  get(sessionId: string): Status | undefined {
    return this.#stored.get(sessionId)?.status;
  }

  /** The reply of the current conversation's last finished turn, if Muster saw it. */
  lastReply(sessionId: string): { text: string; at: number } | undefined {
    return this.#sql.reply.get(sessionId, this.#conversationId(sessionId)) as
      { text: string; at: number } | undefined;
  }

  hasApplied(sessionId: string, spoolFile: string): boolean {
    return this.#stored.get(sessionId)?.spoolFile === spoolFile;
  }

  apply(
    sessionId: string,
    observations: Observation[],
    spoolFile = this.#stored.get(sessionId)?.spoolFile,
  ): void {
    const session = this.#registry.session(sessionId);
    if (!session || observations.length === 0) return;
    const isWatched =
      sessionId === this.#watchedId || [...this.#attached].some((one) => one.sessionId === sessionId);
    let status = this.get(sessionId) ?? initialStatus(session.createdAt);
    const { settledAt } = status;
    const told: (Announcement & { at: number })[] = [];
    for (const observation of observations) {
      const next = reduce(status, observation, this.supervisionOf(sessionId));
      status = next.status;
      told.push(...next.announcements.map((announcement) => ({ ...announcement, at: observation.at })));
    }
    if (isWatched && isUnread(status) && !status.isMarkedUnread)
      status = reduce(status, { fact: { kind: 'seen' }, source: 'user', at: Date.now() }).status;
    this.#stored.set(sessionId, { status, spoolFile });

    const conversationId = this.#conversationId(sessionId);
    this.#store(() => {
      this.#sql.save.run(sessionId, JSON.stringify({ status, spoolFile }));
      for (const { fact, at } of observations) {
        if (fact.kind !== 'ended' || fact.outcome?.kind !== 'reply') continue;
        this.#sql.saveReply.run(sessionId, conversationId, at, fact.outcome.text);
      }
      const added = told.map((event) =>
        this.events.add({ ...event, sessionId, title: session.title }, isWatched),
      );
      this.recording.emit(sessionId, observations, status, added);
      return added;
    });
    this.changed.emit(sessionId, observations);
    this.#announce();
    if (told.length > 0 || status.settledAt !== settledAt) this.rested.emit(sessionId);
  }

  /** Resolves to whether the session's status came to pass the test in time. */
  async until(
    sessionId: string,
    test: (status: Status | undefined) => boolean,
    timeoutMs: number,
  ): Promise<boolean> {
    const passes = (): boolean => test(this.get(sessionId));
    return passes() || this.changed.until((changedId) => changedId === sessionId && passes(), timeoutMs);
  }

  watch(sessionId: string | null): void {
    this.#watchedId = sessionId;
    if (sessionId) this.see(sessionId);
  }

  /** Counts a session as watched, whatever the window shows, until the result is called. */
  watchToo(sessionId: string): () => void {
    const attached = { sessionId };
    this.#attached.add(attached);
    this.see(sessionId);
    return () => void this.#attached.delete(attached);
  }

  /** The user has taken note of what the session said. */
  see(sessionId: string): void {
    this.#store(() => void this.events.dismiss(sessionId));
    if (isUnread(this.get(sessionId))) this.apply(sessionId, now('user', { kind: 'seen' }));
  }

  markUnread(sessionId: string): void {
    this.apply(sessionId, now('user', { kind: 'marked-unread' }));
  }

  /** Of the sessions' events, each DONE, and each other one that still describes its session. */
  stillTrue(all: LoggedEvent[]): LoggedEvent[] {
    const events = all.filter(
      ({ sessionId = '', escalationId }) => !escalationId && this.#stored.has(sessionId),
    );
    const latest = new Map(events.map((event) => [event.sessionId, event]));
    return events.filter(
      (event) =>
        event.completion ||
        (latest.get(event.sessionId) === event && this.get(event.sessionId ?? '')?.state === event.kind),
    );
  }

  forget(sessionId: string): void {
    this.#stored.delete(sessionId);
    this.#store(() => void this.#sql.forget.run(sessionId));
  }

  #conversationId(sessionId: string): string | null {
    return this.#registry.session(sessionId)?.conversation?.id ?? null;
  }

  #store(work: () => SessionEvent[] | undefined): void {
    this.backlog.add(() => this.#news.push(...(transaction(this.#database, work) ?? [])));
  }

  #announce(): void {
    for (const event of this.#news.splice(0)) this.announced.emit(event);
  }
}
