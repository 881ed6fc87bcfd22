import { availableParallelism } from 'node:os';
import { setTimeout as delay } from 'node:timers/promises';
import { groupLabel, isWithinGroup } from '../../shared/group.ts';
import { shell } from '../agents/shell/shell.ts';
import { ancestorsOf } from '../registry/family.ts';
import type { SessionRecord } from '../registry/records.ts';
import { ageOf } from '../system/clock.ts';
import { Listeners } from '../system/listeners.ts';
import type { LaunchPlan } from './launch-plan.ts';
import type { Lifecycle, StartOptions } from './lifecycle.ts';
import type { Services } from './services.ts';

/** An agent takes a core for seconds while it boots. */
const MAX_BOOTING = Math.max(4, availableParallelism());
/** One that takes longer than this is stuck, or was not recognised, and holds up nobody. */
const BOOT_MS = 10_000;
const RETRY_MS = 2000;

/** Holds starts back while a group is at its cap, or while many agents are booting. */
export class StartQueue {
  /** A queued session is now held back by something else. */
  readonly changed = new Listeners<[sessionId: string]>();
  readonly #services: Services;
  readonly #lifecycle: Lifecycle;
  /** Let through, but not yet shown as starting. */
  readonly #admitted = new Set<string>();
  #reasons = new Map<string, string>();
  #timer: NodeJS.Timeout | undefined;

  constructor(services: Services, lifecycle: Lifecycle) {
    this.#services = services;
    this.#lifecycle = lifecycle;
  }

  /** Call once the sessions' true states are known. */
  start(): void {
    const { statuses, registry, messages } = this.#services;
    for (const source of [statuses.changed, registry.changed, messages.changed])
      source.add(() => this.#lookSoon(0));
    this.#lookSoon(0);
  }

  /** Starts a session now, or queues it. Call inside `exclusively`. A restart is paced, but keeps its place under a cap. */
  async request(
    session: SessionRecord,
    options: StartOptions,
    plan: LaunchPlan,
    isCapped: boolean,
  ): Promise<void> {
    const queued = { at: Date.now(), isCapped, requestId: options.requestId };
    const reason = this.#obstacle({ ...session, queued });
    if (!reason) return this.#admit(session.id, () => this.#lifecycle.start(session, options, plan));
    this.#reasons.set(session.id, reason);
    this.#lifecycle.remember(session.id, options.callerEnv);
    this.#services.registry.changeSession(session.id, { ...options.changes, queued, archivedAt: undefined });
  }

  reason({ id, queued }: SessionRecord): string | undefined {
    return queued && this.#reasons.get(id);
  }

  async #admit(sessionId: string, start: () => Promise<void>): Promise<void> {
    this.#admitted.add(sessionId);
    try {
      await start();
    } finally {
      this.#admitted.delete(sessionId);
      this.#lookSoon(0);
    }
  }

  #lookSoon(ms: number): void {
    if (ms > 0 && this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (!this.#services.closing.aborted) this.#services.registry.apart(() => this.#startNext());
    }, ms).unref();
  }

  #startNext(): void {
    const lifecycle = this.#lifecycle;
    const waiting = this.#services.registry.data.sessions
      .filter(({ id, queued }) => queued && !this.#admitted.has(id))
      .sort((a, b) => (a.queued?.at ?? 0) - (b.queued?.at ?? 0));
    const before = this.#reasons;
    this.#reasons = new Map();
    for (const next of waiting) {
      const { id } = next;
      const reason = this.#obstacle(next);
      if (reason) {
        this.#reasons.set(id, reason);
        if (reason !== before.get(id)) this.changed.emit(id);
        continue;
      }
      let isPutOff = false;
      const start = async (session: SessionRecord): Promise<void> => {
        if (!session.queued || session.launch) return;
        // With a full disk it is still queued, and is not tried again at once.
        isPutOff = !(await lifecycle.startUnattended(session, { requestId: session.queued.requestId }));
      };
      this.#admit(id, async () => {
        await lifecycle.exclusively(id, start);
        if (isPutOff) await delay(RETRY_MS, undefined, { ref: false });
      }).catch(() => {});
    }
    if (waiting.length > 0) this.#lookSoon(BOOT_MS / 4);
  }

  /** Why it cannot start now. */
  #obstacle(session: SessionRecord): string | undefined {
    const { registry, statuses, messages } = this.#services;
    if (session.tool === shell.name) return undefined;
    const others = registry.data.sessions.filter(
      ({ id, tool, launch }) =>
        (launch ?? this.#admitted.has(id)) && tool !== shell.name && id !== session.id,
    );
    const isBooting = ({ id }: SessionRecord): boolean => {
      const status = statuses.get(id);
      return this.#admitted.has(id) || (status?.phase === 'starting' && ageOf(status.since) < BOOT_MS);
    };
    if (others.filter(isBooting).length >= MAX_BOOTING) return 'Waits for other agents to boot';
    if (!session.queued?.isCapped) return undefined;

    // A parent that waits for its child must not be what keeps the child from starting.
    const ancestors = new Set(ancestorsOf(registry, session));
    const isAtWork = ({ id }: SessionRecord): boolean =>
      this.#admitted.has(id) || statuses.get(id)?.phase !== 'idle' || messages.openFor(id).length > 0;
    const full = registry.data.groups.find(
      ({ path, maxConcurrent }) =>
        !!maxConcurrent &&
        isWithinGroup(session.group, path) &&
        others.filter((other) => isWithinGroup(other.group, path) && !ancestors.has(other) && isAtWork(other))
          .length >= maxConcurrent,
    );
    return full && `Waits for a place in ${groupLabel(full.path)} (max ${full.maxConcurrent})`;
  }
}
