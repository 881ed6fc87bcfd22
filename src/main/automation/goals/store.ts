import type { DatabaseSync } from 'node:sqlite';
import type { Input } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { type Goal, hasEnded } from '../../../shared/goal.ts';
import { transaction } from '../../system/sqlite.ts';
import type { Automations } from '../automations.ts';
import { RecordTable } from '../record-table.ts';

const KEPT_ENDED = 200;

export interface GoalRecord extends Goal {
  /** Unlike the id it is never used again, so the ids of its messages and escalations are built on it. */
  key: string;
  /** Counts its messages, launches and escalations. */
  serial: number;
  /** The requests that started it and last resumed it. */
  requestId?: string;
  resumedBy?: string;
  /** How its worker is launched. Absent for a session that was there before. */
  launch?: Pick<Input<'session.add'>, 'command' | 'title' | 'group' | 'model' | 'account' | 'worktree'>;
  /** Set until a worker has been given the goal. */
  launchId?: string;
  /** Kept until a turn has come of it. */
  hint?: string;
  /** The PATH of the shell that started it, which may have an activated venv. */
  path?: string;
  /** That shell's values of the variables that the check names, until the goal is met or cancelled. */
  variables?: Record<string, string>;
  /** Its latest message to the worker. */
  messageId?: string;
  escalationId?: string;
  /** The worker's `settledAt` and `outcomeAt` when a turn's end was last checked. */
  judged?: { settledAt?: number; outcomeAt?: number };
  hasFailed?: boolean;
  /** The last entry of task-log.md that was read. */
  receiptMark?: string;
  /** The last receipt, nudge or resumption. */
  quietSince: number;
  /** The last receipt said that the worker waits for something outside it. */
  isWaiting?: boolean;
  /** What it said that only the user can help with. */
  stuck?: string;
  /** Cycles in a row with no receipt, and cycles in a row that were over quickly. */
  emptyCycles: number;
  quickCycles: number;
  sentAt?: number;
  /** Messages in a row that the worker was not seen to take. */
  repeats?: number;
  /** When the failed check goes back to the worker. */
  sendBackAt?: number;
  /** It has ended, and the turn that the worker was in is not yet over. */
  isWindingDown?: boolean;
}

/** Every goal. A change is one transaction with the messages, escalations and history that it causes. */
export class GoalStore {
  readonly #automations: Automations;
  readonly #database: DatabaseSync;
  readonly #goals: RecordTable<GoalRecord>;

  constructor(automations: Automations) {
    const { database } = automations.parts;
    this.#automations = automations;
    this.#database = database;
    this.#goals = new RecordTable(database, 'goals', ['id', 'goal']);
  }

  all(): GoalRecord[] {
    return this.#goals.all();
  }

  get(id: string): GoalRecord | undefined {
    return this.#goals.get(id);
  }

  require(id: string): GoalRecord {
    const goal = this.#goals.get(id);
    if (goal) return goal;
    throw new MusterError('NOT_FOUND', `There is no goal "${id}". See "muster goal list".`);
  }

  add(goal: GoalRecord, work: (goal: GoalRecord) => void): void {
    for (const { id } of this.all().filter(hasEnded).slice(0, -KEPT_ENDED)) this.remove(id);
    this.#save(goal, work);
  }

  /** `work` changes a copy, which is kept only if all of it could be stored. */
  change(id: string, work: (goal: GoalRecord) => void): void {
    this.#save({ ...this.require(id) }, work);
  }

  remove(id: string): void {
    transaction(this.#database, () => {
      this.#goals.remove(id);
      this.#automations.forget({ kind: 'goal', id });
    });
  }

  note({ id }: Goal, event: string, detail?: string, at?: number): void {
    this.#automations.timeline.add({ kind: 'goal', id }, event, detail, at);
  }

  #save(goal: GoalRecord, work: (goal: GoalRecord) => void): void {
    transaction(this.#database, () => {
      work(goal);
      this.#goals.save(goal.id, goal);
    });
    this.#automations.changed.emit();
  }
}

export function nextId(goal: GoalRecord): string {
  return `goal-${goal.key}-${++goal.serial}`;
}
