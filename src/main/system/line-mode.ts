import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const output = async (program: string, ...args: string[]): Promise<string> =>
  (await promisify(execFile)(program, args, { env: { PATH: '/usr/bin:/bin' }, timeout: 10_000 })).stdout;

/** Whether the terminal edits lines for this process, as for `read`. False where that is hidden, as behind sudo. */
export async function isInLineMode(pid: number | undefined): Promise<boolean> {
  if (pid === undefined) return false;
  try {
    const device =
      process.platform === 'linux'
        ? ['-F', `/proc/${pid}/fd/0`]
        : ['-f', `/dev/${(await output('ps', '-o', 'tty=', '-p', String(pid))).trim()}`];
    return /\sicanon\b/.test(await output('stty', ...device, '-a'));
  } catch {
    return false;
  }
}
