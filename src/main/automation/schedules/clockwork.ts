import { messageOf } from '../../../shared/errors.ts';
import { isOpen } from '../../../shared/message.ts';
import { type ScheduledLaunch, timeIn } from '../../../shared/schedule.ts';
import { Alarm } from '../../inbox/alarm.ts';
import { messageIdFor } from '../../messaging/message-store.ts';
import { Serial } from '../../system/serial.ts';
import { onRollback, transaction } from '../../system/sqlite.ts';
import type { AutomationParts, Automations } from '../automations.ts';
import { askAboutFailure, refOf } from './questions.ts';
import { beginRun, heldBy, tidy } from './runs.ts';
import type { Run, ScheduleStore, StoredSchedule } from './store.ts';
import { timesAfter } from './times.ts';

/** A run that begins later than this after its time counts as a catch-up. */
const LATE_MS = 60_000;
/** When a schedule cannot even be written, as on a full disk. */
const RETRY_MS = 60_000;

/** Runs schedules as their times come, and notes how each run went. */
export class Clockwork {
  /** A run and the user's changes take turns, by the schedule's id. */
  readonly turns = new Serial();
  readonly #automations: Automations;
  readonly #parts: AutomationParts;
  readonly #store: ScheduleStore;
  readonly #alarms = new Map<string, Alarm>();

  constructor(automations: Automations, store: ScheduleStore) {
    this.#automations = automations;
    this.#parts = automations.parts;
    this.#store = store;
  }

  /** Does whatever is due. */
  look(id: string): void {
    const looking = this.turns.run(id, async () => {
      const stored = this.#store.get(id);
      if (!stored || this.#parts.closing.aborted) return this.#setAlarm(id, undefined);
      let schedule = this.settle(stored.pending ? await this.run(stored, stored.pending) : stored);
      const [dueAt = Infinity, now] = [schedule.nextAt, Date.now()];
      if (dueAt > now) return this.#setAlarm(id, schedule.nextAt);
      // Counted from now, so that however many were missed, there is one run.
      const [nextAt] = await timesAfter(schedule, now);
      const cause = heldBy(this.#parts, schedule);
      if (cause) {
        const changes = { nextAt, skipped: schedule.skipped + 1, state: nextAt ? 'active' : 'done' } as const;
        this.change(schedule, changes, schedule.skipped === 0 ? 'skipped' : undefined, `${cause}.`);
        return;
      }
      const isLate = now - dueAt > LATE_MS;
      const pending: Run = {
        requestId: `schedule/${id}/${dueAt}`,
        dueAt,
        cause: isLate ? 'catch-up' : 'time',
      };
      schedule = this.change(schedule, { nextAt, pending });
      await this.run(schedule, pending);
    });
    looking.catch((err: unknown) => {
      this.#parts.log.error({ err }, 'could not run a schedule');
      this.#setAlarm(id, Date.now() + RETRY_MS);
    });
  }

  async run(schedule: StoredSchedule, run: Run): Promise<StoredSchedule> {
    const { launch, state, nextAt, timeZone, skipped } = schedule;
    const ended = {
      pending: undefined,
      skipped: 0,
      state: state === 'active' && !nextAt ? 'done' : state,
    } as const;
    this.withdraw(schedule);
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
    this.#automations.escalations.closeAllOf(refOf(schedule));
    const event = run.cause === 'catch-up' ? 'caught_up' : 'ran';
    return this.settle(
      this.change(schedule, { ...ended, ...changes }, event, detail.filter(Boolean).join(' ')),
    );
  }

  #tidy(launched: string[], launch: ScheduledLaunch): Promise<string[]> {
    return tidy(this.#parts, launched, launch).catch((err: unknown) => {
      this.#parts.log.error({ err }, 'could not archive an old run');
      return launched;
    });
  }

  /** Notes how the last run's turn ended, if it has. */
  settle(schedule: StoredSchedule): StoredSchedule {
    const { messages, statuses } = this.#parts;
    const message = messages.get(schedule.messageId ?? '');
    if (!message || isOpen(message)) return schedule;
    const settled = { ...schedule, messageId: undefined };
    const cause = message.error?.message ?? 'The agent gave no reply.';
    if (message.state === 'failed' || message.state === 'unconfirmed') return this.#fail(settled, cause);
    // A turn that fails is in the inbox as the session's own item.
    if (message.state !== 'answered')
      return this.change(settled, {}, message.state === 'cancelled' ? 'cancelled' : 'no_reply', cause);
    const { completion, preview } = statuses.get(message.sessionId) ?? {};
    return this.change(
      settled,
      {},
      completion?.status === 'fail' ? 'gave_up' : 'replied',
      completion?.summary || preview,
    );
  }

  /** A prompt that still waits for its session must not arrive later. */
  withdraw({ messageId = '', launch }: StoredSchedule): void {
    if (!launch && this.#parts.messages.get(messageId)?.state === 'queued')
      this.#parts.mailbox.withdraw(messageId);
  }

  /** Stores a change with its line in the timeline, and sets the alarm for the next time. */
  change(
    schedule: StoredSchedule,
    changes: Partial<StoredSchedule>,
    event?: string,
    detail?: string,
  ): StoredSchedule {
    const changed = transaction(this.#parts.database, () => {
      if (event) this.#automations.timeline.add(refOf(schedule), event, detail);
      onRollback(this.#parts.database, () =>
        this.#setAlarm(schedule.id, this.#store.get(schedule.id)?.nextAt),
      );
      return this.#store.save({ ...schedule, ...changes });
    });
    this.#setAlarm(changed.id, changed.nextAt);
    this.#automations.changed.emit();
    return changed;
  }

  async close(): Promise<void> {
    for (const alarm of this.#alarms.values()) alarm.set(undefined);
    await this.turns.drained();
  }

  /** The user is told once, however many runs in a row fail. */
  #fail(schedule: StoredSchedule, failure: string): StoredSchedule {
    if (schedule.failure === failure) return this.change(schedule, {});
    return transaction(this.#parts.database, () => {
      if (!schedule.failure) askAboutFailure(this.#automations, schedule, failure);
      return this.change(schedule, { failure }, 'failed', failure);
    });
  }

  #setAlarm(id: string, at: number | undefined): void {
    this.#alarms.get(id)?.set(undefined);
    this.#alarms.delete(id);
    if (at === undefined || this.#parts.closing.aborted) return;
    const alarm = new Alarm(() => this.look(id));
    this.#alarms.set(id, alarm);
    alarm.set(at);
  }
}
