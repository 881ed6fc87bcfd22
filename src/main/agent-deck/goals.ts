import { readdirSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { goalId } from '../../shared/contract/goals.ts';
import { messageOf } from '../../shared/errors.ts';
import { DEFAULT_LIMITS, type GoalWithHistory, hasEnded } from '../../shared/goal.ts';
import { withoutControls } from '../../shared/message.ts';
import { recordOf } from '../automation/goals/new-goal.ts';
import type { GoalStore } from '../automation/goals/store.ts';
import type { SessionRecord } from '../registry/records.ts';
import { expandHome } from '../system/files.ts';
import { readUserFile } from '../system/user-file.ts';
import type { Ledger } from './ledger.ts';
import type { DeckPlaces } from './locate.ts';
import type { Remarks } from './remarks.ts';

const KEPT_HISTORY = 200;

const words = z.string().transform(withoutControls);
const optional = words.optional().catch(undefined);
const time = z.string().transform(Date.parse).pipe(z.number()).optional().catch(undefined);
const count = (least: number, fallback: number) => z.int().min(least).catch(fallback);
const seconds = (fallbackMs: number) => count(1, fallbackMs / 1000).transform((value) => value * 1000);

const fileSchema = z.object({
  id: goalId.optional().catch(undefined),
  goal: words.pipe(z.string().trim().min(1)),
  done_cmd: z
    .string()
    .trim()
    .regex(/^[^\0]+$/),
  workdir: z.string().transform(expandHome).refine(isAbsolute),
  worker_session_id: optional,
  conductor: optional,
  schedule: z
    .object({
      check_interval_seconds: seconds(DEFAULT_LIMITS.checkEveryMs),
      max_idle_seconds: seconds(DEFAULT_LIMITS.maxIdleMs),
      max_cycles: count(1, DEFAULT_LIMITS.maxCycles),
      escalate_after_stuck_nudges: count(0, DEFAULT_LIMITS.escalateAfter),
    })
    .prefault({} as never),
  state: z
    .object({
      status: z.enum(['done', 'failed', 'stopped_by_user', 'paused']).catch('paused'),
      created_at: time,
      last_receipt_seen_at: time,
      last_receipt_text: optional,
      cycles_completed: count(0, 0),
      nudges_sent: count(0, 0),
      escalated_at: time,
      ended_at: time,
      ended_reason: optional,
    })
    .prefault({} as never),
  history: z.array(z.object({ ts: time, event: words, detail: words.catch('') })).catch([]),
});

export interface DeckGoal {
  goal: GoalWithHistory;
  /** In agent-deck. */
  workerId?: string;
}

function parseGoal(path: string, text = ''): DeckGoal {
  const { data, error } = fileSchema.safeParse(JSON.parse(text));
  if (!data) throw new Error(`its ${error.issues[0]?.path.join('.') || 'content'} is missing or invalid`);
  const { schedule, state } = data;
  const createdAt = state.created_at ?? Date.now();
  const seenAt = state.last_receipt_seen_at ?? createdAt;
  const goal: GoalWithHistory = {
    id:
      data.id ??
      basename(path, '.json')
        .replace(/^\W|[^\w.-]/g, '_')
        .slice(0, 100),
    text: data.goal,
    command: data.done_cmd,
    workdir: data.workdir,
    conductor: data.conductor,
    limits: {
      checkEveryMs: schedule.check_interval_seconds,
      checkTimeoutMs: DEFAULT_LIMITS.checkTimeoutMs,
      maxIdleMs: schedule.max_idle_seconds,
      escalateAfter: schedule.escalate_after_stuck_nudges,
      maxCycles: schedule.max_cycles,
    },
    status: state.status,
    createdAt,
    cycles: state.cycles_completed,
    nudges: state.nudges_sent,
    lastReceipt: state.last_receipt_text ? { heading: '', text: state.last_receipt_text, seenAt } : undefined,
    escalatedAt: state.escalated_at,
    ...(hasEnded(state) && {
      endedAt: state.ended_at ?? createdAt,
      reason: state.ended_reason ?? 'It ended in agent-deck.',
    }),
    history: data.history
      .slice(-KEPT_HISTORY)
      .map(({ ts = createdAt, event, detail }) => ({ at: ts, event, detail })),
  };
  return { goal, workerId: data.worker_session_id };
}

/** agent-deck keeps the goals of all profiles in one folder. Those that have not ended come paused. */
export function readGoals(places: DeckPlaces, remarks: Remarks): DeckGoal[] {
  const root = places.dataWith('goals');
  const names = root ? readdirSync(join(root, 'goals')).filter((name) => /^[^.].*\.json$/.test(name)) : [];
  return names.sort().flatMap((name) => {
    const path = join(root ?? '', 'goals', name);
    try {
      return readUserFile(path, (text) => parseGoal(path, text));
    } catch (error) {
      remarks.leave(`goal ${basename(name, '.json')}`, messageOf(error));
      return [];
    }
  });
}

/** A profile, with the sessions that it has or is about to get. */
export interface GoalHome {
  name: string;
  sessions: SessionRecord[];
  /** Absent for a profile that is yet to be made. */
  store?: GoalStore;
}

/** A goal goes to the profile of its worker, or else of its conductor, or else to `fallback`. */
export function planGoals(
  found: DeckGoal[],
  homes: GoalHome[],
  fallback: GoalHome,
  { ledger, remarks }: { ledger: Ledger; remarks: Remarks },
): { profile: string; goal: GoalWithHistory }[] {
  const planned: { profile: string; goal: GoalWithHistory }[] = [];
  for (const { goal, workerId } of found.filter((one) => !ledger.has('goal', one.goal.id))) {
    const subject = `goal ${goal.id}`;
    const isWorker = ({ agentDeck }: SessionRecord): boolean => !!workerId && agentDeck?.id === workerId;
    const isOwner = ({ conductor }: SessionRecord): boolean =>
      !!conductor && conductor.name === goal.conductor;
    const holding = (test: typeof isWorker): GoalHome | undefined =>
      homes.find(({ sessions }) => sessions.some(test));
    const { name, sessions, store } = holding(isWorker) ?? holding(isOwner) ?? fallback;
    const there = store?.get(goal.id) ?? planned.find((one) => one.goal.id === goal.id)?.goal;
    if (there && there.command !== goal.command) {
      remarks.leave(subject, 'Muster has another goal of that id.');
      continue;
    }
    ledger.claim('goal', goal.id);
    if (there) continue;
    const [worker, owner] = [isWorker, isOwner]
      .map((test) => sessions.find(test))
      .map((one) => one && { id: one.id, title: one.title });
    planned.push({ profile: name, goal: { ...goal, worker, owner } });
    if (hasEnded(goal)) continue;
    remarks.note(subject, 'Paused. Cancel it in agent-deck, then run "muster goal resume ID".');
    if (!worker) remarks.note(subject, 'Its worker is not here, so resuming it launches a new one.');
  }
  return planned;
}

export function addGoal(store: GoalStore, { history, ...imported }: GoalWithHistory): void {
  store.add(recordOf(imported), (goal) => {
    for (const { at, event, detail } of history) store.note(goal, event, detail, at);
    store.note(goal, 'imported', 'From agent-deck');
  });
}
