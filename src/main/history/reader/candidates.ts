import type { DatabaseSync } from 'node:sqlite';
import type { Term } from '../../../shared/search-text.ts';
import { jointTest } from '../joints.ts';
import { keysOf, WORD_TABLES } from '../pages.ts';
import { candidateQuery } from '../words.ts';

/** One row of JSON is several times quicker than a row for each number. */
export function numbers(
  database: DatabaseSync,
  sql: string,
  ...values: (string | number | null)[]
): number[] {
  const { list } = database.prepare(`SELECT json_group_array(n) AS list FROM (${sql})`).get(...values) ?? {};
  return JSON.parse(list as string) as number[];
}

function countBelow(sorted: number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Gives, for a conversation, the rows of one table of words that may hold a term. */
export function candidatesFor(
  database: DatabaseSync,
  term: Term,
  layer: 0 | 1,
): (conversation: number) => number[] {
  const query = candidateQuery(term);
  const rows = query
    ? numbers(database, `SELECT rowid AS n FROM ${WORD_TABLES[layer]}(?) ORDER BY rowid`, query)
    : numbers(database, `SELECT key + ${layer} AS n FROM joints ORDER BY key`);
  const fits = jointTest(term);
  const filterAt = database.prepare('SELECT filter FROM joints WHERE key = ?');
  function mayHold(row: number): boolean {
    if (!fits) return true;
    const filter = filterAt.get(row - layer)?.filter;
    return filter instanceof Uint8Array && fits(filter);
  }
  return (conversation) => {
    const [first, last] = keysOf(conversation);
    return rows.slice(countBelow(rows, first), countBelow(rows, last + 1)).filter(mayHold);
  };
}
