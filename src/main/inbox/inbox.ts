import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { Escalation } from '../../shared/automation.ts';
import { AdvisedError, MusterError } from '../../shared/errors.ts';
import { isWithinGroup } from '../../shared/group.ts';
import { type InboxItem, inboxOf } from '../../shared/inbox.ts';
import type { LoggedEvent, Session } from '../../shared/session.ts';
import type { Escalations } from '../automation/escalations.ts';
import { findSession } from '../registry/find-session.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Services } from '../sessions/services.ts';
import { Listeners } from '../system/listeners.ts';
import { Alarm } from './alarm.ts';
import { Drafts } from './drafts.ts';
import { itemOf, itemOfEscalation, sessionOfItem } from './item.ts';
import type { Quiet } from './quiet.ts';

type Parts = Pick<Services, 'registry' | 'statuses' | 'closing' | 'log'> & { escalations: Escalations };

/** What needs the user, and what they have set aside. A snooze is of one item, so whatever happens next wakes it. */
export class Inbox {
  /** A session's item was snoozed or woken, or its group muted or unmuted. */
  readonly changed = new Listeners<[sessionId: string]>();
  /** `escalationItems` has another answer. */
  readonly escalationsChanged = new Listeners();
  /** What was held back is due again, or an escalation is new. */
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
    parts.escalations.raised.add((escalation) => {
      const { id, at, title, summary, sessionId } = itemOfEscalation(escalation);
      const text = escalation.isPrivate ? '' : summary;
      parts.statuses.events.add({ kind: 'escalated', escalationId: id, sessionId, at, title, text }, false);
      this.escalationsChanged.emit();
      // Once the transaction is over.
      queueMicrotask(() => this.reminded.emit());
    });
    parts.escalations.closed.add(() => this.escalationsChanged.emit());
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

  /** No mute holds for these: one is raised to be seen, often about a session that is otherwise kept quiet. */
  escalationItems(): InboxItem[] {
    return this.#parts.escalations.list().map((escalation) => this.#itemOf(escalation));
  }

  list(): InboxItem[] {
    const sessions = this.#parts.registry.data.sessions.map((session) => this.of(session));
    return inboxOf({ sessions, escalations: this.escalationItems() });
  }

  /** As `find`, and escalations too. */
  findItem(name: string): InboxItem {
    const { escalations } = this.#parts;
    return escalations.wasRaised(name) ? this.#itemOf(escalations.find(name)) : this.find(name).item;
  }

  /** The item with this id, or the one that the session of this name has now. */
  find(name: string): { item: InboxItem; session: SessionRecord } {
    const { registry, escalations } = this.#parts;
    if (escalations.get(name))
      throw new MusterError('INVALID_OPERATION', 'That is an escalation. Reply to it, or dismiss it.');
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

  snooze({ id, kind, sessionId }: InboxItem, until: number | undefined): void {
    if (until === undefined) {
      this.#sql.wake.run(id);
      this.#snoozes.delete(id);
    } else {
      this.#sql.snooze.run(id, until);
      this.#snoozes.set(id, until);
    }
    this.#setAlarm();
    if (kind === 'escalation') this.escalationsChanged.emit();
    else if (sessionId) this.changed.emit(sessionId);
  }

  /** The events to notify of. Under do not disturb they wait, and those of what is set aside are dropped. */
  takeUnannounced(): LoggedEvent[] {
    if (this.#quiet.current) return [];
    const { statuses, escalations, registry } = this.#parts;
    const events = statuses.events.takeUnannounced();
    const escalated = events.filter(
      ({ escalationId: id = '' }) => escalations.get(id) && !this.#snoozes.has(id),
    );
    const others = statuses.stillTrue(events).filter(({ sessionId = '' }) => {
      const session = registry.session(sessionId);
      const { item, muted } = session ? this.of(session) : {};
      return !muted && item?.snoozedUntil === undefined;
    });
    return [...escalated, ...others];
  }

  #itemOf(escalation: Escalation): InboxItem {
    return { ...itemOfEscalation(escalation), snoozedUntil: this.#snoozes.get(escalation.id) };
  }

  #setAlarm(): void {
    this.#alarm.set(this.#snoozes.size > 0 ? Math.min(...this.#snoozes.values()) : undefined);
  }

  #wakeDue(): void {
    const { registry, statuses, escalations, log } = this.#parts;
    for (const [id, until] of this.#snoozes) {
      if (until > Date.now()) continue;
      this.#snoozes.delete(id);
      const session = registry.session(sessionOfItem(id) ?? '');
      try {
        if (session && this.of(session).item?.id === id) statuses.events.announceAgain(session.id);
        if (escalations.get(id)) statuses.events.announceAgain(id);
        this.#sql.wake.run(id);
      } catch (err) {
        log.error({ err }, 'could not store the end of a snooze');
      }
      if (session) this.changed.emit(session.id);
      else this.escalationsChanged.emit();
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
