import type { Escalation } from '../../../shared/automation.ts';
import { MusterError } from '../../../shared/errors.ts';
import { statusLine } from '../../../shared/session.ts';
import type { Automations } from '../automations.ts';
import type { Conductors } from '../conductors/conductors.ts';
import { type GoalRecord, type GoalStore, nextId } from './store.ts';
import { consentRequest, evidence, headline, reportToOwner } from './texts.ts';
import { postNote, withdraw, workerOf } from './worker.ts';

export const ALLOW = 'Allow';

/** Tells the user and the owner where a goal stands. Call its methods inside a change of the store. */
export class Outcomes {
  readonly #automations: Automations;
  readonly #store: GoalStore;
  readonly #conductors: Conductors;

  constructor(automations: Automations, store: GoalStore, conductors: Conductors) {
    this.#conductors = conductors;
    this.#automations = automations;
    this.#store = store;
  }

  askConsent(goal: GoalRecord): void {
    this.#store.note(goal, 'consent_asked', goal.command);
    this.#raise(goal, {
      title: headline("Allow an agent's check", goal),
      text: consentRequest(goal),
      choices: [ALLOW, 'Refuse'],
    });
  }

  escalate(goal: GoalRecord, reason: string): void {
    Object.assign(goal, { status: 'escalated', escalatedAt: Date.now(), reason, sendBackAt: undefined });
    this.#store.note(goal, 'escalated', reason);
    this.#tellUser(goal, 'Goal needs you');
    this.#tellOwner(goal);
  }

  /** It is active from now, with a clean slate. */
  activate(goal: GoalRecord): void {
    this.#closeEscalation(goal);
    Object.assign(goal, {
      status: 'active',
      reason: undefined,
      endedAt: undefined,
      isWindingDown: false,
      quietSince: Date.now(),
      stuck: undefined,
      nudges: 0,
      emptyCycles: 0,
    } satisfies Partial<GoalRecord>);
  }

  end(
    goal: GoalRecord,
    status: 'done' | 'failed' | 'stopped_by_user',
    reason: string,
    tellsOwner = true,
  ): void {
    const isWindingDown = !!goal.worker && goal.status !== 'awaiting_consent';
    Object.assign(goal, { status, reason, endedAt: Date.now(), launchId: undefined, isWindingDown });
    if (status !== 'failed') goal.variables = undefined;
    withdraw(this.#automations.parts, goal);
    this.#closeEscalation(goal);
    this.#store.note(goal, 'finalize', `${status}: ${reason}`);
    if (status !== 'stopped_by_user') this.#tellUser(goal, status === 'done' ? 'Goal met' : 'Goal failed');
    if (tellsOwner) this.#tellOwner(goal);
  }

  #closeEscalation(goal: GoalRecord): void {
    if (goal.escalationId) this.#automations.escalations.close(goal.escalationId);
    goal.escalationId = undefined;
  }

  #raise(goal: GoalRecord, content: Omit<Escalation, 'id' | 'at'>): void {
    this.#closeEscalation(goal);
    goal.escalationId = nextId(goal);
    this.#automations.escalations.raise({
      ...content,
      id: goal.escalationId,
      origin: { kind: 'goal', id: goal.id },
    });
  }

  #tellUser(goal: GoalRecord, what: string): void {
    const { parts } = this.#automations;
    const { session } = workerOf(parts, goal);
    const view = session && parts.view(session.id);
    const words =
      view && (goal.status === 'done' ? view.preview : `${view.state}: ${statusLine(view) ?? 'no reply'}`);
    this.#raise(goal, {
      title: headline(what, goal),
      text: evidence(goal, goal.reason ?? '', words),
      sessionId: session?.id,
    });
  }

  #tellOwner(goal: GoalRecord): void {
    const { parts } = this.#automations;
    const { session } = workerOf(parts, goal);
    const parentId = session?.isSilent || goal.launch ? undefined : session?.parentId;
    for (const id of new Set([goal.owner?.id, parentId])) {
      const listener = id === session?.id ? undefined : parts.registry.session(id ?? '');
      if (!listener) continue;
      const letter = { id: nextId(goal), origin: `goal ${goal.id}`, text: reportToOwner(goal) };
      try {
        if (listener.conductor) this.#conductors.tell(listener.conductor.name, letter);
        else postNote(parts, listener, letter.id, `[Muster ${letter.origin}] ${letter.text}`);
      } catch (error) {
        if (!(error instanceof MusterError) || error.code !== 'LIMIT_REACHED') throw error;
        this.#store.note(goal, 'report_failed', error.message);
      }
    }
  }
}
