import { setTimeout as pause } from 'node:timers/promises';
import type { WatcherType } from '../../../shared/watcher.ts';
import { transaction } from '../../system/sqlite.ts';
import type { Automations } from '../automations.ts';
import type { EventStore, StoredEvent } from './event-store.ts';
import { LIMITS } from './limits.ts';
import { visibleLine } from './notice.ts';
import { Rate } from './rate.ts';
import { queuedBy, type Router } from './router.ts';
import { type Arrival, type Link, Overloaded } from './sources/source.ts';
import type { WatcherStore } from './watcher-store.ts';

const FULL_RETRY_MS = 30_000;
const TRIM_EVERY = 100;
const REFUSAL_NOTED_EVERY_MS = 60_000;

export interface IntakeParts {
  automations: Automations;
  store: WatcherStore;
  events: EventStore;
  router: Router;
  stored(event: StoredEvent): void;
}

/** An arrival with its text cut to size. A sender's name is only cleaned where that cannot make it another's. */
export function eventFrom(watcher: string, type: WatcherType, arrival: Arrival): Omit<StoredEvent, 'id'> {
  const { alias, doubt, isUnverified, isNote, url } = arrival;
  const sender = visibleLine(arrival.sender, 320);
  const isOdd = sender !== arrival.sender || sender.startsWith('*@');
  return {
    watcher,
    type,
    at: Date.now(),
    sender: sender || 'unknown',
    alias,
    subject: visibleLine(arrival.subject, 200) || visibleLine(arrival.body, 200),
    excerpt: visibleLine(arrival.body, LIMITS.noticeCharacters),
    url: url && /^https?:\/\/[!-~]{1,300}$/.test(url) ? url : undefined,
    doubt: doubt ?? (isOdd ? "its sender's name has hidden or special characters" : undefined),
    isUnverified,
    state: isNote ? 'noted' : 'waiting',
  };
}

function keptPart(body: string): string {
  const limit = LIMITS.bodyCharacters;
  return (
    body.length > limit ? `${body.slice(0, limit)}\n[cut at ${limit} of ${body.length} characters]` : body
  )
    .toWellFormed()
    .replaceAll('\0', '');
}

/** Takes in one watcher's events. */
export class Intake {
  refused = 0;
  /** The cause of the latest refusal, until an event gets through. */
  refusal: string | undefined;
  readonly #name: string;
  readonly #parts: IntakeParts;
  readonly #rate = new Rate(LIMITS.eventsPerMinute);
  readonly #noted = new Map<string, number>();
  #sinceTrim = TRIM_EVERY;

  constructor(name: string, parts: IntakeParts) {
    this.#name = name;
    this.#parts = parts;
  }

  link(signal: AbortSignal): Link {
    const { store } = this.#parts;
    const name = this.#name;
    return {
      name,
      signal,
      secret: store.secret(name),
      cursor: store.get(name).cursor,
      ready(port) {
        const { source } = store.get(name);
        if (port && 'port' in source && !source.port) store.update(name, { source: { ...source, port } });
      },
      advance: (cursor) => store.update(name, { cursor }),
      store: (arrival, cursor) => this.store(arrival, cursor),
      storeWhenFree: (arrival, cursor) => this.#storeWhenFree(arrival, cursor, signal),
      refused: (reason) => this.#refuse(reason),
    };
  }

  store(arrival: Arrival, cursor?: string): { id: number; isRepeat: boolean } {
    const { automations, store, events, router, stored } = this.#parts;
    const name = this.#name;
    const advance = (): unknown => cursor !== undefined && store.update(name, { cursor });
    const known = events.idOf(arrival.key);
    if (known !== undefined) {
      advance();
      return { id: known, isRepeat: true };
    }
    const waitMs = this.#rate.take();
    if (waitMs > 0)
      throw new Overloaded(`A watcher takes ${LIMITS.eventsPerMinute} events a minute.`, waitMs);

    const fresh = eventFrom(name, store.get(name).source.type, arrival);
    const { route, heldBecause } = arrival.isNote ? {} : router.decide(fresh);
    const routing = route && !heldBecause ? queuedBy(route) : undefined;
    if (routing && events.count(name, 'queued') >= LIMITS.queued)
      throw new Overloaded(`${LIMITS.queued} events already wait for their conductors.`, FULL_RETRY_MS);

    const event = transaction(automations.parts.database, () => {
      const added = events.add(arrival.key, { ...fresh, ...routing }, keptPart(arrival.body));
      if (++this.#sinceTrim > TRIM_EVERY) this.#trim();
      return added;
    });
    // After the event, so that a cursor is never ahead of what is stored.
    advance();
    // Agents can read a timeline, so it holds no word of a sender who is not listed.
    const about = heldBecause ? `waits, as ${heldBecause}` : `from ${event.sender}: ${event.subject}`;
    automations.timeline.add(
      { kind: 'watcher', id: name },
      heldBecause ? 'held' : 'received',
      `Event ${event.id} ${about}`,
    );
    this.refusal = undefined;
    stored(event);
    return { id: event.id, isRepeat: false };
  }

  #trim(): void {
    this.#parts.events.trim(this.#name);
    this.#sinceTrim = 0;
  }

  async #storeWhenFree(arrival: Arrival, cursor: string, signal: AbortSignal): Promise<void> {
    for (;;) {
      signal.throwIfAborted();
      try {
        return void this.store(arrival, cursor);
      } catch (error) {
        if (!(error instanceof Overloaded)) throw error;
        this.refusal = `${error.message} The rest stay on the server until there is room.`;
        await pause(error.retryInMs, undefined, { signal });
      }
    }
  }

  #refuse(reason: string): void {
    this.refused++;
    // Browsers and uptime checks knock on any address.
    if (!/^40[45]/.test(reason)) this.refusal = `It refused a request with ${reason}`;
    if (Date.now() - (this.#noted.get(reason) ?? 0) < REFUSAL_NOTED_EVERY_MS) return;
    this.#noted.set(reason, Date.now());
    const { timeline, parts } = this.#parts.automations;
    try {
      timeline.add({ kind: 'watcher', id: this.#name }, 'refused', reason);
    } catch (err) {
      parts.log.error({ err }, 'could not note a refused request');
    }
  }
}
