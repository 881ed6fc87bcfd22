import { type InboxItem, inboxOf, isRequest, isSetAside } from '../../../shared/inbox.ts';
import type { LoggedEvent } from '../../../shared/session.ts';
import type { Mirror } from './mirror.ts';
import type { HostStore } from './store.ts';

/**
 * Which of a host's inbox items the user has been told of. Notices follow from the items, whose ids are never reused, and
 * not from events, so one from while the link was down is told once however often the link comes back.
 */
export class Notices {
  readonly #host: string;
  readonly #mirror: Mirror;
  readonly #store: HostStore;
  /** The last item told of, by session or escalation. */
  readonly #told: Map<string, string>;

  constructor(host: string, mirror: Mirror, store: HostStore) {
    this.#host = host;
    this.#mirror = mirror;
    this.#store = store;
    this.#told = store.read(host, 'told');
  }

  isNew(item: InboxItem): boolean {
    return this.#told.get(subjectOf(item)) !== item.id;
  }

  note(item: InboxItem): void {
    if (!this.isNew(item)) return;
    this.#store.put(this.#host, 'told', subjectOf(item), item.id);
    this.#told.set(subjectOf(item), item.id);
  }

  /** Follows the mirror, and returns whether there is something to tell. What is snoozed is told again when it wakes. */
  review(): boolean {
    const items = this.#items();
    const snoozed = new Set(items.filter((item) => item.snoozedUntil !== undefined).map(subjectOf));
    for (const subject of this.#told.keys()) {
      const isThere = this.#mirror.session(subject) ?? items.some(({ id }) => id === subject);
      if (isThere && !snoozed.has(subject)) continue;
      this.#store.drop(this.#host, 'told', subject);
      this.#told.delete(subject);
    }
    for (const item of items) if (item.isMuted) this.note(item);
    return this.#untold().length > 0;
  }

  take(): LoggedEvent[] {
    return this.#untold().map((item) => {
      this.note(item);
      const { id, kind, at, sessionId = '', summary: text } = item;
      const event = {
        sequence: 0,
        at,
        text,
        sessionId: item.sessionId,
        title: `${item.title} on ${this.#host}`,
      };
      if (kind === 'escalation') return { ...event, kind: 'escalated', escalationId: id };
      if (kind === 'finished')
        return { ...event, kind, completion: this.#mirror.session(sessionId)?.completion };
      return { ...event, kind: isRequest(item) ? 'blocked' : 'failed' };
    });
  }

  #items(): InboxItem[] {
    return inboxOf({ sessions: this.#mirror.sessions(), escalations: this.#mirror.escalations });
  }

  #untold(): InboxItem[] {
    return this.#mirror.isCurrent
      ? this.#items().filter((item) => !isSetAside(item) && this.isNew(item))
      : [];
  }
}

function subjectOf({ id, kind, sessionId = id }: InboxItem): string {
  return kind === 'escalation' ? id : sessionId;
}
