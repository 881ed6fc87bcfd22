import type { Escalation } from '../../../shared/automation.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { Route } from '../../../shared/watcher.ts';
import { transaction } from '../../system/sqlite.ts';
import type { Automations } from '../automations.ts';
import type { EventStore, StoredEvent } from './event-store.ts';
import type { Forwarder } from './forwarder.ts';
import { LIMITS } from './limits.ts';
import type { Routes } from './routes.ts';
import { Triage } from './triage.ts';
import { conductorIn, othersWording, waitingWording } from './wording.ts';

type Sender = Pick<StoredEvent, 'sender' | 'alias' | 'doubt'>;

export const queuedBy = ({ conductor, group, name }: Route): Partial<StoredEvent> => ({
  state: 'queued',
  conductor,
  group: group || undefined,
  client: name || undefined,
});

/** Decides which events go to a conductor, and looks after those that wait for the user. */
export class Router {
  readonly #automations: Automations;
  readonly #events: EventStore;
  readonly #routes: Routes;
  readonly #forwarder: Forwarder;
  readonly #triage: Triage;

  constructor(automations: Automations, events: EventStore, routes: Routes, forwarder: Forwarder) {
    this.#automations = automations;
    this.#events = events;
    this.#routes = routes;
    this.#forwarder = forwarder;
    this.#triage = new Triage(automations.parts.database, automations.escalations);
  }

  decide(event: Sender, conductors = this.#forwarder.conductors()): { route?: Route; heldBecause?: string } {
    const route = this.#routes.match(event);
    if (event.doubt) return { route, heldBecause: `${event.doubt}, so its sender may be forged` };
    if (!route?.conductor)
      return {
        route,
        heldBecause: this.#routes.fault ? 'clients.json cannot be read' : 'its sender has no route',
      };
    if (conductors.includes(route.conductor)) return { route };
    return { route, heldBecause: `its route names the conductor "${route.conductor}", which does not exist` };
  }

  /** Sends on the waiting events that have a route by now, and shows the rest. Returns when to look again. */
  review(watcher: string): number {
    const conductors = this.#forwarder.conductors();
    const waiting: StoredEvent[] = [];
    transaction(this.#automations.parts.database, () => {
      for (const event of this.#events.waiting(watcher)) {
        const { route, heldBecause } = this.decide(event, conductors);
        if (route && !heldBecause) this.#events.update(event, queuedBy(route));
        else waiting.push(event);
      }
      const overflow = waiting.splice(0, Math.max(0, waiting.length - LIMITS.waiting));
      this.#settle(overflow, { state: 'expired' }, `since more than ${LIMITS.waiting} were waiting`);
    });
    // The file's fault has an item of its own, and most of these senders are probably listed.
    if (this.#routes.fault) return Infinity;
    return this.#triage.show(watcher, waiting, (event) =>
      event
        ? waitingWording(event, this.decide(event).heldBecause ?? '', conductors)
        : othersWording(watcher),
    );
  }

  /** As the user says, whatever the routes do. Without a conductor they are dismissed. */
  settle(events: StoredEvent[], conductor?: string): void {
    if (conductor === undefined) return this.#settle(events, { state: 'dismissed' }, 'by the user');
    this.#settle(
      events,
      { state: 'queued', conductor: this.#forwarder.require(conductor) },
      `for ${conductor}, by the user`,
    );
  }

  addRoute(
    sender: string,
    { conductor, group, name }: { conductor: string; group?: string; name?: string },
  ): void {
    const known = this.#routes.list().find((route) => route.sender === sender);
    const entry = { group: group ?? known?.group ?? '', name: name ?? known?.name ?? '' };
    this.#routes.edit([[sender, { conductor: this.#forwarder.require(conductor), ...entry }]]);
  }

  takeReply(escalation: Escalation, reply: string): void {
    const event = this.#events.get(this.#triage.eventOf(escalation) ?? 0);
    if (!event)
      throw new MusterError('INVALID_OPERATION', 'This item takes no reply. Dismiss it when you are done.');
    const conductor = conductorIn(reply);
    if (event.doubt) return this.settle(event.state === 'waiting' ? [event] : [], conductor);
    // An exact route that leads nowhere would otherwise go on winning.
    const known = this.#routes.match(event)?.sender;
    this.addRoute(known && !known.startsWith('*@') ? known : event.sender, { conductor });
  }

  takeDismissal(escalation: Escalation): void {
    transaction(this.#automations.parts.database, () =>
      this.settle(this.#triage.dismiss(escalation, this.#events.waiting(escalation.origin?.id ?? ''))),
    );
  }

  forget(watcher: string): void {
    this.#triage.forget(watcher);
    this.#events.forget(watcher);
  }

  #settle(events: StoredEvent[], change: Pick<StoredEvent, 'state' | 'conductor'>, why: string): void {
    transaction(this.#automations.parts.database, () => {
      for (const event of events) this.#events.update(event, change);
      for (const [id, own] of Map.groupBy(events, ({ watcher }) => watcher)) {
        const which = own.length > 1 ? `${own.length} events` : `Event ${own[0]?.id}`;
        this.#automations.timeline.add({ kind: 'watcher', id }, change.state, `${which}, ${why}`);
      }
    });
  }
}
