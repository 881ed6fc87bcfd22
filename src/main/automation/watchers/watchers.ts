import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Automation, Escalation } from '../../../shared/automation.ts';
import type { WatcherSource } from '../../../shared/contract/watchers.ts';
import { MusterError } from '../../../shared/errors.ts';
import { Paced } from '../../../shared/paced.ts';
import type { Watcher } from '../../../shared/watcher.ts';
import { Alarm } from '../../inbox/alarm.ts';
import { Serial } from '../../system/serial.ts';
import type { Automations, Runner } from '../automations.ts';
import type { Conductors } from '../conductors/conductors.ts';
import { addressOf, streamOf } from './address.ts';
import { Alerts } from './alerts.ts';
import { Connection, type Outage } from './connection.ts';
import { EventStore, type StoredEvent } from './event-store.ts';
import { Forwarder } from './forwarder.ts';
import { Intake } from './intake.ts';
import { Router } from './router.ts';
import { Routes } from './routes.ts';
import { secretFor } from './secret.ts';
import { automationOf } from './view.ts';
import { watcherFolder, type WatcherRecord, WatcherStore } from './watcher-store.ts';

const MINUTE_MS = 60_000;
const REVIEW_DELAY_MS = 50;

/** A profile's watchers, from their sources to the conductors. */
export class Watchers implements Runner {
  readonly store: WatcherStore;
  readonly events: EventStore;
  readonly routes: Routes;
  readonly router: Router;
  readonly #automations: Automations;
  readonly #alerts: Alerts;
  readonly #forwarder: Forwarder;
  readonly #connections = new Map<string, Connection>();
  readonly #intakes = new Map<string, Intake>();
  readonly #turns = new Serial();
  readonly #reviews = new Paced(async () => this.#guarded(() => this.review()), REVIEW_DELAY_MS);
  readonly #quietEnd = new Alarm(() => this.#reviews.request());
  #reviewedRoutes = '';

  constructor(automations: Automations, conductors: Conductors) {
    const { database, paths } = automations.parts;
    this.#automations = automations;
    this.#alerts = new Alerts(automations.escalations);
    this.store = new WatcherStore(database, paths);
    this.events = new EventStore(database);
    this.routes = new Routes(join(watcherFolder(paths), 'clients.json'), () => this.#reviews.request());
    this.#forwarder = new Forwarder(automations, this.events, conductors, () => this.#reviews.request());
    this.router = new Router(automations, this.events, this.routes, this.#forwarder);
    automations.runners.set('watcher', this);
  }

  start(): void {
    for (const { name, state } of this.store.list()) if (state === 'running') this.#connect(name);
    this.review();
  }

  list(): Automation[] {
    return this.store.list().map(({ name, state }) => automationOf(this.view(name), state === 'stopped'));
  }

  view(given: string): Watcher {
    const record = this.store.get(given);
    const { id, name, source, createdAt, updatedAt } = record;
    const isRunning = record.state === 'running';
    const lastEventAt = this.events.latest(name, 1)[0]?.at;
    const outage = this.#connections.get(name)?.outage;
    const problem = isRunning
      ? outage
        ? `${outage.cause}.`
        : this.#warning(record, lastEventAt)
      : undefined;
    const isDown = outage && (outage.needsUser || outage.attempts >= 3);
    return {
      id,
      name,
      type: source.type,
      isRunning,
      health: !isRunning ? 'stopped' : isDown ? 'error' : problem ? 'warning' : 'healthy',
      problem,
      address: addressOf(source),
      secretFile: this.store.hasSecret(name) ? this.store.secretFile(name) : undefined,
      eventsPerHour: this.events.countSince(name, Date.now() - 60 * MINUTE_MS),
      lastEventAt,
      errorCount: outage?.attempts ?? 0,
      refused: this.#intakes.get(name)?.refused ?? 0,
      waiting: this.events.count(name, 'waiting'),
      queued: this.events.count(name, 'queued'),
      createdAt,
      updatedAt,
    };
  }

  /** It is stopped at first. */
  create(name: string, source: WatcherSource, secret: string | undefined, id: string = randomUUID()): void {
    const taken = this.store.like(name);
    if (taken?.id === id) return;
    if (taken)
      throw new MusterError(
        'ALREADY_EXISTS',
        `The watcher "${taken.name}" exists. Remove it, or choose another name.`,
      );
    const now = Date.now();
    this.store.put(
      { id, name, source, state: 'paused', createdAt: now, updatedAt: now },
      secretFor(source, secret),
    );
    this.#note(name, 'created');
    this.review();
  }

  resume(given: string): Promise<void> {
    return this.#inTurn(given, async (name) => {
      const known = this.#connections.get(name);
      if (known && !known.outage) return;
      await known?.close();
      // One that is running stays so, however this attempt goes.
      await (known ? this.#connect(name).tried : this.#connectOrRefuse(name));
      this.store.update(name, { state: 'running', updatedAt: Date.now() });
      this.#note(name, 'started', addressOf(this.store.get(name).source));
      if (!this.#connections.get(name)?.outage) this.#alerts.close('outage', name);
    });
  }

  pause(name: string): Promise<void> {
    return this.#halt(name, 'paused');
  }

  stop(name: string): Promise<void> {
    return this.#halt(name, 'stopped');
  }

  /** Changes its settings or its secret. If a running watcher cannot start with them, it keeps the old ones. */
  change(given: string, source: WatcherSource, secret: string | undefined): Promise<void> {
    return this.#inTurn(given, async (name) => {
      const [before, oldSecret] = [this.store.get(name), this.store.secret(name)];
      const isMoved = 'server' in source && streamOf(source) !== streamOf(before.source);
      if (
        isMoved &&
        oldSecret &&
        !secret &&
        'server' in before.source &&
        source.server !== before.source.server
      )
        throw new MusterError('INVALID_INPUT', 'Give the secret again for another server.');
      const newSecret = secretFor(source, secret ?? oldSecret);
      await this.#disconnect(name);
      const cursor = isMoved ? undefined : this.store.get(name).cursor;
      this.store.put({ ...before, source, cursor, updatedAt: Date.now() }, newSecret);
      try {
        if (before.state === 'running') await this.#connectOrRefuse(name);
      } catch (error) {
        this.store.put(before, oldSecret);
        this.#connect(name);
        throw error;
      }
      this.#note(name, 'changed', addressOf(this.store.get(name).source));
    });
  }

