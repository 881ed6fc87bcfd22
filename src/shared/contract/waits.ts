import { z } from 'zod';
import type { LoggedEvent } from '../session.ts';
import { GOALS, type Settled } from '../waiting.ts';
import { returns } from './operation.ts';

const patienceMs = z.int().min(0).max(60_000);

/** Each answers as soon as there is something to say, or else after `patienceMs`. They are safe to repeat. */
export const waitOperations = {
  /** Those of the sessions that have reached the goal, or no longer can. */
  'wait.sessions': returns<Settled[]>()(
    z.object({
      ids: z.array(z.string().max(100)).min(1).max(1000),
      until: z.enum(GOALS),
      /** The caller will stop at the first, so it is in a deadlock only if all of them wait for it. */
      any: z.boolean().default(false),
      patienceMs,
    }),
  ),
  /** The events after this one, and the sequence of the latest. Without `after`, none of the past. */
  'wait.events': returns<{ events: LoggedEvent[]; latest: number }>()(
    z.object({ after: z.int().min(0).optional(), patienceMs }),
  ),
};
