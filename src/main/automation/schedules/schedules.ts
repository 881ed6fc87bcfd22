import { randomUUID } from 'node:crypto';
import type { Automation, Escalation } from '../../../shared/automation.ts';
import { messageOf, MusterError } from '../../../shared/errors.ts';
import { isOpen } from '../../../shared/message.ts';
import { type ScheduledLaunch, timeIn } from '../../../shared/schedule.ts';
import { Alarm } from '../../inbox/alarm.ts';
import { messageIdFor } from '../../messaging/message-store.ts';
import { fenced } from '../../sharing/markdown.ts';
import { Serial } from '../../system/serial.ts';
import { transaction } from '../../system/sqlite.ts';
import type { AutomationParts, Automations, Runner } from '../automations.ts';
import { automationOf, factsOf } from './describe.ts';
import { beginRun, heldBy, tidy } from './runs.ts';
import { type Run, ScheduleStore, type StoredSchedule } from './store.ts';
import { timesAfter } from './times.ts';

/** A run that begins later than this after its time counts as a catch-up. */
const LATE_MS = 60_000;
/** When a schedule cannot even be written, as on a full disk. */
const RETRY_MS = 60_000;
const [ALLOW, REFUSE, RUN_AGAIN, PAUSE] = ['Allow', 'Refuse', 'Run it again', 'Pause it'];

/** Prompts and launches at set times. */
export class Schedules implements Runner {
  readonly store: ScheduleStore;
  readonly #automations: Automations;
  readonly #parts: AutomationParts;
  /** A run and the user's changes take turns. */
  readonly #turns = new Serial();
  readonly #alarms = new Map<string, Alarm>();

