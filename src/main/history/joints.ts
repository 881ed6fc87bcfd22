import { fold, type Term } from '../../shared/search-text.ts';

// The index knows which words a page has, and not their order. So that a phrase of common words need not read every
// page, each also has a Bloom filter of its joints: the letters on both sides of each gap between words.

/** One fits one of SQLite's pages. */
export const FILTER_BYTES = 4000;
const BITS = FILTER_BYTES * 8;
const BITS_A_JOINT = 3;
/** The short joint serves short words. The long one tells `error config` from `error context`. */
const LETTERS_A_SIDE = [3, 4];

/** Digits, and the alphabets that come before Unicode's further spaces. */
const isLetter = (code: number): boolean =>
  (code >= 0x61 && code <= 0x7a) || (code >= 0x30 && code <= 0x39) || (code >= 0xc0 && code < 0x1680);

const isSpace = (code: number): boolean => code === 0x20 || /\s/.test(String.fromCharCode(code));

function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

/** Calls `visit` with the bits of each joint of a folded text. */
function forEachBit(folded: string, visit: (bit: number) => void): void {
  const letters: number[] = [];
  /** Before which letter, and whether the gap is all spacing. */
  const gaps: { at: number; isSpacing: boolean }[] = [];
  let gap: (typeof gaps)[number] | undefined;
  for (let index = 0; index < folded.length; index++) {
    const code = folded.charCodeAt(index);
    if (isLetter(code)) {
      letters.push(code);
      gap = undefined;
      continue;
    }
    if (!gap) gaps.push((gap = { at: letters.length, isSpacing: true }));
    gap.isSpacing &&= isSpace(code);
  }
  for (const { at, isSpacing } of gaps) {
    for (const side of LETTERS_A_SIDE) {
      if (at < side || at + side > letters.length) break;
      let hash = Number(isSpacing);
      for (let index = at - side; index < at + side; index++)
        hash = Math.imul(hash, 0x01000193) ^ (letters[index] ?? 0);
      for (let count = 0; count < BITS_A_JOINT; count++) visit((hash = mix(hash)) % BITS);
    }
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
