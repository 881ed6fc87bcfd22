import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { InputStep } from '../agents/adapter.ts';
import { pasteText } from '../terminals/paste-text.ts';

/** A terminal that edits lines for its program drops what exceeds 1 kB (macOS) or 4 kB (Linux). This many characters fit. */
const PIECE = /[^]{1,250}/gu;
/** After some text, Ctrl+D hands it to the program without ending the line. */
const HAND_OVER = '\x04';

const output = async (program: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(program, args, { env: { PATH: '/usr/bin:/bin' }, timeout: 10_000 })).stdout;

async function isInLineMode(pid: number): Promise<boolean> {
  const device =
    process.platform === 'linux'
      ? ['-F', `/proc/${pid}/fd/0`]
      : ['-f', `/dev/${(await output('ps', '-o', 'tty=', '-p', String(pid))).trim()}`];
  return /\sicanon\b/.test(await output('stty', ...device, '-a'));
}

/** Outside a bracketed paste a line end is Enter, and a tab asks for completions. */
export function asOneLine(text: string): string {
  return pasteText(text).replace(/[\r\t]/g, ' ');
}

/** How to type one line, of any length, into a program that takes no pastes. */
export async function lineInput(line: string, pid: number | undefined): Promise<InputStep> {
  const pieces = line.match(PIECE) ?? [];
  // The mode is hidden behind a wrapper such as sudo, where Ctrl+D could be taken as a key.
  const needsPieces = pieces.length > 1 && pid !== undefined && (await isInLineMode(pid).catch(() => false));
  return needsPieces ? { keys: pieces.join(HAND_OVER) } : { paste: line };
}
