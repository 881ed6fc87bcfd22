import { fold, LETTER, PART_START, type Term, UNSPACED } from '../../shared/search-text.ts';

// The index holds, for each place where a match may begin, the text from there on: the rest of an identifier, or two
// characters of an unspaced script. Every match is then a prefix of one of these words.

const MAX_WORD_LENGTH = 24;
/** A quick first cut, after which each distinct piece is looked at once. */
const PIECE = /[\w\u0080-\uffff]+/g;
const PLAIN = /^[A-Z]?[a-z\d]*$/;
const RUN = new RegExp(`([${UNSPACED}]+)|${LETTER}[${LETTER}_]*`, 'gv');
const PART_STARTS = new RegExp(`${PART_START}.`, 'gv');
const IS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'v');

const clip = (word: string): string => word.slice(0, MAX_WORD_LENGTH).replace(/[\ud800-\udbff]$/, '');

function pairsOf(run: string): string[] {
  return [...run].map((character, index, all) => character + (all[index + 1] ?? ''));
}

function wordsOfPiece(piece: string): string {
  if (PLAIN.test(piece)) return piece.slice(0, MAX_WORD_LENGTH).toLowerCase();
  const words: string[] = [];
  // `matchAll` would copy these long patterns at each call.
  for (const run of piece.match(RUN) ?? []) {
    if (IS_UNSPACED.test(run)) {
      words.push(pairsOf(run).join(' '));
      continue;
    }
    const folded = fold(run);
    for (let start = PART_STARTS.exec(run); start; start = PART_STARTS.exec(run))
      words.push(clip(folded.slice(start.index, start.index + MAX_WORD_LENGTH)));
  }
  return words.join(' ');
}

/** The words of a text, as the index takes them. */
export function wordsOf(text: string): string {
  return Array.from(new Set(text.match(PIECE)), wordsOfPiece).join(' ');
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
