import { eastAsianWidth } from 'get-east-asian-width';

type Width = 0 | 1 | 2;

/** Marks, format characters other than the soft hyphen, and the Hangul jamo that join a syllable. */
const ZERO_WIDTH = /^(?!\xad)[\p{Mn}\p{Me}\p{Cf}\p{Cc}\u1160-\u11ff\ud7b0-\ud7ff]/u;

const widths = new Map<number, Width>();

function wcwidth(codePoint: number): Width {
  if (codePoint >= 0x20 && codePoint < 0x7f) return 1;
  let width = widths.get(codePoint);
  if (width === undefined) {
    width = ZERO_WIDTH.test(String.fromCodePoint(codePoint)) ? 0 : eastAsianWidth(codePoint);
    widths.set(codePoint, width);
  }
  return width;
}

const provider = {
  version: 'current',
  wcwidth,
  /** xterm.js packs a cell's width above one bit that says whether the character joins the cell before it. */
  charProperties(codePoint: number, preceding: number): number {
    const width = wcwidth(codePoint);
    const precedingWidth = (preceding >> 1) & 3;
    return width === 0 && precedingWidth > 0 ? (precedingWidth << 1) | 1 : width << 1;
  },
};

/** Gives an xterm.js terminal the character widths that programs and tmux count with. Its own date from 2010. */
export function applyUnicodeWidths(terminal: {
  unicode: { register(widths: typeof provider): void; activeVersion: string };
}): void {
  terminal.unicode.register(provider);
  terminal.unicode.activeVersion = provider.version;
}
