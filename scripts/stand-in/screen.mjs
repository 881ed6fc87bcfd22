// Output that stays, above one live line (the prompt, the busy line or a question) that is erased and redrawn.
import { stripVTControlCharacters } from 'node:util';

const paint = (code) => (text) => `\x1b[${code}m${text}\x1b[0m`;
export const [bold, dim, red, green, yellow, cyan] = [1, 2, 31, 32, 33, 36].map(paint);

let live = '';

function eraseLive() {
  const rowsOf = (line) => Math.ceil([...line].length / (process.stdout.columns || 80)) || 1;
  const rows = stripVTControlCharacters(live)
    .split('\n')
    .reduce((sum, line) => sum + rowsOf(line), 0);
  return `\r${rows > 1 ? `\x1b[${rows - 1}A` : ''}\x1b[J`;
}

export function showLive(text) {
  process.stdout.write(eraseLive() + text);
  live = text;
}

export function appendLive(text) {
  process.stdout.write(text);
  live += text;
}

/** Keeps the live line on the screen for good. */
export function keepLive() {
  process.stdout.write('\n\n');
  live = '';
}

export function print(text) {
  process.stdout.write(`${eraseLive()}${text}\n\n${live}`);
}

/** Writes the program status sequence, OSC 7501. */
export function reportStatus(state, message, blockedBy = 'permission') {
  const kind = state === 'blocked' ? `:kind=${blockedBy}` : '';
  const msg = message ? `:msg=${Buffer.from(message).toString('base64')}` : '';
  process.stdout.write(`\x1b]7501;state=${state}:app=stand-in${kind}${msg}\x1b\\`);
}
