import type { DatabaseSync } from 'node:sqlite';
import { AdvisedError } from '../../../shared/errors.ts';
import type { Passage, PastConversation, Project } from '../../../shared/history.ts';
import { findTerm, fold, termsOf } from '../../../shared/search-text.ts';
import { isSaid, keysOf, type PageRow, unpack } from '../pages.ts';

/** A longer message comes cut, since the view holds the whole conversation. */
const SHOWN_CHARACTERS = 12_000;
const OPENING_CHARACTERS = 200;

export const COLUMNS = `source, tool, id, folder, cwd, title, started_at AS startedAt, updated_at AS updatedAt, prompts`;

interface Named {
  /** A source or an id. */
  conversation: string;
  /** Chooses among copies with one id. */
  folder?: string;
}

function lookUp(
  database: DatabaseSync,
  { conversation, folder = '' }: Named,
): PastConversation & { number: number } {
  const found = database
    .prepare(
      `SELECT number, ${COLUMNS} FROM conversations WHERE (source = :name OR id = :name) AND messages > 0
        ORDER BY folder = :folder DESC, updated_at DESC LIMIT 1`,
    )
    .get({ name: conversation, folder });
  if (found) return found as never;
  throw new AdvisedError('NOT_FOUND', `No transcript holds the conversation ${conversation}.`, {
    command: '"muster session search" finds conversations and their ids.',
    window: 'Nothing has been said in it yet, or it has been deleted.',
  });
}

export function findConversation(database: DatabaseSync, named: Named): PastConversation {
  const { number: _, ...conversation } = lookUp(database, named);
  return conversation;
}

/** Changes whenever the conversation's pages do. */
export function versionOf(database: DatabaseSync, named: Named): string {
  const stamp = database.prepare('SELECT seal || cursor AS stamp FROM conversations WHERE number = ?');
  return stamp.get(lookUp(database, named).number)?.stamp as string;
}

export function projects(database: DatabaseSync): Project[] {
  const sql = `SELECT cwd AS path, count(*) AS conversations FROM conversations WHERE messages > 0
    GROUP BY cwd ORDER BY max(updated_at) DESC`;
  return database.prepare(sql).all() as never;
}

/** A conversation as the view first shows it: tool calls joined with their results, and without the text of either. */
export function readPassages(
  database: DatabaseSync,
  input: Named & { query: string },
): { conversation: PastConversation; passages: Passage[] } {
  const { number, ...conversation } = lookUp(database, input);
  const terms = termsOf(input.query);
  const passages: Passage[] = [];
  const calls = new Map<string | undefined, Passage>();
  const pages = database.prepare('SELECT * FROM pages WHERE key BETWEEN ? AND ? ORDER BY key');
  for (const row of pages.all(...keysOf(number))) {
    const { first, messages } = unpack(row as unknown as PageRow);
    for (const [index, { callId, ...message }] of messages.entries()) {
      const position = first + index;
      const folded = terms.length > 0 ? fold(message.text) : '';
      const isMatch = terms.some((term) => findTerm(message.text, folded, term));
      const call = message.kind === 'tool-result' && calls.get(callId);
      if (call) {
        Object.assign(call, {
          resultPosition: position,
          isError: message.isError,
          isMatch: isMatch || call.isMatch,
        });
        calls.delete(callId);
        continue;
      }
      const isOpen = isSaid(message) || message.kind === 'error';
      const text = message.summary
        ? ''
        : message.text.slice(0, isOpen ? SHOWN_CHARACTERS : OPENING_CHARACTERS);
      const passage = { ...message, text, position, isMatch, isCut: text.length < message.text.length };
      passages.push(passage);
      if (message.kind === 'tool-call') calls.set(callId, passage);
    }
  }
  return { conversation, passages };
}

export function readMessages(database: DatabaseSync, input: Named & { positions: number[] }): string[] {
  const keys = keysOf(lookUp(database, input).number);
  const pageAt = database.prepare(
    'SELECT * FROM pages WHERE key BETWEEN ? AND ? AND first <= ? ORDER BY key DESC LIMIT 1',
  );
  return input.positions.map((position) => {
    const row = pageAt.get(...keys, position) as PageRow | undefined;
    return (row && unpack(row).messages[position - row.first]?.text) ?? '';
  });
}
