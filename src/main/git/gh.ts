import { execFile } from 'node:child_process';
import { MusterError } from '../../shared/errors.ts';
import type { Environment } from '../system/environment.ts';

const TIMEOUT_MS = 60_000;

interface Context {
  environment: { get(): Promise<Environment> };
  closing: AbortSignal;
}

/** Runs the user's own `gh`. It fails as `UNCONFIRMED` if it was cut off, and so may have done its work. */
export async function runGh(
  { environment, closing }: Context,
  cwd: string,
  args: string[],
  input = '',
): Promise<string> {
  const env = { ...(await environment.get()), GH_PROMPT_DISABLED: '1', GIT_OPTIONAL_LOCKS: '0' };
  return new Promise((resolve, reject) => {
    const child = execFile(
      'gh',
      args,
      { cwd, env, timeout: TIMEOUT_MS, signal: closing },
      (error, stdout, stderr) => {
        if (!error) resolve(stdout);
        else if (error.code === 'ENOENT')
          reject(
            new MusterError(
              'NOT_INSTALLED',
              'gh was not found on your PATH. Install the GitHub CLI, and sign in.',
            ),
          );
        else if (error.signal || closing.aborted)
          reject(
            new MusterError(
              'UNCONFIRMED',
              'gh was cut off before it answered. Look on GitHub for what it did.',
            ),
          );
        else reject(new MusterError('GIT_FAILED', `gh failed: ${stderr.trim() || error.message}`));
      },
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}
