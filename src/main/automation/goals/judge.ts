import type { CheckResult, Receipt } from '../../../shared/goal.ts';
import type { AutomationParts } from '../automations.ts';
import type { Outcomes } from './outcomes.ts';
import { fieldOf, markOf, saysTheSame } from './receipts.ts';
import type { GoalRecord, GoalStore } from './store.ts';
import { nudge, repetition, sendBack, spanOf } from './texts.ts';
import { tellWorker, type Worker, workerOf } from './worker.ts';

/** After this many cycles in a row with no receipt, a failed check no longer goes back, and nudges take over. */
const MAX_EMPTY_CYCLES = 3;
const QUICK_CYCLE_MS = 60_000;
/** The pause before each repeat of a message that was lost. After the last, nudges take over. */
const REPEAT_AFTER_MS = [5000, 30_000, 120_000];

/** Times and counts differ from run to run. */
const gistOf = (check: CheckResult | undefined): string =>
  `${check?.outcome} ${check?.output.replace(/[\d.]+/g, '')}`;

/** Decides what follows from a check, a receipt or a silence. Call its methods inside a change of the store. */
export class Judge {
  readonly #parts: AutomationParts;
  readonly #store: GoalStore;
  readonly #outcomes: Outcomes;

  constructor(parts: AutomationParts, store: GoalStore, outcomes: Outcomes) {
    this.#parts = parts;
    this.#store = store;
    this.#outcomes = outcomes;
  }

  takeReceipts(goal: GoalRecord, receipts: Receipt[]): void {
    const fresh = receipts.slice(receipts.findLastIndex((one) => markOf(one) === goal.receiptMark) + 1);
    for (const receipt of fresh) {
      const isProgress = !saysTheSame(receipt, goal.lastReceipt);
      goal.receiptMark = markOf(receipt);
      goal.lastReceipt = { ...receipt, seenAt: Date.now() };
      goal.isWaiting = !!fieldOf(receipt, 'waiting');
      goal.stuck = fieldOf(receipt, 'stuck');
      this.#store.note(goal, goal.stuck ? 'stuck_reported' : 'receipt', receipt.text);
      if (isProgress && !goal.stuck) this.#outcomes.activate(goal);
    }
  }

  /** `before` is the worker as it was when the check began. */
  takeCheck(goal: GoalRecord, check: CheckResult, before: Worker): void {
    const { settledAt, outcomeAt, failure } = before.status ?? {};
    const isCycle = before.isAtRest && outcomeAt !== goal.judged?.outcomeAt && !failure;
    const isNews = gistOf(check) !== gistOf(goal.lastCheck);
    goal.lastCheck = check;
    if (before.isAtRest) goal.judged = { settledAt, outcomeAt };
    if (isCycle) Object.assign(goal, { repeats: 0, hint: undefined });
    if (isCycle && goal.status === 'active') goal.cycles++;
    if (isCycle || isNews || (check.code === 0 && before.isAtRest))
      this.#store.note(
        goal,
        'verifier_check',
        `The check ${check.outcome}.\n${check.output.slice(-1000)}`.trim(),
      );

    if (check.code === 0) {
      // One that has never failed, as the tests before a new feature, says nothing until the worker has had its turn.
      if (goal.hasFailed) this.#outcomes.end(goal, 'done', 'The check passed.');
      else if (before.isAtRest && (isCycle || !before.session))
        this.#outcomes.end(goal, 'done', 'The check passed, and was never seen to fail.');
      return;
    }
    goal.hasFailed = true;
    if (goal.status !== 'active') return;
    if (goal.cycles >= goal.limits.maxCycles)
      return this.#outcomes.end(
        goal,
        'failed',
        `The check still fails after cycle ${goal.cycles}, the last.`,
      );
    if (goal.stuck) return this.#outcomes.escalate(goal, `The worker is stuck: ${goal.stuck}`);
    if (isCycle) this.#planSendBack(goal);
    else if (goal.isWaiting && isNews && before.isAtRest) goal.sendBackAt = Date.now();
  }

  sendBack(goal: GoalRecord): void {
    const { isAtRest, isListening } = workerOf(this.#parts, goal);
    goal.sendBackAt = undefined;
    // A turn that somebody else has begun ends with a check of its own.
    if (!isAtRest || !isListening || !goal.lastCheck || goal.lastCheck.code === 0) return;
    tellWorker(this.#parts, goal, sendBack(goal, goal.lastCheck));
    this.#store.note(goal, 'sent_back', `Cycle ${goal.cycles} of ${goal.limits.maxCycles}`);
  }

  /** When to repeat the goal, if a crash or a restart has kept its last message from getting a reply. */
  repeatAt(goal: GoalRecord, { session, status, isAtRest, isListening }: Worker): number {
    const { sentAt = 0, repeats = 0, messageId = '' } = goal;
    if (goal.status !== 'active' || !isAtRest || !isListening) return Infinity;
    const { state, submission } = this.#parts.messages.get(messageId) ?? {};
    if (submission && (status?.outcomeAt ?? 0) > submission.at) return Infinity;
    // In the same terminal, it was the user who interrupted the turn.
    const isCutOff = state === 'unanswered' && submission?.terminalId !== session?.launch?.terminalId;
    const isLost = state === 'unconfirmed' || state === 'failed' || isCutOff;
    return isLost ? sentAt + (REPEAT_AFTER_MS[repeats] ?? Infinity) : Infinity;
  }

  repeat(goal: GoalRecord): void {
    goal.repeats = (goal.repeats ?? 0) + 1;
    tellWorker(this.#parts, goal, repetition(goal, goal.hint));
    this.#store.note(goal, 'repeated', 'The last message was lost, or its turn was cut off.');
  }

  /** The worker has written no receipt for as long as it may. */
  takeSilence(goal: GoalRecord): void {
    const { escalateAfter, maxIdleMs } = goal.limits;
    const { isAtRest, isListening } = workerOf(this.#parts, goal);
    if (!isListening) return this.#outcomes.escalate(goal, 'The worker is not running.');
    if (goal.nudges >= escalateAfter) {
      const span = spanOf(maxIdleMs * (goal.nudges + 1));
      const nudges = `${goal.nudges} nudge${goal.nudges === 1 ? '' : 's'}`;
      return this.#outcomes.escalate(goal, `The worker has shown no progress in ${span}, after ${nudges}.`);
    }
    goal.nudges++;
    goal.quietSince = Date.now();
    const count = `${goal.nudges} of ${escalateAfter}`;
    if (!isAtRest) return this.#store.note(goal, 'nudge_failed', `${count}: the worker is not at its prompt`);
    tellWorker(this.#parts, goal, nudge(goal));
    this.#store.note(goal, 'nudge_sent', count);
  }

  /** Each quick cycle in a row doubles the pause before the next, up to the interval. */
  #planSendBack(goal: GoalRecord): void {
    if (goal.isWaiting || ++goal.emptyCycles > MAX_EMPTY_CYCLES) return;
    const isQuick = Date.now() - (goal.sentAt ?? 0) < QUICK_CYCLE_MS;
    goal.quickCycles = isQuick ? goal.quickCycles + 1 : 0;
    const pauseMs = goal.quickCycles > 1 ? 1000 * 2 ** (goal.quickCycles - 2) : 0;
    goal.sendBackAt = Date.now() + Math.min(pauseMs, goal.limits.checkEveryMs);
  }
}
