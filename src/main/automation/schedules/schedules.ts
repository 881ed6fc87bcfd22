import { randomUUID } from 'node:crypto';
import type { Automation, Escalation } from '../../../shared/automation.ts';
import { MusterError } from '../../../shared/errors.ts';
import { isOpen } from '../../../shared/message.ts';
import { messageIdFor } from '../../messaging/message-store.ts';
import { transaction } from '../../system/sqlite.ts';
import type { AutomationParts, Automations, Runner } from '../automations.ts';
import { Clockwork } from './clockwork.ts';
import { automationOf } from './describe.ts';
import { ALLOW, askConsent, refOf, REFUSE, RUN_AGAIN } from './questions.ts';
import { heldBy } from './runs.ts';
import { type Run, ScheduleStore, type StoredSchedule } from './store.ts';
import { timesAfter } from './times.ts';

/** A profile's schedules, as the user changes them. */
export class Schedules implements Runner {
  readonly store: ScheduleStore;
  readonly #automations: Automations;
  readonly #parts: AutomationParts;
  readonly #clockwork: Clockwork;

  constructor(automations: Automations) {
    this.#automations = automations;
    this.#parts = automations.parts;
    this.store = new ScheduleStore(this.#parts.database);
    this.#clockwork = new Clockwork(automations, this.store);
  }

  start(): void {
    this.#parts.messages.changed.add((message) => {
      const schedule = !isOpen(message) && this.store.all().find(({ messageId }) => messageId === message.id);
      if (schedule) this.#clockwork.look(schedule.id);
    });
    for (const { id } of this.store.all()) this.#clockwork.look(id);
  }

  list(): Automation[] {
    return this.store.all().map((schedule) => automationOf(this.#parts, schedule));
  }

  /** Adds it, or gives new settings to the one that has its id. */
  put(settings: Omit<StoredSchedule, 'launched' | 'skipped'>): Promise<StoredSchedule> {
    return this.#clockwork.turns.run(settings.id, () => {
      const before = this.store.get(settings.id);
      const taken = this.store.get(settings.name);
      if (taken && taken !== before)
        throw new MusterError('ALREADY_EXISTS', `There is already a schedule "${settings.name}".`);
      const { launched = [], lastRunAt, messageId } = before ?? {};
      const schedule = { ...settings, launched, lastRunAt, messageId, skipped: 0 };
      return this.#together(() => {
        this.#closeAndChange(
          schedule,
          {},
          before ? 'changed' : 'added',
          `${schedule.cron} (${schedule.timeZone})`,
        );
        if (schedule.state === 'proposed') askConsent(this.#automations, schedule);
        return schedule;
      });
    });
  }

  pause(id: string): Promise<void> {
    return this.#hold(id, 'paused');
  }

  stop(id: string): Promise<void> {
    return this.#hold(id, 'stopped');
  }

  /** Only the escalation, which shows all that it would do, can allow an agent's schedule. */
  resume(id: string): Promise<void> {
    return this.#clockwork.turns.run(id, async () => {
      const schedule = this.store.find(id);
      if (!schedule.needsConsent) return this.#activate(schedule, 'resumed');
      if (schedule.state !== 'proposed')
        this.#together(() =>
          askConsent(this.#automations, this.#clockwork.change(schedule, { state: 'proposed' })),
        );
      throw new MusterError('NEEDS_CONSENT', `An agent proposed "${schedule.name}". Allow it in the inbox.`);
    });
  }

  remove(id: string): Promise<void> {
    return this.#clockwork.turns.run(id, () => {
      this.#clockwork.withdraw(this.store.find(id));
      this.#together(() => {
        this.store.remove(id);
        this.#automations.forget(refOf({ id }));
      });
      this.#clockwork.look(id);
    });
  }

  runNow(id: string, requestId: string = randomUUID()): Promise<StoredSchedule> {
    return this.#clockwork.turns.run(id, async () => {
      const schedule = this.#clockwork.settle(this.store.find(id));
      const pending: Run = { requestId: `schedule/${id}/${requestId}`, dueAt: Date.now(), cause: 'user' };
      if (this.#parts.messages.get(messageIdFor(pending.requestId))) return schedule;
      const cause = schedule.needsConsent ? 'you have yet to allow it' : heldBy(this.#parts, schedule);
      if (cause) throw new MusterError('BUSY', `"${schedule.name}" did not run, as ${cause}.`);
      const after = await this.#clockwork.run(this.#clockwork.change(schedule, { pending }), pending);
      if (after.failure) throw new MusterError('DELIVERY_FAILED', after.failure);
      return after;
    });
  }

  async onReply({ origin }: Escalation, choice: string): Promise<void> {
    const id = origin?.id ?? '';
    if (choice === ALLOW)
      await this.#clockwork.turns.run(id, () => this.#activate(this.store.find(id), 'allowed'));
    else if (choice === RUN_AGAIN) await this.runNow(id);
    else await this.#hold(id, choice === REFUSE ? 'stopped' : 'paused');
  }

  async onDismiss({ origin, choices }: Escalation): Promise<void> {
    if (origin && choices?.includes(REFUSE)) await this.stop(origin.id);
  }

  close(): Promise<void> {
    return this.#clockwork.close();
  }

  /** From now on: what it missed meanwhile was not wanted. */
  async #activate(schedule: StoredSchedule, event: string): Promise<void> {
    if (schedule.state === 'active') return;
    const [nextAt] = await timesAfter(schedule, Date.now());
    if (!nextAt) throw new MusterError('INVALID_OPERATION', `"${schedule.name}" has no more times.`);
    this.#closeAndChange(
      schedule,
      { state: 'active', nextAt, needsConsent: false, failure: undefined, skipped: 0 },
      event,
    );
  }

  #hold(id: string, state: 'paused' | 'stopped'): Promise<void> {
    return this.#clockwork.turns.run(id, () => {
      const schedule = this.store.find(id);
      const isHeld = state === 'paused' ? schedule.state !== 'active' : schedule.state === 'done';
      if (isHeld || schedule.state === state) return;
      this.#clockwork.withdraw(schedule);
      this.#closeAndChange(
        schedule,
        { state, nextAt: undefined },
        schedule.state === 'proposed' ? 'refused' : state,
      );
    });
  }

  /** What it has asked no longer holds. */
  #closeAndChange(...change: Parameters<Clockwork['change']>): void {
    this.#together(() => {
      this.#automations.escalations.closeAllOf(refOf(change[0]));
      this.#clockwork.change(...change);
    });
  }

  #together<Result>(work: () => Result): Result {
    return transaction(this.#parts.database, work);
  }
}
