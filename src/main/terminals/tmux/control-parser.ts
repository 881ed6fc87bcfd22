export interface ControlEvents {
  /** The answer to one command. `requested` is false for the client's first command and for hooks. */
  reply(reply: { lines: string[]; failed: boolean; requested: boolean }): void;
  output(pane: string, bytes: Buffer): void;
  /** Any other line, such as `%window-renamed @1 name`. */
  notice(name: string, rest: string): void;
}

const NEWLINE = 0x0a;
const BACKSLASH = 0x5c;
const OUTPUT_HEADER = /^%(?:output (%\d+)|extended-output (%\d+) [^:]*:) /;
const MAX_HEADER_BYTES = 64;

/** Undoes tmux's `\ooo` escapes. Other bytes are passed as they are, whole characters or not. */
export function unescapeBytes(escaped: Buffer): Buffer {
  const bytes = Buffer.allocUnsafe(escaped.length);
  let length = 0;
  for (let at = 0; at < escaped.length; at++) {
    let byte = escaped[at]!;
    if (byte === BACKSLASH) {
      byte = ((escaped[at + 1]! & 7) << 6) | ((escaped[at + 2]! & 7) << 3) | (escaped[at + 3]! & 7);
      at += 3;
    }
    bytes[length++] = byte;
  }
  return bytes.subarray(0, length);
}

/** Returns a function that takes a control client's output in any pieces. */
export function parseControl(events: ControlEvents): (chunk: Buffer) => void {
  let unfinished: Buffer[] = [];
  let block: { guard: string; lines: string[] } | undefined;

  function onLine(line: Buffer): void {
    if (block) {
      const text = line.toString();
      // A captured screen may hold such lines too, so the time and number of `%begin` must match.
      const failed = text === `%error ${block.guard}`;
      if (!failed && text !== `%end ${block.guard}`) return void block.lines.push(text);
      const { lines, guard } = block;
      block = undefined;
      return events.reply({ lines, failed, requested: guard.endsWith(' 1') });
    }
    const header = OUTPUT_HEADER.exec(line.toString('latin1', 0, MAX_HEADER_BYTES));
    if (header)
      return events.output((header[1] ?? header[2])!, unescapeBytes(line.subarray(header[0].length)));
    const [name = '', ...words] = line.toString().split(' ');
    if (name === '%begin') block = { guard: words.join(' '), lines: [] };
    else events.notice(name, words.join(' '));
  }

  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, start)) {
      const piece = chunk.subarray(start, end);
      const line = unfinished.length > 0 ? Buffer.concat([...unfinished, piece]) : piece;
      unfinished = [];
      start = end + 1;
      onLine(line);
    }
    if (start < chunk.length) unfinished.push(chunk.subarray(start));
  };
}
