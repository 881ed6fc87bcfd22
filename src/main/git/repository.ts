import { basename, dirname } from 'node:path';
import { entriesOf, type Git, gitFailure, operand } from './git.ts';

/** Where a folder stands in git. Paths are absolute, with links resolved. */
export interface Repository {
  /** The main checkout, or the repository's own folder where it is bare. The same for all its worktrees. */
  root: string;
  /** The git folder that all its worktrees share. */
  commonDir: string;
  /** The git folder of this checkout, which holds its HEAD and index. */
  gitDir: string;
  /** The top of the checkout that holds the folder. Absent in a bare repository. */
  checkout?: string;
  /** Whether that checkout was made by `git worktree add`. */
  isLinked: boolean;
}

export interface ListedWorktree {
  path: string;
  head?: string;
  branch?: string;
  isBare: boolean;
  isLocked: boolean;
  /** Its folder is gone. */
  isPrunable: boolean;
}

export const branchRef = (branch: string): string => `refs/heads/${branch}`;

/** The commit that a ref or revision names, if it names one. */
export function commitOf(git: Git, revision: string): Promise<string | undefined> {
  return git.ask(['rev-parse', '--quiet', '--verify', `${operand(revision)}^{commit}`]);
}

/** Undefined on a detached HEAD. */
export async function currentBranch(git: Git): Promise<string | undefined> {
  return (await git.ask(['symbolic-ref', '--quiet', 'HEAD']))?.replace(/^refs\/heads\//, '');
}

export async function isAncestor(git: Git, ancestor: string, descendant: string): Promise<boolean> {
  return (await git.ask(['merge-base', '--is-ancestor', operand(ancestor), operand(descendant)])) === '';
}

/** A submodule's git folder is elsewhere, and names its checkout. */
async function rootOf(git: Git, commonDir: string): Promise<string> {
  if (basename(commonDir) === '.git') return dirname(commonDir);
  const { code, stdout } = await git.at(commonDir).attempt(['rev-parse', '--show-toplevel']);
  return code === 0 ? stdout.toString().replace(/\n$/, '') : commonDir;
}

/** Undefined for a folder that is in no repository. */
export async function repositoryOf(git: Git): Promise<Repository | undefined> {
  const args = ['rev-parse', '--path-format=absolute', '--git-common-dir', '--git-dir', '--show-toplevel'];
  const places = await git.attempt(args, { env: { LC_ALL: 'C' } });
  // In a bare repository git prints the first two and then fails.
  const [commonDir, gitDir, checkout] = places.stdout.toString().split('\n');
  if (!commonDir || !gitDir) {
    if (/not a git repository \(or any/.test(places.stderr)) return undefined;
    throw gitFailure(git.folder, args, places);
  }
  const isLinked = gitDir !== commonDir;
  const root = checkout && !isLinked ? checkout : await rootOf(git, commonDir);
  return { root, commonDir, gitDir, checkout: checkout || undefined, isLinked };
}

/** Every checkout of the repository, the main one first. */
export async function listWorktrees(git: Git): Promise<ListedWorktree[]> {
  const blocks = (await git.run(['worktree', 'list', '--porcelain'])).split(/\n\n(?=worktree )/);
  return blocks.map((block) => {
    const field = (name: string): string | undefined =>
      new RegExp(`^${name}(?: |$)(.*)`, 'm').exec(block)?.[1];
    return {
      path: field('worktree') ?? '',
      head: field('HEAD')?.replace(/^0+$/, '') || undefined,
      branch: field('branch')?.replace(/^refs\/heads\//, ''),
      isBare: field('bare') !== undefined,
      isLocked: field('locked') !== undefined,
      isPrunable: field('prunable') !== undefined,
    };
  });
}

/** Repositories that lie untracked inside a checkout, by their paths from its top. */
export async function nestedRepositories(git: Git): Promise<string[]> {
  const untracked = entriesOf(await git.run(['ls-files', '-z', '--others', '--exclude-standard']));
  return untracked.filter((path) => path.endsWith('/')).map((path) => path.slice(0, -1));
}
