import type { Readable } from 'node:stream';
import { lineReader } from '../../shared/lines.ts';
import { MAX_REQUEST_BYTES } from '../../shared/wire.ts';

const MAX_DEPTH = 200;
const MAX_VALUES = 100_000;
const TOO_LONG = `A request may be at most ${MAX_REQUEST_BYTES / 1024 / 1024} MB.`;

/** Looked at before it is parsed: a schema recurses once a level, and describes each value that is wrong. */
function limitPassedBy(json: string): string | undefined {
  if (json.length > MAX_REQUEST_BYTES) return TOO_LONG;
  let depth = 0;
  let values = 0;
  let isText = false;
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '"') isText = !isText;
    else if (isText) at += character === '\\' ? 1 : 0;
    else if (character === ']' || character === '}') depth--;
    else if (character === '[' || character === '{' || character === ',') {
      if (character !== ',' && ++depth > MAX_DEPTH)
        return `A request may be nested at most ${MAX_DEPTH} deep.`;
      if (++values > MAX_VALUES) return `A request may hold at most ${MAX_VALUES} values.`;
    }
  }
  return undefined;
}

/**
 * Passes on each whole line that is within the limits. `take` returns a complaint for one that is no request. After
 * the first complaint the rest is dropped unread, so that a flood of garbage costs one refusal.
 */
export function readRequests(
  stream: Readable,
  take: (line: string) => string | undefined,
  refuse: (complaint: string) => void,
): void {
  let complaint: string | undefined;
  const read = lineReader((line) => (complaint ??= limitPassedBy(line) ?? take(line)));
  stream.setEncoding('utf8').on('data', function onData(chunk: string) {
    if (read(chunk) > MAX_REQUEST_BYTES) complaint ??= TOO_LONG;
    if (complaint === undefined) return;
    stream.off('data', onData).resume();
    refuse(complaint);
  });
}
