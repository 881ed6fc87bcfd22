import type { TimelineEntry } from './automation.ts';

/** The last five are agent-deck's words. */
export type GoalStatus =
  'awaiting_consent' | 'paused' | 'active' | 'escalated' | 'done' | 'failed' | 'stopped_by_user';

export const RECIPES = {
  'tests-pass': 'Tests pass',
  'pr-merged': 'PR merged',
  'release-published': 'Release published',
} as const;

export type RecipeName = keyof typeof RECIPES;

export interface GoalLimits {
  checkEveryMs: number;
  checkTimeoutMs: number;
  /** How long the worker may go without a receipt before it is nudged. */
  maxIdleMs: number;
  /** How many nudges come before the escalation. */
  escalateAfter: number;
  maxCycles: number;
}

export const DEFAULT_LIMITS: GoalLimits = {
  checkEveryMs: 5 * 60_000,
  checkTimeoutMs: 10 * 60_000,
  maxIdleMs: 60 * 60_000,
  escalateAfter: 3,
  maxCycles: 24,
};

export interface CheckResult {
  at: number;
  /** Absent if it did not exit by itself. */
  code?: number;
  /** Such as "exited with 1". */
  outcome: string;
  output: string;
}

/** An entry of the worker's task-log.md. */
export interface Receipt {
  heading: string;
  text: string;
}

export interface Goal {
  id: string;
  text: string;
  /** The shell command whose exit 0 closes it. */
  command: string;
  workdir: string;
  limits: GoalLimits;
  status: GoalStatus;
  worker?: { id: string; title: string };
  /** The session that is told the result. */
  owner?: { id: string; title: string };
  conductor?: string;
  createdAt: number;
  cycles: number;
  nudges: number;
  lastCheck?: CheckResult;
  lastReceipt?: Receipt & { seenAt: number };
  escalatedAt?: number;
  endedAt?: number;
  /** Why it is escalated, or has ended. */
  reason?: string;
}

export type GoalWithHistory = Goal & { history: TimelineEntry[] };

export function hasEnded({ status }: Pick<Goal, 'status'>): boolean {
  return status === 'done' || status === 'failed' || status === 'stopped_by_user';
}
