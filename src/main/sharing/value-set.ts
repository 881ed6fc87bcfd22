import type { Finding } from './secret-rules.ts';

export const MIN_VALUE_LENGTH = 4;

const openingAt = (text: string, at: number): number =>
  (text.charCodeAt(at) << 21) ^
  (text.charCodeAt(at + 1) << 14) ^
  (text.charCodeAt(at + 2) << 7) ^
  text.charCodeAt(at + 3);

/** Finds any of many values in one pass over a text. A regular expression of thousands would be too large. */
export class ValueSet {
  readonly #kinds = new Map<string, string>();
  readonly #lengthsByOpening = new Map<number, Set<number>>();

  /** A value keeps the first kind that it was given. */
  add(value: string, kind: string): void {
    if (value.length < MIN_VALUE_LENGTH || this.#kinds.has(value)) return;
    this.#kinds.set(value, kind);
    const opening = openingAt(value, 0);
    this.#lengthsByOpening.set(
      opening,
      (this.#lengthsByOpening.get(opening) ?? new Set<number>()).add(value.length),
    );
  }

  findIn(text: string): Finding[] {
    const found: Finding[] = [];
    for (let start = 0; start <= text.length - MIN_VALUE_LENGTH; start++) {
      const lengths = this.#lengthsByOpening.get(openingAt(text, start));
      if (!lengths) continue;
      for (const length of lengths) {
        const kind = this.#kinds.get(text.slice(start, start + length));
        if (kind) found.push({ kind, start, end: Math.min(start + length, text.length) });
      }
    }
    return found;
  }
}
