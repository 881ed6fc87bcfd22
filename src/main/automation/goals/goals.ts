import type { Automation, Escalation } from '../../../shared/automation.ts';
import type { ParsedInput } from '../../../shared/contract.ts';
import { AdvisedError, messageOf, MusterError } from '../../../shared/errors.ts';
import { type Goal, hasEnded } from '../../../shared/goal.ts';
import { isLive } from '../../registry/records.ts';
import { runningTool } from '../../sessions/guest.ts';
import { freeTitle, prepareTask } from '../../sessions/new-session.ts';
import type { Supervision } from '../../sessions/status.ts';
import { Serial } from '../../system/serial.ts';
import type { AutomationParts, Automations, Runner } from '../automations.ts';
import type { Conductors } from '../conductors/conductors.ts';
import { tellSession } from '../tell-session.ts';
import { Judge } from './judge.ts';
import { newGoal, requireFree, variablesNamedIn } from './new-goal.ts';
import { ALLOW, Outcomes } from './outcomes.ts';
import { Pursuit } from './pursuit.ts';
import { hideFromGit, markOf, readReceipts } from './receipts.ts';
import { type GoalRecord, GoalStore, nextId } from './store.ts';
import { afterword, briefing, resumption } from './texts.ts';
import { asAutomation } from './view.ts';
import { tellWorker, workerOf } from './worker.ts';

export interface Starter extends Pick<Goal, 'owner' | 'conductor'> {
  requestId?: string;
  needsConsent: boolean;
}

/** Workers that are sent back until a command exits with 0. */
export class Goals implements Runner {
  readonly store: GoalStore;
  readonly #parts: AutomationParts;
  readonly #outcomes: Outcomes;
  readonly #judge: Judge;
  readonly #serial = new Serial();
  readonly #pursuits = new Map<string, Pursuit>();

  constructor(automations: Automations, conductors: Conductors) {
    automations.runners.set('goal', this);
    this.#parts = automations.parts;
    this.store = new GoalStore(automations);
    this.#outcomes = new Outcomes(automations, this.store, conductors);
    this.#judge = new Judge(this.#parts, this.store, this.#outcomes);
    // Before the sessions are recovered, as a worker may have said DONE while no engine ran.
    this.#parts.statuses.supervisionOf = (sessionId) => this.#supervisionOf(sessionId);
  }

