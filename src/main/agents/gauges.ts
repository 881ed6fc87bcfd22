import { z } from 'zod';
import type { LimitWindow } from '../../shared/usage.ts';

/** Names the file in which an agent keeps its latest gauges. */
export const GAUGE_VARIABLE = 'MUSTER_GAUGE_FILE';

/** What an agent reports of how much room it has left. */
export interface Gauges {
  /** The conversation that the context and the cost are those of. */
  conversationId?: string;
  /** 0 where the agent does not know, as after a compaction. Absent where the last response tells. */
  contextTokens?: number;
  contextSize?: number;
  cost?: number;
  limits?: LimitWindow[];
}

export const optionalCount = z.number().nonnegative().optional().catch(undefined);
/** An agent may write 0 for a size that it does not know. */
export const optionalSize = z.number().positive().optional().catch(undefined);
/** Seconds since the epoch, as milliseconds. */
export const resetTime = z
  .number()
  .min(0)
  .max(1e11)
  .transform((seconds) => Math.round(seconds * 1000));

const ownSchema = z.object({
  conversationId: z.string(),
  contextTokens: optionalCount,
  contextSize: optionalSize,
});

/** For the agents in which Muster's own code writes the file. */
export const readOwnGauges = (payload: unknown): Gauges => ownSchema.safeParse(payload).data ?? {};
