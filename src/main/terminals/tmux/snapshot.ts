import { stripVTControlCharacters } from 'node:util';
import type { TerminalSize } from '../terminal-host.ts';
import type { Command } from './commands.ts';
import type { Replies } from './control-client.ts';
import { unescapeBytes } from './control-parser.ts';

const CSI = '\x1b[';

/** What restores each of tmux's flags when it is set. An older tmux leaves a flag it does not know empty. */
const MODES = {
  insert_flag: `${CSI}4h`,
  keypad_cursor_flag: `${CSI}?1h`,
  keypad_flag: '\x1b=',
  mouse_standard_flag: `${CSI}?1000h`,
  mouse_button_flag: `${CSI}?1002h`,
  mouse_all_flag: `${CSI}?1003h`,
  mouse_sgr_flag: `${CSI}?1006h`,
  bracket_paste_flag: `${CSI}?2004h`,
};

const FIELDS = [
  'version',
  'pane_width',
  'pane_height',
  'cursor_x',
  'cursor_y',
  'cursor_flag',
  'wrap_flag',
  'origin_flag',
  'scroll_region_upper',
  'scroll_region_lower',
  'alternate_on',
  'alternate_saved_x',
  'alternate_saved_y',
  ...(Object.keys(MODES) as (keyof typeof MODES)[]),
] as const;

type PaneState = Record<(typeof FIELDS)[number], number>;

export interface Snapshot {
  bytes: Buffer;
  size: TerminalSize;
  /** The next character wraps, a state that no cursor movement restores. */
  atMargin: boolean;
}

export function readSnapshot(pane: string, withHistory: boolean): Command[] {
  const capture = ['capture-pane', '-p', '-t', pane];
  return [
    ['display-message', '-p', '-t', pane, FIELDS.map((field) => `#{${field}}`).join(',')],
    [...capture, '-e', '-J', '-S', withHistory ? '-' : '0'],
    // While the alternate screen is up: the screen that it covers, and its own rows.
    [...capture, '-e', '-J', '-a', '-q'],
    [...capture, '-e', '-N'],
    // The start of an escape sequence whose end has yet to come.
    [...capture, '-P', '-C'],
  ];
}

/** The sequences with which tmux sets a background, or sets or resets attributes such as inverse video. */
const FILL = /\x1b\[(?:((?:4\d|10\d)[\d;]*)|(\d(?:;\d)*))m/g;

/**
 * tmux pads captured lines with spaces and lets colours run on from one line into the next.
 * This drops the padding where it is invisible, and keeps a background from filling the row that scrolls in.
 */
export function joinLines(
  lines: string[],
  newline: string,
  keepPadding?: (index: number) => boolean,
): string {
  let background = '';
  let inverse = false;
  const tidied = lines.map((line, index) => {
    const opening = background;
    for (const [sequence, colour, attributes] of line.matchAll(FILL)) {
      if (colour) background = colour === '49' ? '' : sequence;
      if (attributes?.startsWith('0')) [background, inverse] = ['', false];
      if (attributes?.includes('7')) inverse = true;
    }
    if (background) return `${opening}${line}${CSI}49m`;
    return opening + (inverse || keepPadding?.(index) ? line : line.trimEnd());
  });
  return tidied.join(newline);
}

function moveTo(row: number, col: number): string {
  return `${CSI}${row + 1};${col + 1}H`;
}

function drawLines(lines: string[], { pane_width: cols, pane_height: rows }: PaneState): string {
  // Spaces that wrap make a row of their own, and without it the screen would be one row off.
  const wrapsOnScreen = (index: number): boolean =>
    index >= lines.length - rows && stripVTControlCharacters(lines[index]!).length > cols;
  return `${joinLines(lines, '\r\n', wrapsOnScreen)}${CSI}0m\x0f`;
}

/** Before 3.4, tmux gives one cell to emoji such as ⚠️, where agents and the window give two. */
const NARROW_EMOJI = /(?<!\p{Emoji_Presentation})\ufe0f\u20e3?/gu;
const EMOJI_GAP = new RegExp(`(${NARROW_EMOJI.source}(?:\\x1b\\[[\\d;:]*m)*) `, 'gu');

/** A full-screen program steps over the emoji's second cell, which that tmux then keeps as a space. */
function withoutEmojiGaps(row: string, { version }: PaneState): string {
  return version < 3.4 ? row.replace(EMOJI_GAP, '$1') : row;
}

/** Any other program writes straight on, so that tmux has the cursor one cell short for each emoji before it. */
function cursorColumn(rows: string[], { version, alternate_on, cursor_x, cursor_y }: PaneState): number {
  if (!(version < 3.4) || alternate_on) return cursor_x;
  const emoji = [...stripVTControlCharacters(rows[cursor_y] ?? '').matchAll(NARROW_EMOJI)];
  return cursor_x + emoji.filter(({ index }, earlier) => index - earlier <= cursor_x).length;
}

function drawAlternate(covered: string[], rows: string[], state: PaneState): string {
  const { pane_width: width, pane_height: height, alternate_saved_x: x, alternate_saved_y: y } = state;
  return [
    `${CSI}H${CSI}J${drawLines(covered.slice(0, height), state)}`,
    `${moveTo(Math.min(y, height), Math.min(x, width))}${CSI}?1049h${CSI}?7l`,
    ...rows.map((row, index) => moveTo(index, 0) + withoutEmojiGaps(row, state)),
    `${CSI}0m\x0f${CSI}?7h`,
  ].join('');
}

function restoreModes(state: PaneState): string {
  const top = state.scroll_region_upper;
  return [
    `${CSI}${top + 1};${state.scroll_region_lower + 1}r`,
    state.origin_flag ? `${CSI}?6h` : '',
    moveTo(state.cursor_y - (state.origin_flag ? top : 0), state.cursor_x),
    state.cursor_flag ? `${CSI}?25h` : `${CSI}?25l`,
    state.wrap_flag ? '' : `${CSI}?7l`,
    ...Object.entries(MODES).map(([flag, sequence]) => (state[flag as keyof PaneState] ? sequence : '')),
  ].join('');
}

export function buildSnapshot([
  fields = [],
  lines = [],
  covered = [],
  rows = [],
  pending = [],
]: Replies): Snapshot {
  const values = (fields[0] ?? '').split(',');
  const state = Object.fromEntries(
    FIELDS.map((field, index) => [field, parseFloat(values[index] ?? '')]),
  ) as PaneState;
  const text = [
    // tmux marks line-drawing characters by shifting to the second character set.
    '\x1b)0',
    drawLines(lines, state),
    state.alternate_on ? drawAlternate(covered, rows, state) : '',
    restoreModes({ ...state, cursor_x: cursorColumn(rows, state) }),
  ].join('');
  return {
    bytes: Buffer.concat([Buffer.from(text), unescapeBytes(Buffer.from(pending.join('')))]),
    size: { cols: state.pane_width, rows: state.pane_height },
    atMargin: state.cursor_x >= state.pane_width,
  };
}
