import { z } from 'zod';
import { type ContextFill, MAX_USAGE_DAYS, type UsageReport } from '../usage.ts';
import { session } from './fields.ts';
import { returns } from './operation.ts';

const days = z
  .array(z.object({ date: z.iso.date(), start: z.int() }))
  .min(1)
  .max(MAX_USAGE_DAYS)
  .refine(
    (all) => all.every(({ start }, index) => start >= (all[index - 1]?.start ?? start)),
    'must be oldest first',
  );

export const usageOperations = {
  /**
   * The tokens of all conversations since the first of these days, which the caller works out in its own time zone.
   * It waits as long as its patience for all that was written before `asOf` to be read.
   */
  'usage.report': returns<UsageReport>()(
    z.object({ days, asOf: z.int().optional(), patienceMs: z.int().min(0).max(60_000) }),
  ),
  /** Null until the agent has replied. From then on a `context` push tells when the agent reports anew. */
  'usage.context': returns<ContextFill | null>()(z.object({ session })),
};
