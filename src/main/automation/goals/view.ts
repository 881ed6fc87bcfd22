import type { Automation } from '../../../shared/automation.ts';
import type { Goal, GoalStatus } from '../../../shared/goal.ts';
import { oneLine } from '../../agents/text.ts';
import { fieldOf } from './receipts.ts';
import type { GoalRecord } from './store.ts';
import { spanOf } from './texts.ts';

const STATES: Record<GoalStatus, Automation['state']> = {
  awaiting_consent: 'trouble',
  paused: 'paused',
  active: 'active',
  escalated: 'trouble',
  done: 'done',
  failed: 'stopped',
  stopped_by_user: 'stopped',
};

function summaryOf({
  status,
  reason,
  cycles,
  limits,
  lastCheck,
  lastReceipt,
  isWaiting,
}: GoalRecord): string {
  if (status === 'awaiting_consent') return 'Its check waits for your consent, in the inbox';
  if (status !== 'active' && status !== 'paused') return oneLine(reason ?? '');
  const cycle = `Cycle ${Math.min(cycles + 1, limits.maxCycles)} of ${limits.maxCycles}`;
  if (isWaiting && lastReceipt) return oneLine(`${cycle} · waiting: ${fieldOf(lastReceipt, 'waiting')}`);
  return lastCheck ? `${cycle} · the check ${lastCheck.outcome}` : cycle;
}

export function asAutomation(goal: GoalRecord): Automation {
  const { id, text, limits, owner, lastReceipt } = goal;
  return {
    kind: 'goal',
    id,
    name: oneLine(text, 80),
    state: STATES[goal.status],
    summary: summaryOf(goal),
    sessionId: goal.worker?.id,
    facts: {
      Goal: text.slice(0, 1000),
      Check: goal.command,
      Folder: goal.workdir,
      Checked: `After each turn and every ${spanOf(limits.checkEveryMs)}, for at most ${spanOf(limits.checkTimeoutMs)}`,
      Nudges: `${goal.nudges} of ${limits.escalateAfter}, each after ${spanOf(limits.maxIdleMs)} with no receipt`,
      ...(owner && { 'Reports to': owner.title }),
      ...(lastReceipt && { 'Last receipt': oneLine(fieldOf(lastReceipt, 'changed') ?? lastReceipt.text) }),
    },
  };
}

/** Without the engine's own bookkeeping. */
export function asGoal(record: GoalRecord): Goal {
  const { id, text, command, workdir, limits, status, worker, owner, conductor, createdAt } = record;
  const { cycles, nudges, lastCheck, lastReceipt, escalatedAt, endedAt, reason } = record;
  const settings = { id, text, command, workdir, limits, worker, owner, conductor, createdAt };
  return { ...settings, status, cycles, nudges, lastCheck, lastReceipt, escalatedAt, endedAt, reason };
}
