import type { Input } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { type RecipeName, RECIPES } from '../../../shared/goal.ts';
import { durationMs } from '../../../shared/duration.ts';
import { wholeNumber } from '../../../shared/numbers.ts';
import { oneOf } from '../../choice.ts';
import { callerEnv, currentFolder, folderRef, launchFlags, sessionRef } from '../../inputs.ts';
import { done } from '../../output/text.ts';
import { kebab } from '../../syntax.ts';
import { type Flags, type FlagValues, verb } from '../../verb.ts';
import { addFlags } from '../add.ts';
import { worktreeFlags, worktreeInput } from '../worktree/flags.ts';
import { withConsent } from '../worktree/scripts.ts';
import { goalJson } from './goal-json.ts';

const RECIPE_NAMES = Object.keys(RECIPES) as RecipeName[];

const newWorkerFlags = {
  workdir: { value: 'folder', help: "a new worker's folder; by default the current one" },
  workerTool: { short: 'c', value: 'tool', help: 'its agent; by default default_tool' },
  title: { ...addFlags.title, help: "its name; by default the goal's id" },
  group: addFlags.group,
  model: launchFlags.model,
  account: launchFlags.account,
  ...worktreeFlags,
} satisfies Flags;

const flags = {
  goal: { value: 'text', help: 'what the worker is to achieve' },
  done: { value: 'command', help: "the check: a shell command, run in the worker's folder" },
  recipe: { value: 'name', choices: RECIPE_NAMES, help: `a ready check: ${RECIPE_NAMES.join(', ')}` },
  pr: { value: 'number', help: "for pr-merged; by default the pull request of the worker's branch" },
  tag: { value: 'tag', help: 'for release-published' },
  repo: { value: 'owner/name', help: "for both; by default the folder's repository" },
  checkEvery: { value: 'time', help: 'the interval of the check (default 5m)' },
  checkTimeout: { value: 'time', help: 'its time limit (default 10m)' },
  maxIdle: { value: 'time', help: 'the time with no receipt before a nudge (default 1h)' },
  escalateAfter: { value: 'count', help: 'the nudges before you are asked (default 3)' },
  maxCycles: { value: 'count', help: 'the turns after which it fails (default 24)' },
  id: { value: 'id', help: 'its id; by default its first words' },
  conductor: {
    value: 'name',
    help: 'the conductor that is told the result; by default the caller',
    names: 'conductor',
  },
  session: { value: 'session', help: 'give the goal to this session, in place of a new one' },
  ...newWorkerFlags,
} satisfies Flags;

type Values = FlagValues<typeof flags>;

const refusal = (message: string): MusterError => new MusterError('INVALID_INPUT', message);

function workerOf(input: Values): Input<'goal.start'>['worker'] {
  if (input.session === undefined) {
    const { workerTool: tool, title, group, model, account } = input;
    const path = folderRef(input.workdir) ?? currentFolder();
    return { path, tool, title, group, model, account, worktree: worktreeInput(input) };
  }
  const stray = (Object.keys(newWorkerFlags) as (keyof Values)[]).find((name) => input[name] !== undefined);
  if (stray) throw refusal(`--${kebab(stray)} is for a new worker, so it does not go with --session.`);
  return { session: sessionRef(input.session) };
}

function recipeOf({ recipe: name, pr, tag, repo, goal, done: check }: Values): Input<'goal.start'>['recipe'] {
  if (name !== undefined) return { name: oneOf('--recipe', name, RECIPE_NAMES), pr, tag, repo };
  if ((pr ?? tag ?? repo) !== undefined) throw refusal('--pr, --tag and --repo go with --recipe.');
  if (goal !== undefined && check !== undefined) return undefined;
  throw refusal('Give --goal and --done, or --recipe. "muster goal list" shows the goals that there are.');
}

export const startGoal = verb({
  name: 'start',
  summary: 'Have an agent work until a command exits with 0',
  details:
    "Muster runs the check after each of the worker's turns and on an interval, and sends a failure back with its output. You are told once, when the goal is met or needs you. An agent's --done or tests-pass waits for your consent.",
  flags,
  quiet: 'the new id',
  examples: [
    `muster goal --goal "Fix the flaky login test" --done 'npm test -- login'`,
    'muster goal --session api --recipe pr-merged --pr 42',
    'muster goal --recipe release-published --tag v1.4.0 --workdir ~/code/api -c codex',
  ],
  async run(input, { call }) {
    const time = (name: 'checkEvery' | 'checkTimeout' | 'maxIdle'): number | undefined =>
      input[name] === undefined ? undefined : durationMs(`--${kebab(name)}`, input[name]);
    const request = {
      id: input.id,
      goal: input.goal,
      done: input.done,
      recipe: recipeOf(input),
      checkEvery: time('checkEvery'),
      checkTimeout: time('checkTimeout'),
      maxIdle: time('maxIdle'),
      escalateAfter: wholeNumber('--escalate-after', input.escalateAfter),
      maxCycles: wholeNumber('--max-cycles', input.maxCycles),
      worker: workerOf(input),
      conductor: input.conductor,
      callerEnv,
    };
    const goal = await withConsent(call, () => call('goal.start', request));
    const message =
      goal.status === 'awaiting_consent'
        ? `The goal ${goal.id} starts once the user has allowed its check. They have been asked, and you will be told the result.`
        : goal.status === 'failed'
          ? `The goal ${goal.id} has failed. ${goal.reason}`
          : `Started the goal ${goal.id} on "${goal.worker?.title}" (${goal.worker?.id}).\nFollow it with: muster goal show ${goal.id}`;
    const failed = goal.status === 'failed';
    return { ...done(message, { success: !failed, ...goalJson(goal) }), quiet: goal.id, failed };
  },
});
