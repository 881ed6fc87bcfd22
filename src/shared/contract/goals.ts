import { z } from 'zod';
import { DEFAULT_LIMITS, type GoalWithHistory, type Receipt, type RecipeName, RECIPES } from '../goal.ts';
import { callerEnv, folder, group, line, messageText, nothing, session, text, title } from './fields.ts';
import { returns } from './operation.ts';
import { worktreeRequest } from './worktrees.ts';

const WEEK_MS = 7 * 24 * 60 * 60_000;

export const goalId = z
  .string()
  .regex(/^\w[\w.-]{0,99}$/, 'must be at most 100 letters, digits, dots and dashes');
const words = messageText.refine((value) => value.length <= 20_000, 'must be at most 20,000 characters');
const time = z.int().min(1000, 'must be at least 1 second').max(WEEK_MS, 'must be at most 7 days');
const count = (least: number): z.ZodInt =>
  z.int().min(least, `must be at least ${least}`).max(1000, 'must be at most 1000');

/** An agent may fill these in, and they go into a shell command. None can be taken for an option or a host. */
const recipe = z.object({
  name: z.enum(Object.keys(RECIPES) as RecipeName[]),
  repo: z
    .string()
    .regex(/^\w[\w-]{0,38}\/[\w.-]{1,100}$/, 'must be OWNER/NAME')
    .optional(),
  pr: z
    .string()
    .regex(/^[1-9]\d{0,9}$/, "must be a pull request's number")
    .optional(),
  tag: z
    .string()
    .regex(/^[\w@][\w.+/@-]{0,199}$/, 'must be the name of a tag')
    .optional(),
});

export type Recipe = z.output<typeof recipe>;

const id = line(200);

export const goalOperations = {
  'goal.start': returns<GoalWithHistory>()(
    z.object({
      id: goalId.optional(),
      /** A recipe has its own words for it. */
      goal: words.optional(),
      done: text.trim().min(1, 'must not be empty').max(4000, 'must be at most 4000 characters').optional(),
      recipe: recipe.optional(),
      checkEvery: time.default(DEFAULT_LIMITS.checkEveryMs),
      checkTimeout: time.default(DEFAULT_LIMITS.checkTimeoutMs),
      maxIdle: time.default(DEFAULT_LIMITS.maxIdleMs),
      escalateAfter: count(0).default(DEFAULT_LIMITS.escalateAfter),
      maxCycles: count(1).default(DEFAULT_LIMITS.maxCycles),
      /** An existing session, or else the settings of a new one. */
      worker: z.union([
        z.object({ session }),
        z.object({
          path: folder,
          tool: title.optional(),
          title: title.optional(),
          group: group.optional(),
          model: line(200).optional(),
          account: title.optional(),
          worktree: worktreeRequest.optional(),
        }),
      ]),
      /** Who is told the result. By default the caller. */
      conductor: title.optional(),
      callerEnv,
    }),
  ),
  /** Oldest first, ended ones included, each with the end of its history. */
  'goal.list': returns<GoalWithHistory[]>()(nothing),
  'goal.get': returns<GoalWithHistory>()(z.object({ id })),
  /** The latest receipts, oldest first. */
  'goal.receipts': returns<{ receipts: Receipt[]; hasEnded: boolean }>()(z.object({ id })),
  'goal.cancel': returns<GoalWithHistory>()(z.object({ id })),
  'goal.resume': returns<GoalWithHistory>()(z.object({ id, hint: words.optional() })),
};
