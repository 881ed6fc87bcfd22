import { hasEnded } from '../../../shared/goal.ts';
import { worktreeAt } from '../../../shared/worktree.ts';
import { Alarm } from '../../inbox/alarm.ts';
import { now } from '../../sessions/statuses.ts';
import type { Environment } from '../../system/environment.ts';
import { worktreeVariables } from '../../worktrees/launch.ts';
import type { AutomationParts } from '../automations.ts';
import { endLeftovers, runCheck } from './check.ts';
import type { Judge } from './judge.ts';
import { readReceipts } from './receipts.ts';
import type { GoalRecord, GoalStore } from './store.ts';
import { workerOf } from './worker.ts';

const RETRY_MS = 30_000;
/** These would put colours into what a check reads. */
const PLAIN = { NO_COLOR: '1', CLICOLOR_FORCE: '0', GH_FORCE_TTY: '', GH_PROMPT_DISABLED: '1' };

export const isPursued = ({ status, launchId }: GoalRecord): boolean =>
  (status === 'active' || status === 'escalated') && !launchId;

/** Takes one goal's steps as they fall due. All that it goes by is stored, so another engine can go on anywhere. */
export class Pursuit {
  /** What the shell that started the goal had exported. Of that, the goal stores only PATH and what its check names. */
  callerEnv: Environment | undefined;
  readonly #id: string;
  readonly #parts: AutomationParts;
  readonly #store: GoalStore;
  readonly #judge: Judge;
  readonly #alarm = new Alarm(() => this.wake());
  #round: Promise<void> | undefined;
  #isStale = false;
  #check: AbortController | undefined;
  #hasSwept = false;

  constructor(id: string, parts: AutomationParts, store: GoalStore, judge: Judge) {
    this.#id = id;
    this.#parts = parts;
    this.#store = store;
    this.#judge = judge;
  }

  /** Something may have changed. */
  wake(): void {
    const goal = this.#store.get(this.#id);
    if (!goal || !isPursued(goal)) this.#check?.abort();
    this.#isStale = true;
    // It begins once the transaction that this may be part of is over.
    this.#round ??= Promise.resolve().then(() => this.#run());
  }

  async close(): Promise<void> {
    this.#check?.abort();
    await this.#round;
    this.#alarm.set(undefined);
  }

  async #run(): Promise<void> {
    try {
      while (this.#isStale && !this.#parts.closing.aborted) {
        this.#isStale = false;
        this.#alarm.set(await this.#step());
      }
    } catch (err) {
      this.#parts.log.error({ err, goal: this.#id }, 'could not pursue a goal');
      this.#alarm.set(Date.now() + RETRY_MS);
    }
    this.#round = undefined;
  }

  /** Resolves to the time of the next step. */
  async #step(): Promise<number | undefined> {
    const goal = this.#store.get(this.#id);
    if (goal?.isWindingDown) this.#release(goal);
    if (!goal || !isPursued(goal)) return undefined;
    const worker = workerOf(this.#parts, goal);
    const { session, status, isAtRest } = worker;
    const { judged, lastCheck, limits, sendBackAt = Infinity } = goal;
    const hasTurnEnded =
      isAtRest && (status?.settledAt !== judged?.settledAt || status?.outcomeAt !== judged?.outcomeAt);
    const checkAt = hasTurnEnded || !lastCheck ? 0 : lastCheck.at + limits.checkEveryMs;
    const silenceAt =
      goal.status === 'active' ? goal.quietSince + (session ? limits.maxIdleMs : 0) : Infinity;
    const repeatAt = this.#judge.repeatAt(goal, worker);
    const next = Math.min(checkAt, silenceAt, sendBackAt, repeatAt);
    if (next > Date.now()) return next;
    if (sendBackAt <= Date.now() && !hasTurnEnded)
      this.#store.change(goal.id, (own) => this.#judge.sendBack(own));
    else if (repeatAt <= Date.now() && !hasTurnEnded)
      this.#store.change(goal.id, (own) => this.#judge.repeat(own));
    else await this.#look(goal, silenceAt <= Date.now() && !hasTurnEnded);
    this.#isStale = true;
    return undefined;
  }

  /** Runs the check and reads the receipts. Both come before a nudge, which they may make needless. */
  async #look(goal: GoalRecord, isSilent: boolean): Promise<void> {
    const { environment, registry } = this.#parts;
    const before = workerOf(this.#parts, goal);
    const { signal } = (this.#check = new AbortController());
    try {
      if (!this.#hasSwept) await endLeftovers(goal.key).finally(() => (this.#hasSwept = true));
      const worktree = worktreeAt(registry.data.worktrees, goal.workdir);
      const env = {
        ...(await environment.get(
          this.callerEnv ?? { ...goal.variables, ...(goal.path && { PATH: goal.path }) },
        )),
        ...(worktree && worktreeVariables(worktree)),
        ...PLAIN,
        MUSTER_HOME: this.#parts.paths.root,
        MUSTER_PROFILE: this.#parts.profile,
      };
      if (signal.aborted) return;
      const { key, command, workdir: cwd, limits } = goal;
      const check = await runCheck({ key, command, cwd, env, timeoutMs: limits.checkTimeoutMs, signal });
      const receipts = await readReceipts(goal);
      if (signal.aborted) return;
      this.#store.change(goal.id, (own) => {
        this.#judge.takeReceipts(own, receipts);
        // A hint that came meanwhile has begun another turn.
        this.#judge.takeCheck(
          own,
          check,
          own.messageId === goal.messageId ? before : { ...before, isAtRest: false },
        );
        if (isSilent && own.status === 'active' && own.quietSince === goal.quietSince)
          this.#judge.takeSilence(own);
      });
    } finally {
      this.#check = undefined;
    }
  }

  /** Once the worker's last turn for the goal is over, it shows the check's result in place of its own DONE line. */
  #release(goal: GoalRecord): void {
    const { session, isAtRest } = workerOf(this.#parts, goal);
    if (!isAtRest || !hasEnded(goal)) return;
    const completion = {
      status: goal.status === 'done' ? 'ok' : 'fail',
      summary: goal.reason ?? '',
    } as const;
    if (session && goal.status !== 'stopped_by_user')
      this.#parts.statuses.apply(session.id, now('engine', { kind: 'verdict', completion }));
    this.#store.change(goal.id, (own) => (own.isWindingDown = false));
  }
}