  constructor(automations: Automations) {
    this.#automations = automations;
    this.#parts = automations.parts;
    this.store = new ScheduleStore(this.#parts.database);
  }

  start(): void {
    this.#parts.messages.changed.add((message) => {
      const schedule = !isOpen(message) && this.store.all().find(({ messageId }) => messageId === message.id);
      if (schedule) this.#look(schedule.id);
    });
    for (const { id } of this.store.all()) this.#look(id);
  }

  list(): Automation[] {
    return this.store.all().map((schedule) => automationOf(this.#parts, schedule));
  }

  /** Adds it, or gives new settings to the one that has its id. */
  put(settings: Omit<StoredSchedule, 'launched' | 'skipped'>): Promise<StoredSchedule> {
    return this.#turns.run(settings.id, () => {
      const before = this.store.get(settings.id);
      const taken = this.store.get(settings.name);
      if (taken && taken !== before)
        throw new MusterError('ALREADY_EXISTS', `There is already a schedule "${settings.name}".`);
      const { launched = [], lastRunAt, messageId } = before ?? {};
      const schedule = { ...settings, launched, lastRunAt, messageId, skipped: 0 };
      return this.#together(() => {
        this.#closeEscalations(schedule.id);
        this.#change(schedule, {}, before ? 'changed' : 'added', `${schedule.cron} (${schedule.timeZone})`);
        if (schedule.state === 'proposed') this.#askConsent(schedule);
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
    return this.#turns.run(id, async () => {
      const schedule = this.store.find(id);
      if (!schedule.needsConsent) return this.#activate(schedule, 'resumed');
      if (schedule.state !== 'proposed')
        this.#together(() => this.#askConsent(this.#change(schedule, { state: 'proposed' })));
      throw new MusterError('NEEDS_CONSENT', `An agent proposed "${schedule.name}". Allow it in the inbox.`);
    });
  }

  remove(id: string): Promise<void> {
    return this.#turns.run(id, () => {
      this.#withdraw(this.store.find(id));
      this.#together(() => {
        this.#closeEscalations(id);
        this.#automations.timeline.forget({ kind: 'schedule', id });
        this.store.remove(id);
      });
      this.#alarms.get(id)?.set(undefined);
      this.#alarms.delete(id);
      this.#automations.changed.emit();
    });
  }

  runNow(id: string, requestId: string = randomUUID()): Promise<StoredSchedule> {
    return this.#turns.run(id, async () => {
      const schedule = this.#settle(this.store.find(id));
      const pending: Run = { requestId: `schedule/${id}/${requestId}`, dueAt: Date.now(), cause: 'user' };
      if (this.#parts.messages.get(messageIdFor(pending.requestId))) return schedule;
      const cause = schedule.needsConsent ? 'you have yet to allow it' : heldBy(this.#parts, schedule);
      if (cause) throw new MusterError('BUSY', `"${schedule.name}" did not run, as ${cause}.`);
      const after = await this.#run(this.#change(schedule, { pending }), pending);
      if (after.failure) throw new MusterError('DELIVERY_FAILED', after.failure);
      return after;
    });
  }

  async onReply({ origin }: Escalation, choice: string): Promise<void> {
    const id = origin?.id ?? '';
    if (choice === ALLOW) await this.#turns.run(id, () => this.#activate(this.store.find(id), 'allowed'));
    else if (choice === RUN_AGAIN) await this.runNow(id);
    else await this.#hold(id, choice === REFUSE ? 'stopped' : 'paused');
  }

  async onDismiss({ origin, choices }: Escalation): Promise<void> {
    if (origin && choices?.includes(REFUSE)) await this.stop(origin.id);
  }

  async close(): Promise<void> {
    for (const alarm of this.#alarms.values()) alarm.set(undefined);
    await this.#turns.drained();
  }

  /** From now on: what it missed meanwhile was not wanted. */
  async #activate(schedule: StoredSchedule, event: string): Promise<void> {
    if (schedule.state === 'active') return;
    const [nextAt] = await timesAfter(schedule, Date.now());
    if (!nextAt) throw new MusterError('INVALID_OPERATION', `"${schedule.name}" has no more times.`);
    this.#closeEscalations(schedule.id);
    this.#change(
      schedule,
      { state: 'active', nextAt, needsConsent: false, failure: undefined, skipped: 0 },
      event,
    );
  }

  #hold(id: string, state: 'paused' | 'stopped'): Promise<void> {
    return this.#turns.run(id, () => {
      const schedule = this.store.find(id);
      const isHeld = state === 'paused' ? schedule.state !== 'active' : schedule.state === 'done';
      if (isHeld || schedule.state === state) return;
      this.#withdraw(schedule);
      this.#closeEscalations(id);
      this.#change(schedule, { state, nextAt: undefined }, schedule.state === 'proposed' ? 'refused' : state);
    });
  }

  /** Does whatever is due. */
  #look(id: string): void {
    const looking = this.#turns.run(id, async () => {
      const stored = this.store.get(id);
      if (!stored || this.#parts.closing.aborted) return;
      let schedule = this.#settle(stored.pending ? await this.#run(stored, stored.pending) : stored);
      const [dueAt = Infinity, now] = [schedule.nextAt, Date.now()];
      if (dueAt > now) return this.#setAlarm(id, schedule.nextAt);
      // Counted from now, so that however many were missed, there is one run.
      const [nextAt] = await timesAfter(schedule, now);
      const cause = heldBy(this.#parts, schedule);
      if (cause) {
        const changes = { nextAt, skipped: schedule.skipped + 1, state: nextAt ? 'active' : 'done' } as const;
        this.#change(schedule, changes, schedule.skipped === 0 ? 'skipped' : undefined, `${cause}.`);
        return;
      }
      const isLate = now - dueAt > LATE_MS;
      const pending: Run = {
        requestId: `schedule/${id}/${dueAt}`,
        dueAt,
        cause: isLate ? 'catch-up' : 'time',
      };
      schedule = this.#change(schedule, { nextAt, pending });
      await this.#run(schedule, pending);
    });
    looking.catch((err: unknown) => {
      this.#parts.log.error({ err }, 'could not run a schedule');
      this.#setAlarm(id, Date.now() + RETRY_MS);
    });
  }

  async #run(schedule: StoredSchedule, run: Run): Promise<StoredSchedule> {
    const { launch, state, nextAt, timeZone, skipped } = schedule;
    const ended = {
      pending: undefined,
      skipped: 0,
      state: state === 'active' && !nextAt ? 'done' : state,
    } as const;
    this.#withdraw(schedule);
    let sessionId: string;
    try {
      sessionId = await beginRun(this.#parts, schedule, run);
    } catch (error) {
      if (this.#parts.closing.aborted) throw error;
      return this.#fail({ ...schedule, ...ended }, messageOf(error));
    }
    const detail = [
      `${launch ? 'Launched' : 'Prompted'} "${this.#parts.registry.session(sessionId)?.title}".`,
      run.cause === 'catch-up' && `It was due ${timeIn(timeZone, run.dueAt)}.`,
      run.cause === 'user' && 'You asked for it.',
      skipped > 0 && `Skipped before it: ${skipped}.`,
    ];
    const launched = launch ? await this.#tidy([...schedule.launched, sessionId], launch) : schedule.launched;
    const changes = {
      launched,
      messageId: messageIdFor(run.requestId),
      lastRunAt: Date.now(),
      failure: undefined,
    };
    this.#closeEscalations(schedule.id);
    const event = run.cause === 'catch-up' ? 'caught_up' : 'ran';
    return this.#settle(
      this.#change(schedule, { ...ended, ...changes }, event, detail.filter(Boolean).join(' ')),
    );
  }

  #tidy(launched: string[], launch: ScheduledLaunch): Promise<string[]> {
    return tidy(this.#parts, launched, launch).catch((err: unknown) => {
      this.#parts.log.error({ err }, 'could not archive an old run');
      return launched;
    });
  }

  /** Notes how the last run's turn ended, if it has. */
  #settle(schedule: StoredSchedule): StoredSchedule {
    const { messages, statuses } = this.#parts;
    const message = messages.get(schedule.messageId ?? '');
    if (!message || isOpen(message)) return schedule;
    const settled = { ...schedule, messageId: undefined };
    const cause = message.error?.message ?? 'The agent gave no reply.';
    if (message.state === 'failed' || message.state === 'unconfirmed') return this.#fail(settled, cause);
    // A turn that fails is in the inbox as the session's own item.
    if (message.state !== 'answered')
      return this.#change(settled, {}, message.state === 'cancelled' ? 'cancelled' : 'no_reply', cause);
    const { completion, preview } = statuses.get(message.sessionId) ?? {};
    return this.#change(
      settled,
      {},
      completion?.status === 'fail' ? 'gave_up' : 'replied',
      completion?.summary || preview,
    );
  }

  /** The user is told once, however many runs in a row fail. */
  #fail(schedule: StoredSchedule, failure: string): StoredSchedule {
    const { id, name } = schedule;
    if (schedule.failure === failure) return this.#change(schedule, {});
    return this.#together(() => {
      if (!schedule.failure) {
        this.#automations.escalations.raise({
          id: `schedule-${randomUUID().slice(0, 8)}`,
          title: `The schedule "${name}" could not run`,
          text: failure,
          origin: { kind: 'schedule', id },
          choices: [RUN_AGAIN, PAUSE],
        });
      }
      return this.#change(schedule, { failure }, 'failed', failure);
    });
  }

  #askConsent(schedule: StoredSchedule): void {
    const { id, name, madeBy = '' } = schedule;
    const agent = this.#parts.registry.session(madeBy);
    const facts = Object.entries(factsOf(this.#parts, schedule)).map(
      ([label, value]) => `${label}: ${value}`,
    );
    this.#automations.escalations.raise({
      id: `schedule-${randomUUID().slice(0, 8)}`,
      title: `Allow the schedule "${name}"?`,
      text: `An agent asks for this to run unattended.\n\n${fenced(facts.join('\n'))}`,
      origin: { kind: 'schedule', id },
      sessionId: agent?.id,
      choices: [ALLOW, REFUSE],
    });
  }

  #closeEscalations(id: string): void {
    const { escalations } = this.#automations;
    for (const escalation of escalations.list())
      if (escalation.origin?.kind === 'schedule' && escalation.origin.id === id)
        escalations.close(escalation.id);
  }

  /** A prompt that still waits for its session must not arrive later. */
  #withdraw({ messageId = '', launch }: StoredSchedule): void {
    if (!launch && this.#parts.messages.get(messageId)?.state === 'queued')
      this.#parts.mailbox.withdraw(messageId);
  }

  #change(
    schedule: StoredSchedule,
    changes: Partial<StoredSchedule>,
    event?: string,
    detail?: string,
  ): StoredSchedule {
    const changed = this.#together(() => {
      if (event) this.#automations.timeline.add({ kind: 'schedule', id: schedule.id }, event, detail);
      return this.store.save({ ...schedule, ...changes });
    });
    this.#setAlarm(changed.id, changed.nextAt);
    this.#automations.changed.emit();
    return changed;
  }

  #together<Result>(work: () => Result): Result {
    return transaction(this.#parts.database, work);
  }

  #setAlarm(id: string, at: number | undefined): void {
    const alarm = this.#alarms.get(id) ?? new Alarm(() => this.#look(id));
    this.#alarms.set(id, alarm);
    alarm.set(this.#parts.closing.aborted ? undefined : at);
  }
}
