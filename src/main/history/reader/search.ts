import type { DatabaseSync } from 'node:sqlite';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { MusterError } from '../../../shared/errors.ts';
import type { Hit, PastConversation, PastMessage, Snippet } from '../../../shared/history.ts';
import { findTerm, fold, type Term, termsOf } from '../../../shared/search-text.ts';
import { isSaid, keysOf, type Page, type PageRow, unpack } from '../pages.ts';
import { candidatesFor, numbers, type RowsIn } from './candidates.ts';
import { COLUMNS } from './conversations.ts';
import { snippetOf } from './snippet.ts';

/** A long search lets others in this often. */
const SLICE_MS = 15;

export interface SearchInput {
  query: string;
  tool?: string;
  /** Conversations in these folders, or below them. */
  folders?: string[];
  since?: number;
  limit: number;
  lane?: string;
}

type ReadPage = (key: number) => Promise<Page | undefined>;

const latestIn = new Map<string, SearchInput>();

function newestFirst(database: DatabaseSync, { tool, folders, since }: SearchInput): number[] {
  const sql = `SELECT number AS n FROM conversations
    WHERE messages > 0 AND updated_at >= ? AND tool = ifnull(?, tool)
    ${folders ? "AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(cwd || '/', value) = 1)" : ''}
    ORDER BY updated_at DESC`;
  const prefixes = folders ? [JSON.stringify(folders.map((folder) => folder.replace(/\/*$/, '/')))] : [];
  return numbers(database, sql, since ?? 0, tool ?? null, ...prefixes);
}

/** The message that holds the most terms, if the conversation holds them all. `rows` has each term's candidates. */
async function bestMatch(terms: Term[], rows: number[][], readPage: ReadPage): Promise<Snippet | undefined> {
  const termsOn = new Map<number, Term[]>();
  for (const [index, term] of terms.entries())
    for (const row of rows[index] ?? []) termsOn.set(row, [...(termsOn.get(row) ?? []), term]);
  const missing = new Set(terms);
  let best: { count: number; message: PastMessage; position: number; at: number } | undefined;
  const likeliest = [...termsOn].sort(
    ([a, ofA], [b, ofB]) => ofB.length - ofA.length || (a % 2) - (b % 2) || a - b,
  );
  for (const [row, possible] of likeliest) {
    if (!possible.some((term) => missing.has(term))) continue;
    const { first = 0, messages = [] } = (await readPage(row - (row % 2))) ?? {};
    for (const [index, message] of messages.entries()) {
      if (isSaid(message) !== (row % 2 === 0)) continue;
      const folded = fold(message.text);
      const starts = possible.flatMap((term) => {
        const span = findTerm(message.text, folded, term);
        if (span) missing.delete(term);
        return span?.[0] ?? [];
      });
      if (starts.length > (best?.count ?? 0))
        best = { count: starts.length, message, position: first + index, at: Math.min(...starts) };
      if (best?.count === terms.length) break;
    }
  }
  return best && missing.size === 0 ? snippetOf(best.message, best.position, terms, best.at) : undefined;
}

async function lastSaid(
  database: DatabaseSync,
  number: number,
  readPage: ReadPage,
): Promise<Snippet | undefined> {
  const sql = 'SELECT key AS n FROM pages WHERE key BETWEEN ? AND ? ORDER BY key DESC';
  let last: Snippet | undefined;
  for (const key of numbers(database, sql, ...keysOf(number))) {
    const { first = 0, messages = [] } = (await readPage(key)) ?? {};
    const said = messages.findLastIndex(isSaid);
    const index = said < 0 ? messages.length - 1 : said;
    if (messages[index]) last = snippetOf(messages[index], first + index, []);
    if (said >= 0) break;
  }
  return last;
}

/** The index only narrows the search down: each hit is checked against the text. */
export async function search(
  database: DatabaseSync,
  input: SearchInput,
): Promise<{ hits: Hit[]; hasMore: boolean }> {
  const { lane, limit } = input;
  if (lane) latestIn.set(lane, input);
  const pageAt = database.prepare('SELECT * FROM pages WHERE key = ?');
  const describe = database.prepare(`SELECT ${COLUMNS} FROM conversations WHERE number = ?`);
  let sliceEnd = performance.now() + SLICE_MS;
  const readPage: ReadPage = async (key) => {
    if (performance.now() > sliceEnd) {
      await nextTurn();
      if (lane && latestIn.get(lane) !== input)
        throw new MusterError('BUSY', 'A later search took its place.');
      sliceEnd = performance.now() + SLICE_MS;
    }
    const row = pageAt.get(key) as PageRow | undefined;
    return row && unpack(row);
  };

  const terms = termsOf(input.query);
  const inLayer = terms.map((term) => candidatesFor(database, term));
  const candidates = terms.map((): RowsIn[] => []);
  const order = newestFirst(database, input);
  const hits = new Map<number, Hit>();
  const listed = new Set<string>();
  for (const layer of [0, 1] as const) {
    for (const [index, rowsOf] of inLayer.entries()) candidates[index]?.push(rowsOf(layer));
    for (const number of order) {
      if (hits.has(number)) continue;
      const rows = candidates.map((layers) => layers.flatMap((rowsIn) => rowsIn(number)));
      if (rows.some(({ length }) => length === 0)) continue;
      const snippet = await (terms.length > 0
        ? bestMatch(terms, rows, readPage)
        : lastSaid(database, number, readPage));
      const conversation = snippet && (describe.get(number) as PastConversation | undefined);
      // A switch of accounts leaves an older copy behind.
      if (!snippet || !conversation || listed.has(`${conversation.tool} ${conversation.id}`)) continue;
      listed.add(`${conversation.tool} ${conversation.id}`);
      if (limit > 0 && hits.size === limit) return { hits: [...hits.values()], hasMore: true };
      hits.set(number, { conversation, snippet });
    }
  }
  return { hits: [...hits.values()], hasMore: false };
}
