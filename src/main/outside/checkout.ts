import { execFile } from 'node:child_process';
import { basename, dirname } from 'node:path';
import { MusterError } from '../../shared/errors.ts';
import type { Checkout } from '../../shared/live-agent.ts';
import type { Environment } from '../system/environment.ts';

const GIT_DEADLINE_MS = 10_000;

/** The branch and worktree of a folder. Undefined outside a git worktree. */
export async function checkoutOf(folder: string, { PATH, HOME }: Environment): Promise<Checkout | undefined> {
  const git = (...args: string[]): Promise<string | undefined> =>
    new Promise((resolve, reject) => {
      execFile(
        'git',
        ['-C', folder, ...args],
        { env: { PATH, HOME }, timeout: GIT_DEADLINE_MS },
        (error, out) => {
          if (error?.code === 'ENOENT')
            reject(new MusterError('NOT_INSTALLED', '"git" was not found on your PATH. Install it.'));
          else resolve(error ? undefined : out.replace(/\n$/, ''));
        },
      );
    });
  const path = (flag: string): Promise<string | undefined> =>
    git('rev-parse', '--path-format=absolute', flag);
  const [worktree, own, common = '', branch, commit] = await Promise.all([
    path('--show-toplevel'),
    path('--git-dir'),
    path('--git-common-dir'),
    git('branch', '--show-current'),
    git('rev-parse', '--verify', '--short', 'HEAD'),
  ]);
  if (!worktree) return undefined;
  const main = basename(common) === '.git' ? dirname(common) : common;
  return { branch: branch || undefined, commit, worktree, linkedTo: own === common ? undefined : main };
}
