import type { Adapter } from '../agents/adapter.ts';
import { DONE_MARKER } from '../agents/sentinel.ts';
import { unwrap } from './unwrap.ts';

const MAX_LINES = 10;
const MAX_LINE_LENGTH = 400;

/** Box lines, blocks and the Braille dots that logos are drawn with. */
const ONLY_DRAWING = /^[\s\u2500-\u259f\u2800-\u28ff]*$/;
const LEFT_FRAME = /^(?: *[│┃║])+/;
const RIGHT_FRAME = /[ │┃║█]/;

function unframed(row: string): string {
  let end = row.length;
  while (end > 0 && RIGHT_FRAME.test(row.charAt(end - 1))) end--;
  return row.slice(0, end).replace(LEFT_FRAME, (frame) => ' '.repeat(frame.length));
}

/** What a card shows of a terminal's rows: its last lines of words, with the spacing of a wide screen taken out. */
export function lastLines(
  rows: string[],
  adapter: Pick<Adapter, 'outputRows'> | undefined,
  columns = Infinity,
): string[] {
  const words = (adapter?.outputRows?.(rows) ?? rows).map((row) => {
    const clean = row.slice(0, MAX_LINE_LENGTH).replace(/\p{Cc}/gu, ' ');
    return ONLY_DRAWING.test(clean) || clean.includes(DONE_MARKER) ? '' : unframed(clean);
  });
  const lines = unwrap(words, columns)
    .filter(Boolean)
    .slice(-MAX_LINES)
    // Its end is what a card has room for.
    .map((line) => line.slice(-MAX_LINE_LENGTH).toWellFormed());
  const indent = Math.min(...lines.map((line) => line.search(/\S/)));
  return lines.map((line) => line.slice(indent).replace(/ {5,}/g, '    '));
}