  start(): void {
    const { statuses, messages, registry } = this.#parts;
    const wake = (sessionId?: string): void => {
      for (const goal of this.#open())
        if (!sessionId || goal.worker?.id === sessionId) this.#pursuit(goal.id).wake();
    };
    statuses.changed.add(wake);
    messages.changed.add(({ sessionId }) => wake(sessionId));
    registry.changed.add(() => wake());
    for (const { id, launchId } of this.#open())
      if (launchId) void this.#exclusively(id, () => this.#launchOrFail(id));
    wake();
  }

  list(): Automation[] {
    return this.store.all().map(asAutomation);
  }

  conductorOf(id: string): string | undefined {
    const { conductor, owner } = this.store.get(id) ?? {};
    return conductor ?? this.#parts.registry.session(owner?.id ?? '')?.conductor?.name;
  }

  /** Resolves to the goal's id. If its worker cannot be started, nothing is kept. */
  async create(input: ParsedInput<'goal.start'>, { needsConsent, ...starter }: Starter): Promise<string> {
    const earlier =
      starter.requestId && this.store.all().find(({ requestId }) => requestId === starter.requestId);
    if (earlier) return this.#exclusively(earlier.id, () => earlier.id);
    const draft = newGoal(this.#parts, this.store, input);
    const { id } = draft;
    const path = input.callerEnv?.MUSTER_SESSION_ID ? undefined : input.callerEnv?.PATH;
    const variables = variablesNamedIn(draft.command, input.callerEnv);
    this.store.add({ ...draft, ...starter, path, variables }, (goal) => {
      if (!needsConsent) return void (goal.launchId = nextId(goal));
      goal.status = 'awaiting_consent';
      this.#outcomes.askConsent(goal);
    });
    for (const known of this.#pursuits.keys()) if (!this.store.get(known)) this.#pursuits.delete(known);
    this.#pursuit(id).callerEnv = input.callerEnv;
    try {
      await this.#exclusively(id, () => this.#launch(id));
    } catch (error) {
      // The next engine goes on with it, where a new goal would launch a second worker.
      if (!this.#parts.closing.aborted) this.store.remove(id);
      throw error;
    }
    return id;
  }

  pause(id: string): Promise<void> {
    return this.#exclusively(id, () => {
      if (this.#require(id, 'paused').status === 'paused') return;
      this.store.change(id, (goal) => {
        Object.assign(goal, { status: 'paused', sendBackAt: undefined });
        this.store.note(goal, 'paused');
      });
    });
  }

  /** Starts its worker if need be, or a new one if that is gone. A failed goal gets its cycles anew. */
  resume(id: string, hint?: string, requestId?: string): Promise<void> {
    return this.#exclusively(id, async () => {
      const before = this.store.require(id);
      if (requestId && before.resumedBy === requestId) return;
      if (before.status !== 'failed') this.#require(id, 'resumed');
      if (before.worker) requireFree(this.store, before.worker, id);
      const { session } = workerOf(this.#parts, before);
      if (session && !isLive(session)) await this.#parts.callOnce()('session.start', { session: session.id });
      if (this.store.require(id).status === 'done') return;
      this.store.change(id, (goal) => {
        if (goal.cycles >= goal.limits.maxCycles) goal.cycles = 0;
        // The turn that is under way ends with a check anyway.
        const needsWord =
          hint !== undefined || !session || !isLive(session) || workerOf(this.#parts, goal).isAtRest;
        this.#outcomes.activate(goal);
        Object.assign(goal, { resumedBy: requestId, quickCycles: 0, repeats: 0, hint });
        this.store.note(goal, 'resumed', hint);
        if (!session || !goal.messageId) goal.launchId = nextId(goal);
        else if (needsWord) tellWorker(this.#parts, goal, resumption(goal, hint));
      });
      await this.#launchOrFail(id);
    });
  }

  /** Stops a worker that the goal has launched, and leaves a session that was there before. */
  stop(id: string, by?: { title: string }): Promise<void> {
    return this.#exclusively(id, async () => {
      const before = this.store.require(id);
      if (before.status !== 'stopped_by_user') {
        if (hasEnded(before)) this.#require(id, 'cancelled');
        const reason = by ? `"${by.title}" cancelled it.` : 'The user cancelled it.';
        this.store.change(id, (goal) => this.#outcomes.end(goal, 'stopped_by_user', reason, !by));
      }
      const goal = this.store.require(id);
      const { session } = workerOf(this.#parts, goal);
      this.#pursuit(id).wake();
      if (goal.isWindingDown && goal.launch && session)
        await this.#parts.callOnce()('session.stop', { session: session.id });
    });
  }

  async onReply({ id: requestId, origin, choices }: Escalation, text: string): Promise<void> {
    const goal = this.store.require(origin?.id ?? '');
    if (choices) return this.#decide(goal.id, text === ALLOW);
    if (goal.status !== 'done') return this.resume(goal.id, text, requestId);
    await tellSession(this.#parts, goal.worker?.id, `${requestId}-reply`, afterword(goal, text));
  }

  async onDismiss({ origin, choices }: Escalation): Promise<void> {
    if (choices) await this.#decide(origin?.id ?? '', false);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#pursuits.values()].map((pursuit) => pursuit.close()));
  }

  #open(): GoalRecord[] {
    return this.store.all().filter((goal) => !hasEnded(goal) || goal.isWindingDown);
  }

  #pursuit(id: string): Pursuit {
    const pursuit = this.#pursuits.get(id) ?? new Pursuit(id, this.#parts, this.store, this.#judge);
    this.#pursuits.set(id, pursuit);
    return pursuit;
  }

  #exclusively<Result>(id: string, job: () => Result | Promise<Result>): Promise<Result> {
    return this.#serial.run(id, job).finally(() => this.store.get(id) && this.#pursuit(id).wake());
  }

  #require(id: string, change: string): GoalRecord {
    const goal = this.store.require(id);
    if (hasEnded(goal))
      throw new MusterError(
        'INVALID_OPERATION',
        `The goal ${id} has ended, so it cannot be ${change}. ${goal.reason}`,
      );
    if (goal.status !== 'awaiting_consent') return goal;
    throw new AdvisedError('NEEDS_CONSENT', `The check of the goal ${id} waits for the user's consent.`, {
      command: 'See "muster inbox".',
      window: 'Allow or refuse it in the inbox.',
    });
  }

  #supervisionOf(sessionId: string): Supervision | undefined {
    const isWorker = ({ worker, launchId }: GoalRecord): boolean =>
      worker?.id === sessionId ||
      (!!launchId && this.#parts.registry.session(sessionId)?.addedBy === launchId);
    const goal = this.#open().findLast((one) => one.status !== 'awaiting_consent' && isWorker(one));
    // The user is likely to talk to the worker of a goal that is held up or cancelled, and wants its replies.
    return (
      goal && (['paused', 'escalated', 'stopped_by_user'].includes(goal.status) ? 'unverified' : 'silent')
    );
  }

  #decide(id: string, isAllowed: boolean): Promise<void> {
    return this.#exclusively(id, async () => {
      if (this.store.get(id)?.status !== 'awaiting_consent') return;
      this.store.change(id, (goal) => {
        if (!isAllowed) return this.#outcomes.end(goal, 'stopped_by_user', 'The user refused its check.');
        this.#outcomes.activate(goal);
        goal.launchId = nextId(goal);
        this.store.note(goal, 'consent_given');
      });
      await this.#launchOrFail(id);
    });
  }

  async #launchOrFail(id: string): Promise<void> {
    try {
      await this.#launch(id);
    } catch (error) {
      if (this.#parts.closing.aborted) return;
      const reason = `Its worker could not be started: ${messageOf(error)}`;
      this.store.change(id, (goal) => this.#outcomes.end(goal, 'failed', reason));
    }
  }

  /** Gives the goal to its worker, which is added or started for it. After a crash it goes on where it was. */
  async #launch(id: string): Promise<void> {
    const parts = this.#parts;
    const goal = this.store.require(id);
    if (!goal.launchId) return;
    const call = parts.callOnce(goal.launchId);
    const { callerEnv } = this.#pursuit(id);
    const known = workerOf(parts, goal).session;
    const parent = parts.registry.session(goal.owner?.id ?? '');
    const receiptMark = markOf((await readReceipts(goal)).at(-1));
    await hideFromGit(goal.workdir, await parts.environment.get()).catch((err) =>
      parts.log.info({ err, goal: id }, 'could not keep the receipts from git'),
    );
    if (known && !isLive(known)) await call('session.start', { session: known.id, callerEnv });
    const added = known
      ? undefined
      : await call('session.add', {
          title: freeTitle(parts, id),
          ...goal.launch,
          path: goal.workdir,
          parent: parent?.id ?? null,
          task: briefing(goal, goal.hint),
          callerEnv,
          start: true,
        });
    this.store.change(id, (own) => {
      Object.assign(own, { launchId: undefined, receiptMark, sentAt: Date.now() });
      if (added) {
        own.worker = { id: added.id, title: added.title };
        own.launch = { ...own.launch, worktree: undefined };
        Object.assign(own, { workdir: added.path, messageId: added.task?.id, judged: undefined });
      } else if (known) {
        const { settledAt, outcomeAt } = parts.statuses.get(known.id) ?? {};
        own.judged = { settledAt, outcomeAt };
        const task = briefing(own, goal.hint);
        tellWorker(parts, own, prepareTask(parts, { tool: runningTool(known) }, { task }) ?? task);
      }
      this.store.note(own, 'spawned', `session_id=${own.worker?.id}`);
    });
  }
}
