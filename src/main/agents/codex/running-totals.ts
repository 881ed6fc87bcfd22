import { z } from 'zod';
import type { Entry } from '../../../shared/transcript.ts';
import { readRecords, recordsFromEnd } from '../transcript/json-lines.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { entriesOf, tokensOf, tokensSchema } from './rollout.ts';

const recordSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('token_usage_record') }),
  z.object({ type: z.literal('turn_context'), payload: z.object({ model: z.string() }) }),
  z.object({
    type: z.literal('event_msg'),
    timestamp: z.string().default(''),
    payload: z.object({
      type: z.literal('token_count'),
      info: z.object({ total_token_usage: tokensSchema, last_token_usage: tokensSchema }),
    }),
  }),
]);

interface Place {
  model?: string;
  /** The last running total, or `recorded` when a response's own record has come since. */
  total?: string;
}

function placeAfter(record: z.infer<typeof recordSchema>): Place {
  if (record.type === 'turn_context') return { model: record.payload.model };
  if (record.type === 'token_usage_record') return { total: 'recorded' };
  return { total: Object.values(record.payload.info.total_token_usage).join('-') };
}

async function lastBefore(path: string, offset: number, key: keyof Place): Promise<string | undefined> {
  for await (const json of recordsFromEnd(path, offset)) {
    const record = recordSchema.safeParse(json).data;
    const found = record && placeAfter(record)[key];
    if (found) return found;
  }
  return undefined;
}

interface Rollout {
  path: string;
  /** The byte at which it ends. */
  end: number;
  /** Its totals go on from those of a history that is in another file. */
  inherits: boolean;
  /** The first of its line of forks. An older fork copies the totals, and gives them new times. */
  family(): Promise<string>;
}

/**
 * Codex writes a running total after each response, and again whenever its rate limits change. Older versions write no
 * other record of a response, so there each new total stands for one.
 */
export function readWithRunningTotals({ path, end, inherits, family }: Rollout): Transcript['read'] {
  // Kept from batch to batch, as the model is named only at the start of a turn, which may be far back.
  let reached = { offset: 0, place: {} as Place };
  return async (cursor = 0) => {
    const { records, offset } = await readRecords(path, cursor, end);
    const entries: Entry[] = [];
    let place: Place = cursor === reached.offset ? { ...reached.place } : {};
    let familyId: string | undefined;
    const known = async (key: keyof Place): Promise<string | undefined> =>
      key in place ? place[key] : (place[key] = await lastBefore(path, cursor, key));

    for (const json of records) {
      entries.push(...entriesOf(json));
      const record = recordSchema.safeParse(json).data;
      if (!record) continue;
      const next = placeAfter(record);
      if (record.type === 'event_msg') {
        const before = await known('total');
        const tokens = tokensOf(record.payload.info.last_token_usage);
        const isNew = before === undefined ? !inherits : before !== 'recorded' && before !== next.total;
        if (isNew && Object.values(tokens).some(Boolean)) {
          const id = `${(familyId ??= await family())}-${next.total}`;
          const at = Date.parse(record.timestamp) || undefined;
          entries.push({ kind: 'usage', id, at, model: await known('model'), ...tokens });
        }
      }
      place = { ...place, ...next };
    }
    reached = { offset, place };
    return { entries, cursor: offset };
  };
}
