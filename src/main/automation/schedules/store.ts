import type { DatabaseSync } from 'node:sqlite';
import { AdvisedError } from '../../../shared/errors.ts';
import type { Schedule } from '../../../shared/schedule.ts';
import { RecordTable } from '../record-table.ts';

export interface Run {
  /** What it sends or launches goes under this id, so that it happens once however often it is tried. */
  requestId: string;
  dueAt: number;
  cause: 'time' | 'catch-up' | 'user';
}

export interface StoredSchedule extends Schedule {
  /** The session of the agent that made it, or '' for an agent outside Muster. */
  madeBy?: string;
  /** An agent's, which the user has not allowed. */
  needsConsent?: boolean;
  /** The request that made it. */
  requestId?: string;
  /** Written before a run begins, and cleared once it has. The next engine takes up one that it finds. */
  pending?: Run;
  /** The last run's message, until its end is in the timeline. */
  messageId?: string;
  /** The sessions that it has launched and still looks after, oldest first. */
  launched: string[];
  /** How many times in a row it has stood back for the last run. */
  skipped: number;
}

export class ScheduleStore {
  readonly #table: RecordTable<StoredSchedule>;

  constructor(database: DatabaseSync) {
    this.#table = new RecordTable(database, 'schedules', ['id', 'schedule']);
  }

  all(): StoredSchedule[] {
    return this.#table.all();
  }

  /** By id or name. */
  get(name: string): StoredSchedule | undefined {
    return this.#table.get(name) ?? this.all().find((schedule) => schedule.name === name);
  }

  find(name: string): StoredSchedule {
    const schedule = this.get(name);
    if (schedule) return schedule;
    throw new AdvisedError('NOT_FOUND', `There is no schedule "${name}".`, {
      command: 'See "muster schedule list".',
    });
  }

  save(schedule: StoredSchedule): StoredSchedule {
    this.#table.save(schedule.id, schedule);
    return schedule;
  }

  remove(id: string): void {
    this.#table.remove(id);
  }
}
