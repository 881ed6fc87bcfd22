import { eastAsianWidth } from 'get-east-asian-width';

type Width = 0 | 1 | 2;

/** Marks, format characters other than the soft hyphen, and the Hangul jamo that join a syllable. */
const ZERO_WIDTH = /^(?!\xad)[\p{Mn}\p{Me}\p{Cf}\p{Cc}\u1160-\u11ff\ud7b0-\ud7ff]/u;
const PICTOGRAPH = /\p{Extended_Pictographic}/u;
const ZERO_WIDTH_JOINER = 0x200d;
const AS_EMOJI = 0xfe0f;

/** What a cell holds so far, which decides what may still join it. */
const TEXT = 0;
const EMOJI = 1;
const OPEN_EMOJI = 2;
const HALF_FLAG = 3;

const isSkinTone = (codePoint: number): boolean => codePoint >= 0x1f3fb && codePoint <= 0x1f3ff;
const isFlagLetter = (codePoint: number): boolean => codePoint >= 0x1f1e6 && codePoint <= 0x1f1ff;

/** xterm.js packs our state above a cell's width, above one bit that says whether the character joins the cell before it. */
const pack = (state: number, width: number, joins: 0 | 1): number => (state << 3) | (width << 1) | joins;
const widthOf = (properties: number): Width => ((properties >> 1) & 3) as Width;

const known = new Map<number, number>();

function alone(codePoint: number): number {
  if (codePoint >= 0x20 && codePoint < 0x7f) return pack(TEXT, 1, 0);
  let properties = known.get(codePoint);
  if (properties === undefined) {
    const character = String.fromCodePoint(codePoint);
    const state = isFlagLetter(codePoint) ? HALF_FLAG : PICTOGRAPH.test(character) ? EMOJI : TEXT;
    properties = pack(state, ZERO_WIDTH.test(character) ? 0 : eastAsianWidth(codePoint), 0);
    known.set(codePoint, properties);
  }
  return properties;
}

function charProperties(codePoint: number, preceding: number): number {
  const own = alone(codePoint);
  const state = preceding >> 3;
  const width = widthOf(preceding);
  if (codePoint < 0x7f || width === 0) return own;
  if (codePoint === AS_EMOJI) return pack(state, 2, 1);
  if (codePoint === ZERO_WIDTH_JOINER && state === EMOJI) return pack(OPEN_EMOJI, width, 1);
  if (widthOf(own) === 0) return pack(state, width, 1);
  if (state === OPEN_EMOJI && own >> 3 === EMOJI) return pack(EMOJI, 2, 1);
  if (state === EMOJI && isSkinTone(codePoint)) return pack(EMOJI, 2, 1);
  return state === HALF_FLAG && isFlagLetter(codePoint) ? pack(TEXT, 2, 1) : own;
}

const provider = {
  version: 'current',
  wcwidth: (codePoint: number): Width => widthOf(alone(codePoint)),
  charProperties,
};

/**
 * Gives an xterm.js terminal the widths that agents and today's tmux count with. Its own date from 2010.
 * An emoji takes two cells, however many characters make it up.
 */
export function applyUnicodeWidths(terminal: {
  unicode: { register(widths: typeof provider): void; activeVersion: string };
}): void {
  terminal.unicode.register(provider);
  terminal.unicode.activeVersion = provider.version;
}
