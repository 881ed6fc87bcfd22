import type { Span } from './spans.ts';

// What a query means. The index, the check of its candidates and the window's highlights all follow this.

/** Scripts in which a word has no space around it. */
export const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー`;
export const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]`;
/** Where a word begins, or a part of an identifier: get|User|By|Id, refresh_|token, HTTP|Server. */
export const PART_START = String.raw`(?:(?<!${LETTER})|(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}))(?=${LETTER})`;

const AT_PART_START = new RegExp(PART_START, 'vy');
const BEGINS_WITH_LETTER = new RegExp(`^${LETTER}`, 'v');
const ACCENTED = /[\u00c0-\u024f\u1e00-\u1eff]/g;

/** Without case or Latin accents, and as long as before, so that a place in one is the same in the other. */
export function fold(text: string): string {
  return text
    .replace(ACCENTED, (letter) => letter.normalize('NFD').charAt(0))
    .toLowerCase()
    .replaceAll('ς', 'σ');
}

export interface Term {
  /** Folded. */
  text: string;
  pattern: RegExp;
  beginsWithLetter: boolean;
}

/** Words between spaces, and phrases in double quotes. Nothing else has a meaning. */
export function termsOf(query: string): Term[] {
  const pieces = fold(query.normalize()).matchAll(/"([^"]*)(?:"(?!\S)|$)|\S+/g);
  const texts = [...pieces].map(([word, phrase]) => (phrase ?? word).trim()).filter(Boolean);
  return [...new Set(texts)].map((text) => ({
    text,
    pattern: new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, '\\s+'), 'g'),
    beginsWithLetter: BEGINS_WITH_LETTER.test(text),
  }));
}

/** The first match at or after `from`. `folded` is `fold(text)`. */
export function findTerm(text: string, folded: string, term: Term, from = 0): Span | undefined {
  const { pattern } = term;
  pattern.lastIndex = from;
  for (let match = pattern.exec(folded); match; match = pattern.exec(folded)) {
    AT_PART_START.lastIndex = match.index;
    if (!term.beginsWithLetter || AT_PART_START.test(text)) return [match.index, pattern.lastIndex];
    pattern.lastIndex = match.index + 1;
  }
  return undefined;
}

/** All matches, in order, with those that overlap made one. */
export function findAll(text: string, terms: Term[]): Span[] {
  const folded = fold(text);
  const spans: Span[] = [];
  for (const term of terms) {
    for (let span = findTerm(text, folded, term); span; span = findTerm(text, folded, term, span[1]))
      spans.push(span);
  }
  const merged: Span[] = [];
  for (const span of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1]);
    else merged.push(span);
  }
  return merged;
}
