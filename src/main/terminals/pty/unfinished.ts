/** A longer sequence is an image or the like, which no snapshot restores anyway. */
const MAX_BYTES = 16_384;

const UNFINISHED_ESCAPE = /^\x1b(?:[ -/]*|\[[ -?]*|[\]P^_X][^\x07\x18\x1a]*)$/;
const UNFINISHED_CHARACTER = /(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})$/;

/** The escape sequence or UTF-8 character that the output stops in the middle of. One character stands for each byte. */
export function unfinishedTail(output: string): string {
  const escape = output.lastIndexOf('\x1b');
  const tail = escape === -1 ? '' : output.slice(escape);
  if (tail.length <= MAX_BYTES && UNFINISHED_ESCAPE.test(tail)) return tail;
  return UNFINISHED_CHARACTER.exec(output.slice(-3))?.[0] ?? '';
}
