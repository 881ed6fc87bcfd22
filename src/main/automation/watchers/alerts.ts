import { hash } from 'node:crypto';
import type { Escalation } from '../../../shared/automation.ts';
import type { Escalations } from '../escalations.ts';
import type { Outage } from './connection.ts';
import type { Routes } from './routes.ts';

/** By then the retries have taken about five minutes, not counting a machine's sleep. */
const ATTEMPTS_BEFORE_TELLING = 15;
/** The engine that has just yielded may hold the port for a moment. */
const ATTEMPTS_AT_A_FAULT = 4;

type Kind = 'outage' | 'routes';

/** The inbox's items about watchers that do not work: one for as long as each fault lasts. */
export class Alerts {
  readonly #escalations: Escalations;

  constructor(escalations: Escalations) {
    this.#escalations = escalations;
  }

  reportOutage(name: string, { cause, attempts, since, needsUser, isLogin }: Outage): void {
    const isDue = isLogin || attempts >= (needsUser ? ATTEMPTS_AT_A_FAULT : ATTEMPTS_BEFORE_TELLING);
    if (!isDue || this.#open('outage', name).length > 0) return;
    this.#escalations.raise({
      id: `outage-${name}-${since.toString(36)}`,
      title: `${name}: the watcher is not receiving`,
      text: `${cause}.\n\nIt keeps trying, and this goes away once it works.`,
      origin: { kind: 'watcher', id: name },
    });
  }

  /** `held` is a watcher that has events waiting. */
  reportRoutes({ fault, stamp }: Routes, held: string | undefined): void {
    if (!fault) return this.close('routes');
    if (!held || this.#open('routes').length > 0) return;
    this.#escalations.raise({
      id: `routes-${hash('sha256', stamp).slice(0, 10)}`,
      title: 'Events wait until clients.json is mended',
      text: `${fault}\n\nNothing is lost: they are routed once you save it.`,
      origin: { kind: 'watcher', id: held },
    });
  }

  /** Without a name, those of every watcher. */
  close(kind: Kind, name?: string): void {
    for (const { id } of this.#open(kind, name)) this.#escalations.close(id);
  }

  #open(kind: Kind, name?: string): Escalation[] {
    return this.#escalations
      .list()
      .filter(
        ({ id, origin }) =>
          origin?.kind === 'watcher' && id.startsWith(kind) && origin.id === (name ?? origin.id),
      );
  }
}
