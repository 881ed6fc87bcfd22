import { findTool } from '../agents/tools.ts';
import { lastKeptRows } from '../sessions/kept-output.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Monitor } from '../sessions/monitor.ts';
import type { Services } from '../sessions/services.ts';
import { lastLines } from './last-lines.ts';

/** Time for the screens that were asked for together to come in. */
const GATHER_MS = 25;
/** Between two answers, unless a card has no lines yet. */
const PACE_MS = 900;
/** A viewer must ask again within this time of its last call. It is told so by an empty answer halfway. */
const LEASE_MS = 60_000;

type Changes = Record<string, string[]>;

interface Card {
  /** A running program, what was kept of one that ended, or nothing before a start. */
  source: Monitor | 'kept' | undefined;
  stop?(): void;
  /** Made only when they are sent, as most screens are overtaken by the next. */
  unsent?(): string[];
  sent?: string;
}

/** The sessions that one viewer has in sight, and what it has yet to be told of their last lines. */
export class Glance {
  readonly #parts: Services & { lifecycle: Lifecycle };
  readonly #cards = new Map<string, Card>();
  readonly #stops: (() => void)[];
  readonly #lease = setTimeout(() => this.#close(), LEASE_MS).unref();
  readonly #reminder = setTimeout(() => this.#answer({}), LEASE_MS / 2).unref();
  #waiting: ((changes: Changes) => void) | undefined;
  #sending: { timer: NodeJS.Timeout; at: number } | undefined;
  #sentAt = -Infinity;

  constructor(parts: Services & { lifecycle: Lifecycle }, onClose: () => void) {
    this.#parts = parts;
    const reattach = (id: string): void => void (this.#cards.has(id) && this.#attach(id));
    const close = (): void => this.#close();
    parts.closing.addEventListener('abort', close);
    this.#stops = [
      parts.statuses.changed.add(reattach),
      parts.lifecycle.followed.add(({ sessionId }) => reattach(sessionId)),
      () => parts.closing.removeEventListener('abort', close),
      onClose,
    ];
  }

  follow(sessionIds: string[]): Promise<Changes> {
    this.#answer({});
    const { promise, resolve } = Promise.withResolvers<Changes>();
    this.#waiting = resolve;
    this.#lease.refresh();
    this.#reminder.refresh();
    const wanted = new Set(sessionIds.filter((id) => this.#parts.registry.session(id)));
    for (const id of this.#cards.keys()) if (!wanted.has(id)) this.#drop(id);
    for (const id of wanted) this.#attach(id);
    if (sessionIds.length === 0) this.#close();
    else this.#sendSoon();
    return promise;
  }

  #attach(id: string): void {
    const { lifecycle, statuses, registry, config, log } = this.#parts;
    const monitor = lifecycle.monitor(id);
    const kept = statuses.get(id)?.phase === 'ended' ? 'kept' : undefined;
    const source = monitor?.pid === undefined ? kept : monitor;
    const before = this.#cards.get(id);
    if (before && before.source === source) return;
    before?.stop?.();
    const card: Card = { source, sent: before?.sent };
    this.#cards.set(id, card);
    const show = (lines: () => string[]): void => {
      card.unsent = lines;
      this.#sendSoon();
    };
    if (typeof source === 'object') {
      card.stop = source.host.observe(source.launch.terminalId, {
        isGlance: true,
        onScreen: ({ lines, columns }) => show(() => lastLines(lines, source.adapter, columns)),
      });
    } else if (source === 'kept') {
      const adapter = findTool(config.current, registry.session(id)?.tool ?? '');
      lastKeptRows(this.#parts, id).then(
        (rows) => show(() => lastLines(rows, adapter)),
        (err) => log.warn({ err, session: id }, 'could not read the kept output'),
      );
    } else show(() => []);
  }

  #drop(id: string): void {
    this.#cards.get(id)?.stop?.();
    this.#cards.delete(id);
  }

  #sendSoon(): void {
    const changed = [...this.#cards.values()].filter(({ unsent }) => unsent);
    if (!this.#waiting || changed.length === 0) return;
    const now = performance.now();
    const hasBlankCard = changed.some(({ sent }) => sent === undefined);
    const at = Math.max(now + GATHER_MS, hasBlankCard ? 0 : this.#sentAt + PACE_MS);
    if (this.#sending && this.#sending.at <= at) return;
    clearTimeout(this.#sending?.timer);
    this.#sending = { at, timer: setTimeout(() => this.#send(), at - now) };
  }

  #send(): void {
    this.#sending = undefined;
    if (!this.#waiting) return;
    this.#sentAt = performance.now();
    const changes: Changes = {};
    for (const [id, card] of this.#cards) {
      const lines = card.unsent?.();
      card.unsent = undefined;
      // A spinner or a draft changes the screen, and not the card.
      if (!lines || lines.join('\n') === card.sent) continue;
      card.sent = lines.join('\n');
      changes[id] = lines;
    }
    if (Object.keys(changes).length > 0) this.#answer(changes);
  }

  #answer(changes: Changes): void {
    this.#waiting?.(changes);
    this.#waiting = undefined;
  }

  #close(): void {
    this.#answer({});
    for (const timer of [this.#lease, this.#reminder, this.#sending?.timer]) clearTimeout(timer);
    for (const id of this.#cards.keys()) this.#drop(id);
    for (const stop of this.#stops) stop();
  }
}
