import type { PastMessage, Snippet } from '../../../shared/history.ts';
import { findAll, type Term } from '../../../shared/search-text.ts';

const LEAD_CHARACTERS = 40;
const LENGTH = 260;
const MARKDOWN_MARKS = /\*\*|`+/g;

const onOneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').replace(/\p{Cs}/gu, '');

/** The text around the match that begins at `at`. */
export function snippetOf(message: PastMessage, position: number, terms: Term[], at = 0): Snippet {
  const start = Math.max(at - LEAD_CHARACTERS, 0);
  const lead = onOneLine(message.text.slice(start, at));
  const rest = message.text.slice(at, at + LENGTH);
  const line = [
    start > 0 ? `…${lead.replace(/^\S{0,16} /, '')}` : lead.trimStart(),
    onOneLine(rest).trim(),
    at + LENGTH < message.text.length ? '…' : '',
  ].join('');
  const hidesMarks = message.kind === 'assistant' && !terms.some((term) => /[*`]/.test(term.text));
  const text = hidesMarks ? line.replace(MARKDOWN_MARKS, '') : line;
  return { position, kind: message.kind, at: message.at, text, matches: findAll(text, terms) };
}
