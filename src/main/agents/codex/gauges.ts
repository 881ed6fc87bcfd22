import { z } from 'zod';
import { type Gauges, optionalCount, optionalSize, resetTime } from '../gauges.ts';
import { recordsFromEnd } from '../transcript/json-lines.ts';

/** A count follows each response, so the last one is close to the end. */
const LOOK_BACK_RECORDS = 300;

const window = z
  .object({
    used_percent: z.number().nonnegative(),
    window_minutes: z.int().positive(),
    resets_at: resetTime,
  })
  .transform((one) => [
    { minutes: one.window_minutes, usedPercent: one.used_percent, resetsAt: one.resets_at },
  ])
  .catch([]);

const countSchema = z.object({
  payload: z.object({
    type: z.literal('token_count'),
    info: z
      .object({
        last_token_usage: z.object({ total_tokens: optionalCount }),
        model_context_window: optionalSize,
      })
      .nullish(),
    // Other ids are the limits of single models.
    rate_limits: z
      .object({ limit_id: z.literal('codex').nullish(), primary: window, secondary: window })
      .optional()
      .catch(undefined),
  }),
});

export async function gaugesIn(path: string): Promise<Gauges> {
  const gauges: Gauges = {};
  let seen = 0;
  for await (const record of recordsFromEnd(path)) {
    const { info, rate_limits: limits } = countSchema.safeParse(record).data?.payload ?? {};
    if (limits) gauges.limits ??= [...limits.primary, ...limits.secondary];
    if (info)
      return {
        ...gauges,
        contextTokens: info.last_token_usage.total_tokens,
        contextSize: info.model_context_window,
      };
    if (++seen === LOOK_BACK_RECORDS) break;
  }
  return gauges;
}
