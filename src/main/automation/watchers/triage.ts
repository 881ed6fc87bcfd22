import type { DatabaseSync, StatementSync } from 'node:sqlite';
import type { Escalation } from '../../../shared/automation.ts';
import { transaction } from '../../system/sqlite.ts';
import type { Escalations } from '../escalations.ts';
import type { StoredEvent } from './event-store.ts';
import { LIMITS } from './limits.ts';
import { foldCase } from './routes.ts';

const HOUR_MS = 60 * 60_000;
/** The topic of the one item that all further senders share. */
const OTHERS = 'others';

export type Wording = Pick<Escalation, 'title' | 'text' | 'choices' | 'isPrivate'>;

interface Item {
  watcher: string;
  topic: string;
  escalation: string;
  /** The event that it shows. */
  event: number;
  /** Set once it is dismissed. Until then its topic raises no other. */
  quietUntil: number | null;
}

/** Mail that may be forged is kept apart from that sender's other mail. */
const topicOf = ({ sender, doubt }: StoredEvent): string =>
  `${doubt ? 'claims' : 'from'} ${foldCase(sender)}`;

/** Keeps the inbox in step with the events that wait: one item a sender, and only a few for each watcher. */
export class Triage {
  readonly #database: DatabaseSync;
  readonly #escalations: Escalations;
  readonly #sql: Record<'of' | 'byId' | 'add' | 'quiet' | 'drop', StatementSync>;

  constructor(database: DatabaseSync, escalations: Escalations) {
    this.#database = database;
    this.#escalations = escalations;
    database.exec(`CREATE TABLE IF NOT EXISTS watcher_items (
      escalation TEXT PRIMARY KEY, watcher TEXT NOT NULL, topic TEXT NOT NULL, event INTEGER NOT NULL, quietUntil INTEGER)`);
    this.#sql = {
      of: database.prepare('SELECT * FROM watcher_items WHERE watcher = ?'),
      byId: database.prepare('SELECT * FROM watcher_items WHERE escalation = ?'),
      add: database.prepare('INSERT INTO watcher_items VALUES (?, ?, ?, ?, NULL)'),
      quiet: database.prepare('UPDATE watcher_items SET quietUntil = ? WHERE escalation = ?'),
      drop: database.prepare('DELETE FROM watcher_items WHERE escalation = ?'),
    };
  }

  /** `word` gets an item's first event, or nothing for the shared item. Returns when a quiet time next ends. */
  show(watcher: string, waiting: StoredEvent[], word: (event?: StoredEvent) => Wording): number {
    const byTopic = Map.groupBy(waiting, topicOf);
    const items = this.#prune(watcher, byTopic);
    let room = LIMITS.inboxItems - [...items.values()].filter(({ quietUntil }) => !quietUntil).length;
    for (const [topic, [first]] of byTopic) {
      if (!first || items.has(topic) || items.has(OTHERS)) continue;
      const isOwn = room-- > 0;
      this.#raise(watcher, isOwn ? topic : OTHERS, first, word(isOwn ? first : undefined));
      if (!isOwn) break;
    }
    return Math.min(...[...items.values()].map(({ quietUntil }) => quietUntil ?? Infinity));
  }

  /** The id of the event that an item shows. */
  eventOf({ id }: Escalation): number | undefined {
    const item = this.#item(id);
    return item?.topic === OTHERS ? undefined : item?.event;
  }

  /** Returns the events that the item stood for. */
  dismiss({ id }: Escalation, waiting: StoredEvent[]): StoredEvent[] {
    const item = this.#item(id);
    if (!item) return [];
    const isShared = item.topic === OTHERS;
    this.#sql.quiet.run(Date.now() + (isShared ? HOUR_MS : 24 * HOUR_MS), id);
    const shown = new Set(this.#items(item.watcher).map(({ topic }) => topic));
    return waiting.filter((event) => (isShared ? !shown.has(topicOf(event)) : topicOf(event) === item.topic));
  }

  forget(watcher: string): void {
    for (const item of this.#items(watcher)) this.#drop(item);
  }

  /** Closes the items that have nothing left to show, and returns the rest by topic. */
  #prune(watcher: string, byTopic: Map<string, StoredEvent[]>): Map<string, Item> {
    const items = new Map(this.#items(watcher).map((item) => [item.topic, item]));
    const hasOthers = [...byTopic.keys()].some((topic) => !items.has(topic));
    for (const item of items.values()) {
      const isDue =
        item.topic === OTHERS ? hasOthers : byTopic.get(item.topic)?.some(({ id }) => id === item.event);
      if (item.quietUntil ? item.quietUntil > Date.now() : isDue && this.#escalations.get(item.escalation))
        continue;
      this.#drop(item);
      items.delete(item.topic);
    }
    return items;
  }

  #raise(watcher: string, topic: string, event: StoredEvent, wording: Wording): void {
    const id = `event-${event.id}-${Date.now().toString(36)}`;
    transaction(this.#database, () => {
      this.#sql.add.run(id, watcher, topic, event.id);
      this.#escalations.raise({ id, ...wording, origin: { kind: 'watcher', id: watcher } });
    });
  }

  #drop({ escalation }: Item): void {
    this.#escalations.close(escalation);
    this.#sql.drop.run(escalation);
  }

  #item(id: string): Item | undefined {
    return this.#sql.byId.get(id) as unknown as Item | undefined;
  }

  #items(watcher: string): Item[] {
    return this.#sql.of.all(watcher) as unknown as Item[];
  }
}
