import { randomUUID } from 'node:crypto';
import { wasSubmitted } from '../../../shared/message.ts';
import { Paced } from '../../../shared/paced.ts';
import type { Automations } from '../automations.ts';
import type { Conductors } from '../conductors/conductors.ts';
import type { EventStore, StoredEvent } from './event-store.ts';
import { LIMITS } from './limits.ts';
import { noticeOf } from './notice.ts';

const GATHER_MS = 10;
const RETRY_MS = 30_000;

/**
 * Hands events to conductors. Each has one such message waiting at most, and the events that come meanwhile share the
 * next, so a burst costs it few turns and never buries the user's own messages.
 */
export class Forwarder {
  readonly #automations: Automations;
  readonly #events: EventStore;
  readonly #conductors: Conductors;
  readonly #needsReview: () => void;
  readonly #passes = new Paced(async () => this.#pass(), GATHER_MS);
  #hasQueue = false;
  #retry: NodeJS.Timeout | undefined;

  constructor(automations: Automations, events: EventStore, conductors: Conductors, needsReview: () => void) {
    this.#automations = automations;
    this.#events = events;
    this.#conductors = conductors;
    this.#needsReview = needsReview;
    const { messages, registry } = automations.parts;
    const wakeIfQueued = (): void => void (this.#hasQueue && this.wake());
    let known = this.conductors().join();
    messages.changed.add(wakeIfQueued);
    registry.changed.add(() => {
      wakeIfQueued();
      const before = known;
      known = this.conductors().join();
      if (known !== before) needsReview();
    });
  }

  conductors(): string[] {
    return this.#automations.parts.registry.data.sessions.flatMap(({ conductor }) => conductor?.name ?? []);
  }

  require(name: string): string {
    return this.#conductors.get(name).name;
  }

  wake(): void {
    this.#passes.request();
  }

  close(): void {
    this.#passes.cancel();
    clearTimeout(this.#retry);
  }

  #pass(): void {
    const { messages, log } = this.#automations.parts;
    const names = this.#events.conductorsWithQueue();
    this.#hasQueue = names.length > 0;
    for (const name of names) {
      try {
        messages.together(() => this.#settleSent(name) && this.#sendNext(name));
      } catch (err) {
        log.error({ err }, 'could not hand events to a conductor');
        clearTimeout(this.#retry);
        this.#retry = setTimeout(() => this.wake(), RETRY_MS).unref();
      }
    }
  }

  /** Records what became of the last message. False while it still waits. */
  #settleSent(name: string): boolean {
    const { parts, escalations, timeline } = this.#automations;
    const sent = this.#events.sentTo(name);
    const [first] = sent;
    if (!first?.messageId) return true;
    const message = parts.messages.get(first.messageId);
    if (message?.state === 'queued' || message?.state === 'submitting') return false;
    const state =
      !message || wasSubmitted(message)
        ? 'delivered'
        : message.state === 'cancelled'
          ? 'dismissed'
          : 'failed';
    for (const event of sent) this.#events.update(event, { state, messageId: undefined });
    const numbers = (events: StoredEvent[]): string => events.map(({ id }) => id).join(' ');
    const which = (events: StoredEvent[]): string =>
      `Event${events.length > 1 ? 's' : ''} ${numbers(events)}`;
    for (const [id, own] of Map.groupBy(sent, ({ watcher }) => watcher))
      timeline.add({ kind: 'watcher', id }, state, `${which(own)}, for ${name}`);
    const isTold = escalations.list().some(({ id }) => id.startsWith(`undelivered-${name}-`));
    if (state === 'failed' && !isTold) {
      escalations.raise({
        id: `undelivered-${name}-${first.messageId}`,
        title: `${first.watcher}: events may not have reached ${name}`,
        text: `${which(sent)}: ${message?.error?.message}\n\nTo send them again: \`muster watcher forward ${name} ${numbers(sent)}\`. The watcher's timeline lists any that fail after these.`,
        origin: { kind: 'watcher', id: first.watcher },
      });
    }
    return true;
  }

  #sendNext(name: string): void {
    const conductor = this.#conductors.find(name);
    if (!conductor) {
      for (const event of this.#events.queuedFor(name))
        this.#events.update(event, { state: 'waiting', conductor: undefined });
      return this.#needsReview();
    }
    const batch = this.#events.queuedFor(name, LIMITS.eventsPerMessage);
    if (batch.length === 0 || conductor.isPaused || conductor.session.state === 'stopped') return;
    const origin = `watcher ${[...new Set(batch.map(({ watcher }) => watcher))].join(', ')}`;
    const messageId = this.#conductors.tell(name, { id: randomUUID(), origin, text: noticeOf(batch) });
    for (const event of batch) this.#events.update(event, { messageId });
  }
}
