import { z } from 'zod';
import type { Entry } from '../../../shared/transcript.ts';
import { reportedCost, tokenCount } from '../transcript/counts.ts';

const spendingSchema = z.object({
  role: z.string().optional(),
  model: z.string().optional(),
  usage: z
    .object({
      input: tokenCount,
      output: tokenCount,
      cacheRead: tokenCount,
      cacheWrite: tokenCount,
      cost: z.object({ total: reportedCost }).optional(),
    })
    .optional(),
});

const recordSchema = spendingSchema.extend({
  id: z.string().optional(),
  timestamp: z.string(),
  message: spendingSchema.optional(),
});

/** Besides replies, summaries, cache refreshes and tools that call a model carry usage, and Pi's own totals count all. */
export function usageEntries(json: unknown): Entry[] {
  const record = recordSchema.safeParse(json).data;
  const { role, model, usage } = record?.message ?? record ?? {};
  if (!record || !usage) return [];
  const { cost, ...counts } = usage;
  if (Object.values(counts).every((count) => count === 0)) return [];
  return [
    {
      kind: 'usage',
      at: Date.parse(record.timestamp) || undefined,
      // A record's id is short, and unique only within its file.
      id: `${record.id}-${record.timestamp}`,
      model,
      ...counts,
      cost: cost?.total,
      ...(role !== 'assistant' && { isAside: true }),
    },
  ];
}
