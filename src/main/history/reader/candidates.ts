import type { DatabaseSync } from 'node:sqlite';
import type { Term } from '../../../shared/search-text.ts';
import { JointBlocks } from '../joint-blocks.ts';
import { jointBits } from '../joints.ts';
import { keysOf, WORD_TABLES } from '../pages.ts';
import { candidateQuery } from '../words.ts';

/** Reading one page takes as long as looking up common words for this many. */
const PAGES_A_READ = 500;

export type RowsIn = (conversation: number) => number[];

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

/** Gives, for a table of words and then for a conversation, the rows that may hold a term. */
export function candidatesFor(database: DatabaseSync, term: Term): (layer: 0 | 1) => RowsIn {
  const query = candidateQuery(term);
  const bits = jointBits(term);
  const joints = new JointBlocks(database);
  const fitting = bits.length > 0 || !query ? joints.pagesWith(bits) : undefined;
  function rowsOf(layer: 0 | 1): number[] {
    if (fitting && (!query || fitting.size < joints.blockedPages() / PAGES_A_READ))
      return [...fitting].map((key) => key + layer).sort((a, b) => a - b);
    const rows = numbers(database, `SELECT rowid AS n FROM ${WORD_TABLES[layer]}(?) ORDER BY rowid`, query);
    return fitting ? rows.filter((row) => fitting.has(row - layer)) : rows;
  }
  return (layer) => {
    const rows = rowsOf(layer);
    return (conversation) => {
      const [first, last] = keysOf(conversation);
      return rows.slice(countBelow(rows, first), countBelow(rows, last + 1));
    };
  };
}
