import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { MusterError } from '../../../shared/errors.ts';
import { entriesOf, type Git } from '../../git/git.ts';
import { workingTree } from '../../git/snapshot.ts';

/** Each look at a checkout reads its untracked files whole, and stores them among git's objects. */
const MAX_UNTRACKED_FILES = 20_000;
const MAX_UNTRACKED_MEGABYTES = 200;

export interface PathStatus {
  isStaged: boolean;
  isUnstaged: boolean;
  isUntracked: boolean;
  isConflicted: boolean;
}

export interface CheckoutStatus {
  head?: string;
  branch?: string;
  unpushed?: number;
  /** Every path that differs from the last commit. */
  paths: Map<string, PathStatus>;
}

/** How many fields come before the path, by the kind of entry. */
const FIELDS: Record<string, number> = { '1': 8, u: 10, '?': 1 };

export async function readStatus(git: Git): Promise<CheckoutStatus> {
  const args = ['status', '--porcelain=v2', '-z', '--branch', '--no-renames', '--untracked-files=all'];
  const headers = new Map<string, string | undefined>();
  const paths = new Map<string, PathStatus>();
  for (const entry of entriesOf(await git.run([...args, '--ignore-submodules=dirty']))) {
    const fields = entry.split(' ');
    const [kind = '', code = '', value] = fields;
    if (kind === '#') {
      headers.set(code, value);
      continue;
    }
    // A nested repository ends with a slash, and a file that left the index is listed twice.
    const path = fields.slice(FIELDS[kind]).join(' ').replace(/\/$/, '');
    paths.set(path, {
      isStaged: (kind === '1' && code[0] !== '.') || paths.has(path),
      isUnstaged: kind !== '1' || code[1] !== '.',
      isUntracked: kind === '?',
      isConflicted: kind === 'u',
    });
  }
  const [head, branch, ahead] = ['oid', 'head', 'ab'].map((name) => headers.get(`branch.${name}`));
  return {
    head: head === '(initial)' ? undefined : head,
    branch: branch === '(detached)' ? undefined : branch,
    unpushed: ahead === undefined ? undefined : Number(ahead),
    paths,
  };
}

async function refuseBulk(git: Git, { paths }: CheckoutStatus): Promise<void> {
  const untracked = [...paths].filter(([, { isUntracked }]) => isUntracked).map(([path]) => path);
  const refusal = (amount: string, example = ''): MusterError =>
    new MusterError(
      'LIMIT_REACHED',
      `${git.folder} holds more than ${amount}, such as ${example}. Add what is generated to .gitignore.`,
    );
  if (untracked.length > MAX_UNTRACKED_FILES)
    throw refusal(`${MAX_UNTRACKED_FILES} untracked files`, untracked[untracked.length >> 1]);
  const sizes = await Promise.all(
    untracked.map(async (path) => (await lstat(join(git.folder, path)).catch(() => undefined))?.size ?? 0),
  );
  if (sizes.reduce((sum, size) => sum + size, 0) > MAX_UNTRACKED_MEGABYTES * 2 ** 20)
    throw refusal(
      `${MAX_UNTRACKED_MEGABYTES} MB of untracked files`,
      untracked[sizes.indexOf(Math.max(...sizes))],
    );
}

/** A checkout as it is now. `tree` holds its uncommitted work, and is `head` itself where there is none. */
export async function readCheckout(git: Git): Promise<CheckoutStatus & { tree: string }> {
  const status = await readStatus(git);
  if (status.head && status.paths.size === 0) return { ...status, tree: status.head };
  await refuseBulk(git, status);
  return { ...status, tree: await workingTree(git) };
}

export const emptyTree = (git: Git): Promise<string> => git.run(['hash-object', '-t', 'tree', '/dev/null']);
