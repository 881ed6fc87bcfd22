import { setTimeout as pause } from 'node:timers/promises';
import { MusterError } from '../../../shared/errors.ts';
import type { GoalStatus, GoalWithHistory, Receipt } from '../../../shared/goal.ts';
import { timestamp } from '../../output/session-json.ts';
import { type Cell, fieldTable, table } from '../../output/table.ts';
import { type Color, plainLines, shortPath } from '../../output/text.ts';
import { NOTHING_MORE, verb } from '../../verb.ts';
import { goalArgument, goalJson } from './goal-json.ts';

const LOOK_MS = 1000;
const HISTORY_SHOWN = 15;
const COLORS: Record<GoalStatus, Color> = {
  awaiting_consent: 'yellow',
  paused: 'dim',
  active: 'green',
  escalated: 'yellow',
  done: 'blue',
  failed: 'red',
  stopped_by_user: 'dim',
};

const statusCell = ({ status }: GoalWithHistory): Cell => ({ text: status, color: COLORS[status] });
const cycles = (goal: GoalWithHistory): string => `${goal.cycles}/${goal.limits.maxCycles}`;
const firstLine = (text: string): string => text.split('\n', 1)[0] ?? '';

export const listGoals = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the goals, ended ones included',
  quiet: 'the ids',
  examples: ['muster goal list'],
  async run(_, { call }) {
    const goals = await call('goal.list', {});
    const rows = goals.map((goal) => [
      goal.id,
      statusCell(goal),
      cycles(goal),
      goal.worker?.title ?? '',
      firstLine(goal.text),
    ]);
    return {
      json: () => goals.map(goalJson),
      text: () =>
        rows.length > 0
          ? table(rows, { header: ['ID', 'STATUS', 'CYCLES', 'WORKER', 'GOAL'], shrinkable: [3, 4] })
          : 'No goals. See "muster goal start --help".',
      quiet: goals.map(({ id }) => id).join('\n'),
    };
  },
});

function goalText(goal: GoalWithHistory): string {
  const { worker, lastCheck } = goal;
  const fields = fieldTable({
    Goal: goal.text,
    Status: statusCell(goal),
    Reason: goal.reason,
    Check: goal.command,
    Folder: shortPath(goal.workdir),
    Worker: worker && `${worker.title} (${worker.id})`,
    'Reports to': goal.owner?.title,
    Cycles: cycles(goal),
    Nudges: `${goal.nudges}/${goal.limits.escalateAfter}`,
    'Last check': lastCheck && `${lastCheck.outcome} at ${timestamp(lastCheck.at)}`,
  });
  const history = goal.history
    .slice(-HISTORY_SHOWN)
    .map(({ at, event, detail }) => [timestamp(at), event, detail.slice(0, 200)]);
  const output = lastCheck?.output && plainLines(lastCheck.output).replace(/^/gm, '  | ');
  return [fields, output, table(history, { shrinkable: [2] })].filter(Boolean).join('\n\n');
}

export const showGoal = verb({
  name: 'show',
  summary: "Show a goal's state, its last check and its history",
  arguments: { id: goalArgument },
  quiet: 'its status',
  examples: ['muster goal show fix-the-flaky-login'],
  async run({ id }, { call }) {
    const goal = await call('goal.get', { id });
    return { json: () => goalJson(goal), text: () => goalText(goal), quiet: goal.status };
  },
});

const receiptJson = ({ heading, text }: Receipt): object => ({ ts: heading, text });
const receiptText = ({ heading, text }: Receipt): string => plainLines(`## ${heading}\n${text}`);

export const tailGoal = verb({
  name: 'tail',
  summary: "Print the latest receipts of a goal's worker",
  arguments: { id: goalArgument },
  flags: {
    count: { short: 'n', value: 'count', help: 'how many (default 5)' },
    follow: { short: 'f', help: 'print new ones as they come, until the goal ends' },
  },
  examples: ['muster goal tail fix-the-flaky-login -f'],
  streams: ({ follow }) => Boolean(follow),
  async run({ id, count = '5', follow }, { call, emit }) {
    if (!/^[1-9]\d{0,5}$/.test(count))
      throw new MusterError('INVALID_INPUT', `--count takes a number from 1, not "${count}".`);
    let found = await call('goal.receipts', { id });
    let fresh = found.receipts.slice(-Number(count));
    if (!follow)
      return {
        json: () => fresh.map(receiptJson),
        text: () => fresh.map(receiptText).join('\n\n') || 'No receipts yet.',
      };
    while (
      fresh.every((one) => emit({ json: () => receiptJson(one), text: () => receiptText(one) })) &&
      !found.hasEnded
    ) {
      const known = new Set(found.receipts.map(receiptText));
      await pause(LOOK_MS);
      found = await call('goal.receipts', { id });
      fresh = found.receipts.filter((one) => !known.has(receiptText(one)));
    }
    return NOTHING_MORE;
  },
});
