import { homedir } from 'node:os';
import { styleText } from 'node:util';
import { eastAsianWidth } from 'get-east-asian-width';
import type { Report } from '../verb.ts';

export type Color = 'green' | 'yellow' | 'blue' | 'red' | 'dim';

const USER_HOME = homedir();
/** Control characters, and the marks that reorder a line. */
const UNSAFE = /[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+/g;
/** ASCII and the shapes of states, which spare most lines the look-ups below. */
const ONE_CELL_EACH = /^[ -~■-◯✕]*$/;
const ZERO_WIDTH = /[\p{Mark}\p{Format}]/u;

/** One line that a terminal can only display. */
export function plain(text: string): string {
  return text.replace(UNSAFE, ' ');
}

/** The same, but keeping lines and tabs. */
export function plainLines(text: string): string {
  return text.replace(UNSAFE, (controls) => controls.replace(/[^\n\t]/g, ''));
}

/** False for a pipe, and with NO_COLOR or a dumb terminal. */
export function hasColors(stream: NodeJS.WriteStream = process.stdout): boolean {
  return Boolean(stream.isTTY) && stream.hasColors();
}

export function paint(
  color: Color | undefined,
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string {
  return color && text && hasColors(stream) ? styleText(color, text, { validateStream: false }) : text;
}

function cellsOf(character: string): number {
  return ZERO_WIDTH.test(character) ? 0 : eastAsianWidth(character.codePointAt(0) ?? 0);
}

/** The terminal cells that a line takes. */
export function widthOf(text: string): number {
  if (ONE_CELL_EACH.test(text)) return text.length;
  return [...text].reduce((sum, character) => sum + cellsOf(character), 0);
}

export function truncate(text: string, cells: number): string {
  if (widthOf(text) <= cells) return text;
  let kept = '';
  let room = cells - 1;
  for (const character of text) {
    room -= cellsOf(character);
    if (room < 0) break;
    kept += character;
  }
  return `${kept}…`;
}

export function shortPath(path: string): string {
  return `${path}/`.startsWith(`${USER_HOME}/`) ? `~${path.slice(USER_HOME.length)}` : path;
}

/** The report of a change that was made. */
export function done(message: string, fields: object): Report {
  return { json: () => ({ success: true, ...fields }), text: () => plainLines(message) };
}
