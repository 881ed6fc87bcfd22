import { fold, LETTER, PART_START, type Term, UNSPACED } from '../../shared/search-text.ts';

// The index holds, for each place where a match may begin, the text from there on: the rest of an identifier, or two
// characters of an unspaced script. Every match is then a prefix of one of these words.

const MAX_WORD_LENGTH = 24;
/** A quick first cut, after which each distinct piece is looked at once. */
const PIECE = /[\w\u0080-\uffff]+/g;
const PLAIN = /^[A-Z]?[a-z\d]*$/;
const RUN = new RegExp(`([${UNSPACED}]+)|${LETTER}[${LETTER}_]*`, 'gv');
const PART_STARTS = new RegExp(PART_START, 'gv');

const clip = (word: string): string => word.slice(0, MAX_WORD_LENGTH).replace(/[\ud800-\udbff]$/, '');

function pairsOf(run: string): string[] {
  return [...run].map((character, index, all) => character + (all[index + 1] ?? ''));
}

/** The distinct words of a text, as the index takes them. */
export function wordsOf(text: string): string {
  const words = new Set<string>();
  for (const piece of new Set(text.match(PIECE))) {
    if (PLAIN.test(piece)) {
      words.add(piece.slice(0, MAX_WORD_LENGTH).toLowerCase());
      continue;
    }
    for (const [run, unspaced] of piece.matchAll(RUN)) {
      if (unspaced) {
        for (const pair of pairsOf(run)) words.add(pair);
        continue;
      }
      const folded = fold(run);
      for (const { index } of run.matchAll(PART_STARTS))
        words.add(clip(folded.slice(index, index + MAX_WORD_LENGTH)));
    }
  }
  return [...words].join(' ');
}

/** An FTS5 query for the pages that may hold a term. Empty for one without a letter, which any page may hold. */
export function candidateQuery({ text }: Term): string {
  const words = [...text.matchAll(RUN)].flatMap(({ 0: run, 1: unspaced, index }) => {
    if (!unspaced) return `"${clip(run)}"${index + run.length === text.length ? '*' : ''}`;
    const pairs = pairsOf(run);
    return pairs.length === 1 ? `"${run}"*` : pairs.slice(0, -1).map((pair) => `"${pair}"`);
  });
  return [...new Set(words)].join(' ');
}