  remove(given: string, force: boolean): Promise<void> {
    return this.#inTurn(given, async (name) => {
      const { waiting, queued } = this.view(name);
      if (waiting + queued > 0 && !force)
        throw new MusterError(
          'WORK_AT_RISK',
          `"${name}" has events that nobody has had yet (${waiting + queued}). --force removes them too.`,
        );
      await this.#disconnect(name);
      this.router.forget(name);
      this.#automations.forget({ kind: 'watcher', id: name });
      this.store.remove(name);
      this.review();
    });
  }

  intake(name: string): Intake {
    const { store, events, router } = this;
    const intake =
      this.#intakes.get(name) ??
      new Intake(name, {
        automations: this.#automations,
        store,
        events,
        router,
        stored: (event) => this.#guarded(() => this.#passOn(event)),
      });
    this.#intakes.set(name, intake);
    return intake;
  }

  /** Brings the waiting events, the inbox and the conductors' queues up to date. */
  review(): void {
    const names = this.store.list().map(({ name }) => name);
    if (names.length > 0) {
      this.routes.watch();
      const again = Math.min(...names.map((name) => this.router.review(name)));
      this.#quietEnd.set(again < Infinity ? again : undefined);
      this.#alerts.reportRoutes(
        this.routes,
        names.find((name) => this.events.count(name, 'waiting') > 0),
      );
      this.#reviewedRoutes = this.routes.stamp;
      this.#forwarder.wake();
    }
    this.#automations.changed.emit();
  }

  onReply(escalation: Escalation, text: string): void {
    this.router.takeReply(escalation, text);
    this.#reviews.request();
  }

  onDismiss(escalation: Escalation): void {
    this.router.takeDismissal(escalation);
    this.#reviews.request();
  }

  async close(): Promise<void> {
    this.#reviews.cancel();
    this.#forwarder.close();
    this.routes.close();
    this.#quietEnd.set(undefined);
    await Promise.all([...this.#connections.values()].map((connection) => connection.close()));
  }

  #passOn({ state }: StoredEvent): void {
    if (state === 'waiting') this.#reviews.request();
    // Under a new route, a sender's earlier events go first.
    else if (this.routes.stamp !== this.#reviewedRoutes) this.review();
    else this.#forwarder.wake();
  }

  #inTurn(given: string, job: (name: string) => Promise<void>): Promise<void> {
    return this.#turns.run(given.toLowerCase(), () => job(this.store.get(given).name));
  }

  #halt(given: string, state: 'paused' | 'stopped'): Promise<void> {
    return this.#inTurn(given, async (name) => {
      if (this.store.get(name).state === state) return;
      this.store.update(name, { state, updatedAt: Date.now() });
      await this.#disconnect(name);
      this.#note(name, state);
    });
  }

  async #connectOrRefuse(name: string): Promise<void> {
    const connection = this.#connect(name);
    await connection.tried;
    const { outage } = connection;
    if (!outage?.needsUser) return;
    await this.#disconnect(name);
    throw new MusterError('INVALID_OPERATION', `${outage.cause}.`);
  }

  #connect(name: string): Connection {
    const connection = new Connection({
      open: (signal) => ({ source: this.store.get(name).source, link: this.intake(name).link(signal) }),
      changed: (outage) => this.#guarded(() => this.#onOutage(name, outage)),
    });
    this.#connections.set(name, connection);
    return connection;
  }

  async #disconnect(name: string): Promise<void> {
    await this.#connections.get(name)?.close();
    this.#connections.delete(name);
    this.#intakes.delete(name);
    this.#alerts.close('outage', name);
  }

  #warning({ name }: WatcherRecord, lastEventAt = 0): string | undefined {
    const minutes = this.#automations.parts.config.current.watcher.max_silence_minutes;
    const since = Math.max(lastEventAt, this.#connections.get(name)?.startedAt ?? 0);
    const isSilent = minutes > 0 && Date.now() - since > minutes * MINUTE_MS;
    const silence = isSilent ? `No event has come for over ${minutes} min.` : undefined;
    return this.routes.fault ?? this.#intakes.get(name)?.refusal ?? silence;
  }

  #onOutage(name: string, outage: Outage | undefined): void {
    this.#automations.changed.emit();
    if (!outage) this.#note(name, 'reconnected');
    else if (outage.attempts === 1) this.#note(name, 'disconnected', outage.cause);
    if (!outage) this.#alerts.close('outage', name);
    else if (this.store.get(name).state === 'running') this.#alerts.reportOutage(name, outage);
  }

  #note(id: string, event: string, detail?: string): void {
    this.#automations.timeline.add({ kind: 'watcher', id }, event, detail);
  }

  /** For work that no request waits for. */
  #guarded(work: () => void): void {
    try {
      work();
    } catch (err) {
      this.#automations.parts.log.error({ err }, 'could not look after the watchers');
    }
  }
}
