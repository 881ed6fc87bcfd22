import type { DatabaseSync } from 'node:sqlite';
import type { Tokens } from '../../../shared/usage.ts';

/** The responses of one model, in one conversation and on one day. Either all of them have a cost or none has. */
export interface Spent extends Tokens {
  /** Its place among the days that were asked for. */
  day: number;
  tool: string;
  conversationId: string;
  /** Absent once its transcript is gone. */
  title?: string;
  model: string;
  responses: number;
  cost: number | null;
}

/** Sub-agents are nested far less deeply. It ends a ring of parents. */
const MAX_DEPTH = 20;

/** What was spent from the first of these times on. A sub-agent's tokens go to the user's conversation above it. */
export function spent(database: DatabaseSync, dayStarts: number[]): Spent[] {
  const between = database.prepare(
    `SELECT tool, conversation AS conversationId, model, count(*) AS responses, total(input) AS input,
      total(output) AS output, total(cache_read) AS cacheRead, total(cache_write) AS cacheWrite, sum(cost) AS cost
    FROM usage WHERE at >= ? AND at < ? GROUP BY conversation, tool, model, cost IS NULL`,
  );
  const named = database.prepare(
    'SELECT parent_id AS parent, title FROM conversations WHERE id = ? AND tool = ?',
  );
  function topOf(tool: string, id: string, depth = 0): Pick<Spent, 'conversationId' | 'title'> {
    const { parent, title } = (named.get(id, tool) ?? {}) as { parent?: string | null; title?: string };
    return parent && depth < MAX_DEPTH ? topOf(tool, parent, depth + 1) : { conversationId: id, title };
  }
  return dayStarts.flatMap((start, day) =>
    (between.all(start, dayStarts[day + 1] ?? Number.MAX_SAFE_INTEGER) as unknown as Spent[]).map((row) => ({
      ...row,
      ...topOf(row.tool, row.conversationId),
      day,
    })),
  );
}
