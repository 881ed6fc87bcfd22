import { lstatSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MusterError } from '../../../shared/errors.ts';
import { entriesOf, type Git } from '../../git/git.ts';
import { keepRef, reviveLargeFiles } from '../../git/kept-refs.ts';
import { commitTree, withIndexCopy, workingTree } from '../../git/snapshot.ts';
import { emptyTree, readStatus } from './checkout-state.ts';

/** The entry that a tree has for each of these paths, such as "100644 blob 3b18e5". */
async function entriesIn(git: Git, tree: string, paths: string[]): Promise<Map<string, string>> {
  const entries = entriesOf(await git.run(['ls-tree', '-z', tree], { paths }));
  return new Map(entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.split('\t')[0] ?? '']));
}

/** Whether writing a file here would replace something: the path itself, or a file where it needs a folder. */
function isOccupied(root: string, path: string): boolean {
  let parent = root;
  for (const name of dirname(path).split('/')) {
    const found = lstatSync((parent = join(parent, name)), { throwIfNoEntry: false });
    if (!found?.isDirectory()) return !!found;
  }
  return !!lstatSync(join(root, path), { throwIfNoEntry: false });
}

/** `saved` lacks what is ignored, so whatever is on the disk and not in it could not be brought back. */
function refuseUnsaved(git: Git, saved: Map<string, string>, paths: string[]): void {
  for (const path of paths) {
    const entry = saved.get(path);
    if (entry ? !entry.includes(' blob ') : isOccupied(git.folder, path))
      throw new MusterError(
        'INVALID_OPERATION',
        `A folder, a submodule or an ignored file is at ${path}, and Muster cannot keep a copy of it. Nothing was changed. Use git in a terminal.`,
      );
  }
}

/** Gives these paths the content that they have in two trees, on the disk and in the index. */
async function restore(git: Git, paths: string[], onDisk: string, inIndex: string): Promise<void> {
  const wanted = await entriesIn(git, onDisk, paths);
  if (wanted.size > 0)
    await git.run(['restore', '--worktree', `--source=${onDisk}`], { paths: [...wanted.keys()] });
  for (const path of paths) if (!wanted.has(path)) await rm(join(git.folder, path), { force: true });
  await git.run(['reset', '--quiet', inIndex], { paths });
}

/**
 * Puts files back as they were last committed. First the whole working tree is saved as a commit under a ref:
 * its parents hold the last commit's files and the index's, and its message names the paths.
 */
export async function discard(git: Git, asked: string[]): Promise<string> {
  const status = await readStatus(git);
  const paths = asked.filter((path) => status.paths.has(path));
  if (paths.length === 0)
    throw new MusterError('INVALID_OPERATION', `${asked[0]} has no uncommitted changes.`);
  if ([...status.paths.values()].some(({ isConflicted }) => isConflicted))
    throw new MusterError(
      'INVALID_OPERATION',
      'A merge or rebase has conflicts here. Resolve or abort it first.',
    );

  const committed = status.head ?? (await commitTree(git, await emptyTree(git), [], 'No commit yet'));
  const index = await withIndexCopy(git, (options) => git.run(['write-tree'], options));
  const parents = [committed, await commitTree(git, index, [], 'The index')];
  const tree = await workingTree(git, { thorough: true });
  refuseUnsaved(git, await entriesIn(git, tree, paths), paths);
  const saved = await commitTree(git, tree, parents, `Discarded ${JSON.stringify(paths)}`);
  const ref = `refs/muster/discarded/${new Date().toISOString().replace(/[:.]/g, '-')}`;
  await keepRef(git, ref, saved);
  await restore(git, paths, committed, committed);
  return ref;
}

export async function undoDiscard(git: Git, ref: string): Promise<void> {
  const message = await git.run(['cat-file', 'commit', ref]);
  const paths: string[] = JSON.parse(message.split('\n\nDiscarded ')[1] ?? '');
  const now = await entriesIn(git, await workingTree(git, { thorough: true }), paths);
  const left = await entriesIn(git, `${ref}^1`, paths);
  const edited = paths.find((path) => now.get(path) !== left.get(path));
  if (edited)
    throw new MusterError(
      'INVALID_OPERATION',
      `${edited} has changed since, and Undo would overwrite that. "git show ${ref}:${edited}" prints what was discarded.`,
    );
  refuseUnsaved(git, now, paths);
  await reviveLargeFiles(git, ref);
  await restore(git, paths, ref, `${ref}^2`);
}
