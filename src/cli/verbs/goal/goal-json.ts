import type { GoalWithHistory } from '../../../shared/goal.ts';
import { timestamp } from '../../output/session-json.ts';

export const goalArgument = { help: "a goal's id", names: 'goal' } as const;

const timeOrNull = (at: number | undefined): string | null => (at === undefined ? null : timestamp(at));

/** The fields of agent-deck's goal files, and a few more. */
export function goalJson(goal: GoalWithHistory): object {
  const { limits, lastCheck, lastReceipt } = goal;
  return {
    id: goal.id,
    goal: goal.text,
    done_cmd: goal.command,
    worker_session_id: goal.worker?.id ?? null,
    worker_session_title: goal.worker?.title ?? null,
    conductor: goal.conductor ?? null,
    workdir: goal.workdir,
    schedule: {
      check_interval_seconds: limits.checkEveryMs / 1000,
      check_timeout_seconds: limits.checkTimeoutMs / 1000,
      max_idle_seconds: limits.maxIdleMs / 1000,
      max_cycles: limits.maxCycles,
      escalate_after_stuck_nudges: limits.escalateAfter,
    },
    state: {
      status: goal.status,
      created_at: timestamp(goal.createdAt),
      last_verified_at: timeOrNull(lastCheck?.at),
      last_check_exit_code: lastCheck?.code ?? null,
      last_check_output: lastCheck?.output ?? null,
      last_receipt_seen_at: timeOrNull(lastReceipt?.seenAt),
      last_receipt_text: lastReceipt?.text ?? null,
      cycles_completed: goal.cycles,
      nudges_sent: goal.nudges,
      escalated_at: timeOrNull(goal.escalatedAt),
      ended_at: timeOrNull(goal.endedAt),
      ended_reason: goal.endedAt === undefined ? null : (goal.reason ?? null),
    },
    history: goal.history.map(({ at, event, detail }) => ({ ts: timestamp(at), event, detail })),
  };
}
