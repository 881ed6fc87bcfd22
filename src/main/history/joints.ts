import { fold, type Term } from '../../shared/search-text.ts';

// The index knows which words a page has, and not their order. So that a phrase of common words need not read every
// page, each also has a Bloom filter of its joints: the letters on both sides of each gap between words.

/** Two fit one of SQLite's pages. */
export const FILTER_BYTES = 2000;
const BITS = FILTER_BYTES * 8;
const LETTERS_A_SIDE = 3;

/** Digits, and the alphabets that come before Unicode's further spaces. */
const isLetter = (code: number): boolean =>
  (code >= 0x61 && code <= 0x7a) || (code >= 0x30 && code <= 0x39) || (code >= 0xc0 && code < 0x1680);

/** Calls `visit` with two bits for each joint of a folded text. */
function forEachBit(folded: string, visit: (bit: number) => void): void {
  // Each letter's hash is shifted out of `recent` as many letters later as a joint has.
  const shift = Math.ceil(32 / (2 * LETTERS_A_SIDE));
  let recent = 0;
  let letters = 0;
  let gaps = 0;
  for (let index = 0; index < folded.length; index++) {
    const code = folded.charCodeAt(index);
    if (!isLetter(code)) {
      gaps |= 1;
      continue;
    }
    recent = (recent << shift) ^ Math.imul(code, 0x9e3779b1);
    gaps <<= 1;
    if (++letters < 2 * LETTERS_A_SIDE || !(gaps & (1 << LETTERS_A_SIDE))) continue;
    const hash = Math.imul(recent ^ (recent >>> 15), 0x85ebca6b);
    visit((hash >>> 18) % BITS);
    visit((hash >>> 4) % BITS);
  }
}

export function jointFilter(texts: string[]): Uint8Array {
  const filter = new Uint8Array(FILTER_BYTES);
  for (const text of texts)
    forEachBit(fold(text), (bit) => (filter[bit >> 3] = (filter[bit >> 3] ?? 0) | (1 << (bit & 7))));
  return filter;
}

/** The bits that are set in the filter of every page that holds a term. None for a term without joints. */
export function jointBits({ text }: Term): number[] {
  const bits = new Set<number>();
  forEachBit(text, (bit) => bits.add(bit));
  return [...bits];
}
