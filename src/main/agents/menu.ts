import type { InputStep } from './adapter.ts';

const NUMBERED_OPTION = /^[\s│┃]*([❯›●>→])?\s*(\d)\.\s+(.*?)[\s│┃]*$/;

export const KEYS = {
  enter: '\r',
  escape: '\x1b',
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
};

export interface Menu {
  options: string[];
  /** The option that the cursor is on, from 0. */
  selected: number;
  /** The line of the first option. */
  start: number;
}

/** The last numbered menu that starts after the line `after`. */
export function readNumberedMenu(lines: string[], after = -1): Menu | undefined {
  const start = lines.findLastIndex((line) => NUMBERED_OPTION.exec(line)?.[2] === '1');
  if (start <= after) return undefined;
  const matches = lines
    .slice(start)
    .flatMap((line) => [NUMBERED_OPTION.exec(line)].filter((match) => match !== null));
  return {
    start,
    options: matches.map((match) => match[3] ?? ''),
    selected: Math.max(
      matches.findIndex((match) => match[1]),
      0,
    ),
  };
}

/** A menu without numbers: the line with the cursor, and those around it whose text starts in the same column. */
export function readPlainMenu(
  lines: string[],
  cursor: RegExp,
  after: number,
  footer: RegExp,
): Menu | undefined {
  const row = lines.findLastIndex((line) => cursor.test(line));
  if (row <= after) return undefined;
  const column = cursor.exec(lines[row] ?? '')?.[0].length ?? 0;
  const isOption = (line = ''): boolean => line.search(/\S/) === column && !footer.test(line);
  let [start, end] = [row, row + 1];
  while (isOption(lines[start - 1])) start--;
  while (isOption(lines[end])) end++;
  return {
    start,
    selected: row - start,
    options: lines.slice(start, end).map((line) => line.slice(column).trim()),
  };
}

/** Moves a menu's cursor to an option, one key at a time. */
export function moveCursor(from: number, to: number, back = KEYS.up, forward = KEYS.down): InputStep[] {
  return Array.from({ length: Math.abs(to - from) }, () => ({ keys: to < from ? back : forward }));
}
