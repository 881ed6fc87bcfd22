import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** The version of this tmux, if it runs and is 3.2 or later. */
export async function usableTmuxVersion(executable: string): Promise<string | undefined> {
  const result = await promisify(execFile)(executable, ['-V'], { timeout: 10_000 }).catch(() => undefined);
  return usableVersionIn(result?.stdout ?? '');
}

/** The same, from what `tmux -V` printed. */
export function usableVersionIn(output: string): string | undefined {
  const match = /^tmux (?:next-)?((\d+)\.(\d+)\S*)/.exec(output);
  if (!match) return undefined;
  return Number(match[2]) * 100 + Number(match[3]) >= 302 ? match[1] : undefined;
}
