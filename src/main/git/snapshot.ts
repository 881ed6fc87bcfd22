import { lstatSync } from 'node:fs';
import { copyFile, mkdtemp, rm, stat, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorCode } from '../system/files.ts';
import { entriesOf, type Git, type GitOptions } from './git.ts';
import { commitOf, nestedRepositories } from './repository.ts';

/** Muster's own commits must not depend on the user having told git who they are. */
const IDENTITY = {
  GIT_AUTHOR_NAME: 'Muster',
  GIT_AUTHOR_EMAIL: 'muster@localhost',
  GIT_COMMITTER_NAME: 'Muster',
  GIT_COMMITTER_EMAIL: 'muster@localhost',
};

export interface Snapshot {
  /** On no branch. Its parent is `head`. */
  commit: string;
  /** The same for the same content, so it can key a cache. */
  tree: string;
  /** Absent before the first commit. */
  head?: string;
}

/** Runs a job whose git commands, given these options, use a throwaway copy of the checkout's index. */
export async function withIndexCopy<Result>(
  git: Git,
  job: (options: GitOptions) => Promise<Result>,
): Promise<Result> {
  const index = await git.run(['rev-parse', '--path-format=absolute', '--git-path', 'index']);
  const folder = await mkdtemp(join(tmpdir(), 'muster-index-'));
  const copy = join(folder, 'index');
  try {
    try {
      // By the index's own time git knows which files may have changed within the same instant.
      const { atime, mtimeMs } = await stat(index);
      await copyFile(index, copy);
      await utimes(copy, atime, Math.floor(mtimeMs / 1000));
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
    return await job({ env: { GIT_INDEX_FILE: copy } });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Edits to a file that is marked assume-unchanged or skip-worktree are otherwise invisible. */
async function revealHiddenEdits(git: Git, options: GitOptions): Promise<void> {
  const hidden = entriesOf(await git.run(['ls-files', '-z', '-v'], options))
    .filter((entry) => /^[a-zS]/.test(entry))
    .map((entry) => entry.slice(2))
    .filter((path) => lstatSync(join(git.folder, path), { throwIfNoEntry: false }));
  if (hidden.length === 0) return;
  for (const flag of ['--no-assume-unchanged', '--no-skip-worktree'])
    await git.run(['update-index', flag, '-z', '--stdin'], { ...options, input: `${hidden.join('\0')}\0` });
}

/**
 * The working tree as a tree object: untracked files included, ignored ones not. `git` must be at the checkout's top.
 * It touches neither the index nor a file. `thorough` is for saving: it also sees edits that the user hid from git.
 */
export function workingTree(git: Git, { thorough = false } = {}): Promise<string> {
  return withIndexCopy(git, async (options) => {
    if (thorough) await revealHiddenEdits(git, options);
    const add = ['add', '--all', '--sparse', '--no-warn-embedded-repo'];
    if (thorough || (await git.attempt(add, options)).code !== 0) {
      // Of a nested repository git would record only the commit, and it refuses one that has none.
      const excluded = (await nestedRepositories(git)).map((path) => `:(exclude,literal)${path}`);
      const addAll = (): Promise<string> => git.run([...add, '--', '.', ...excluded], options);
      // It fails on a file that is cut short or deleted just as it reads it.
      await addAll().catch(addAll).catch(addAll);
    }
    return git.run(['write-tree'], options);
  });
}

/** A commit on no branch, made without hooks or a signature. */
export function commitTree(git: Git, tree: string, parents: string[], message: string): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), tree];
  return git.run(args, { env: IDENTITY, input: `${message}\n` });
}

/** The working tree as a commit on top of HEAD. See `workingTree`. */
export async function snapshot(git: Git, options?: { thorough?: boolean }): Promise<Snapshot> {
  const [head, tree] = await Promise.all([commitOf(git, 'HEAD'), workingTree(git, options)]);
  return { head, tree, commit: await commitTree(git, tree, head ? [head] : [], 'Uncommitted work') };
}
