import { done } from '../../output/text.ts';
import { type Family, verb } from '../../verb.ts';
import { goalArgument, goalJson } from './goal-json.ts';
import { listGoals, showGoal, tailGoal } from './read.ts';
import { startGoal } from './start.ts';

const cancelGoal = verb({
  name: 'cancel',
  summary: 'End a goal that is not met',
  details: 'A worker that the goal launched is stopped. A session that was there before runs on.',
  arguments: { id: goalArgument },
  examples: ['muster goal cancel fix-the-flaky-login'],
  async run({ id }, { call }) {
    return done(`Cancelled the goal ${id}.`, goalJson(await call('goal.cancel', { id })));
  },
});

const resumeGoal = verb({
  name: 'resume',
  summary: "Give a goal's worker a hint, and let it go on",
  details: 'The nudges count from 0 again. A stopped worker is started, and one that is gone is replaced.',
  arguments: { id: goalArgument, hint: { help: 'what to tell the worker', optional: true } },
  examples: ['muster goal resume fix-the-flaky-login "The clock is mocked in test/setup.ts"'],
  async run({ id, hint }, { call }) {
    const goal = await call('goal.resume', { id, hint });
    const failed = goal.status === 'failed';
    const message = failed ? `The goal ${id} has failed. ${goal.reason}` : `Resumed the goal ${id}.`;
    return { ...done(message, { success: !failed, ...goalJson(goal) }), failed };
  },
});

export const goal: Family = {
  name: 'goal',
  summary: 'Have an agent work until a check passes',
  byDefault: startGoal.name,
  verbs: [startGoal, listGoals, showGoal, tailGoal, cancelGoal, resumeGoal],
};
