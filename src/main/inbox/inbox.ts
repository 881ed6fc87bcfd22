import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { AdvisedError, MusterError } from '../../shared/errors.ts';
import { isWithinGroup } from '../../shared/group.ts';
import { byUrgency, type InboxItem } from '../../shared/inbox.ts';
import type { Session, SessionEvent } from '../../shared/session.ts';
import { findSession } from '../registry/find-session.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Services } from '../sessions/services.ts';
import { Listeners } from '../system/listeners.ts';
import { Alarm } from './alarm.ts';
import { Drafts } from './drafts.ts';
import { itemOf, sessionOfItem } from './item.ts';
import type { Quiet } from './quiet.ts';

type Parts = Pick<Services, 'registry' | 'statuses' | 'closing' | 'log'>;

/** What needs the user, and what they have set aside. A snooze is of one item, so whatever happens next wakes it. */
export class Inbox {
  /** A session's item was snoozed or woken, or its group muted or unmuted. */
  readonly changed = new Listeners<[sessionId: string]>();
  /** What was held back is due again. */
  readonly reminded = new Listeners();
  readonly drafts: Drafts;
  readonly #parts: Parts;
  readonly #quiet: Quiet;
  readonly #sql: Record<'snooze' | 'wake', StatementSync>;
  /** Until when, by item. */
  readonly #snoozes = new Map<string, number>();
  readonly #alarm = new Alarm(() => this.#wakeDue());
  #mutedGroups: string[] = [];

  constructor(parts: Parts, database: DatabaseSync, quiet: Quiet) {
    this.#parts = parts;
    this.#quiet = quiet;
    this.drafts = new Drafts(database);
    database.exec('CREATE TABLE IF NOT EXISTS snoozes (item_id TEXT PRIMARY KEY, until INTEGER NOT NULL)');
    this.#sql = {
      snooze: database.prepare('INSERT OR REPLACE INTO snoozes VALUES (?, ?)'),
      wake: database.prepare('DELETE FROM snoozes WHERE item_id = ?'),
    };
    for (const row of database.prepare('SELECT item_id, until FROM snoozes').all())
      this.#snoozes.set(String(row.item_id), Number(row.until));
    this.#noteMutedGroups();
    this.#wakeDue();
    parts.registry.changed.add(() => this.#noteMutedGroups());
    const leave = quiet.changed.add(() => quiet.current || this.reminded.emit());
    parts.closing.addEventListener('abort', () => {
      leave();
      this.#alarm.set(undefined);
    });
  }

  /** A session's part in the inbox. */
  of(session: SessionRecord): Pick<Session, 'item' | 'muted'> {
    const isGroupMuted = this.#mutedGroups.some((path) => isWithinGroup(session.group, path));
    const muted = session.isMuted ? 'session' : isGroupMuted ? 'group' : undefined;
    const item = itemOf(session, this.#parts.statuses.get(session.id));
    return {
      muted,
      item: item && { ...item, snoozedUntil: this.#snoozes.get(item.id), isMuted: muted && true },
    };
  }

  list(): InboxItem[] {
    return this.#parts.registry.data.sessions
      .flatMap((session) => this.of(session).item ?? [])
      .sort(byUrgency);
  }

  /** The item with this id, or the one that the session of this name has now. */
  find(name: string): { item: InboxItem; session: SessionRecord } {
    const { registry } = this.#parts;
    const owner = registry.session(sessionOfItem(name) ?? '');
    const session = owner ?? findSession(registry, name);
    const { item } = this.of(session);
    if (item && (!owner || item.id === name)) return { item, session };
    if (owner)
      throw new MusterError(
        'QUESTION_CHANGED',
        `"${session.title}" has moved on from that. Nothing was done.`,
      );
    throw new AdvisedError('NOT_FOUND', `"${session.title}" has nothing in the inbox.`, {
      command: 'See "muster inbox --all".',
    });
  }

  snooze({ id, sessionId }: InboxItem, until: number | undefined): void {
    if (until === undefined) {
      this.#sql.wake.run(id);
      this.#snoozes.delete(id);
    } else {
      this.#sql.snooze.run(id, until);
      this.#snoozes.set(id, until);
    }
    this.#setAlarm();
    if (sessionId) this.changed.emit(sessionId);
  }

  /** The events to notify of. Under do not disturb they wait, and those of what is set aside are dropped. */
  takeUnannounced(): SessionEvent[] {
    if (this.#quiet.current) return [];
    return this.#parts.statuses.takeUnannounced().filter(({ sessionId }) => {
      const session = this.#parts.registry.session(sessionId);
      const { item, muted } = session ? this.of(session) : {};
      return !muted && item?.snoozedUntil === undefined;
    });
  }

  #setAlarm(): void {
    this.#alarm.set(this.#snoozes.size > 0 ? Math.min(...this.#snoozes.values()) : undefined);
  }

  #wakeDue(): void {
    const { registry, statuses, log } = this.#parts;
    for (const [id, until] of this.#snoozes) {
      if (until > Date.now()) continue;
      this.#snoozes.delete(id);
      const session = registry.session(sessionOfItem(id) ?? '');
      try {
        if (session && this.of(session).item?.id === id) statuses.events.announceAgain(session.id);
        this.#sql.wake.run(id);
      } catch (err) {
        log.error({ err }, 'could not store the end of a snooze');
      }
      if (session) this.changed.emit(session.id);
      this.reminded.emit();
    }
    this.#setAlarm();
  }

  #noteMutedGroups(): void {
    const { groups, sessions } = this.#parts.registry.data;
    const muted = groups.flatMap(({ path, isMuted }) => (isMuted ? path : []));
    if (muted.join('\n') === this.#mutedGroups.join('\n')) return;
    this.#mutedGroups = muted;
    for (const { id } of sessions) this.changed.emit(id);
  }
}
