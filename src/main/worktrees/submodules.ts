import { existsSync, statSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { freeBranch } from '../../shared/worktree.ts';
import { entriesOf, type Git } from '../git/git.ts';
import { branchRef, commitOf } from '../git/repository.ts';
import { listBranches } from './branches.ts';
import { refusal } from './context.ts';
import { statusOf } from './files.ts';
import { sortIgnored } from './ignored.ts';

const isCheckout = (folder: string): boolean => existsSync(join(folder, '.git'));

/** Those of a commit, or else of the index. */
async function submodulesOf(git: Git, of?: string): Promise<{ path: string; commit: string }[]> {
  const args = of ? ['ls-tree', '-r', '-z', of] : ['ls-files', '-z', '--stage'];
  return entriesOf(await git.run(args)).flatMap((entry) => {
    const [, commit, path] = /^160000 (?:commit )?(\w+)(?: \d)?\t(.*)$/s.exec(entry) ?? [];
    return commit && path ? { path, commit } : [];
  });
}

/** Fills a new worktree's submodules from those that are checked out in `source`, without the network. */
export async function fillSubmodules(git: Git, source: string): Promise<void> {
  if (!existsSync(join(git.folder, '.gitmodules'))) return;
  for (const { path, commit } of await submodulesOf(git)) {
    const original = git.at(join(source, path));
    if (!isCheckout(original.folder) || !(await commitOf(original, commit))) continue;
    const copy = git.at(join(git.folder, path));
    if (isCheckout(copy.folder)) continue;
    await git.run(['clone', '--quiet', '--no-checkout', '--origin', 'origin', original.folder, copy.folder]);
    await copy.run(['checkout', '--quiet', '--detach', commit]);
    const url = await original.ask(['config', '--get', 'remote.origin.url']);
    if (url && !url.startsWith('-')) await copy.run(['remote', 'set-url', 'origin', url]);
    await fillSubmodules(copy, original.folder);
  }
}

/** A worktree's submodule has a repository of its own, which is deleted with the worktree. */
async function holdsWork(git: Git, elsewhere: string): Promise<boolean> {
  const { changed, ignored } = await statusOf(git);
  if (changed.length > 0 || (await sortIgnored(git.folder, ignored, elsewhere)).unique.length > 0)
    return true;
  // A tag may have been made here. Only another checkout can tell it from one that came with the clone.
  const own = isCheckout(elsewhere) ? ['--all'] : ['--exclude=refs/tags/*', '--all'];
  const unpushed = await git.run(['rev-list', ...own, '--not', '--remotes']);
  if (unpushed) {
    if (!isCheckout(elsewhere)) return true;
    const found = await git.at(elsewhere).run(['cat-file', '--batch-check'], { input: `${unpushed}\n` });
    if (/ missing$/m.test(found)) return true;
  }
  return (await checkedOutSubmodules(git, elsewhere)).withWork.length > 0;
}

/** `elsewhere` is the checkout whose submodules stay. */
export async function checkedOutSubmodules(
  git: Git,
  elsewhere: string,
): Promise<{ any: boolean; withWork: string[] }> {
  const paths = (await submodulesOf(git))
    .map(({ path }) => path)
    .filter((path) => isCheckout(join(git.folder, path)));
  const withWork: string[] = [];
  for (const path of paths)
    if (await holdsWork(git.at(join(git.folder, path)), join(elsewhere, path))) withWork.push(`${path}/`);
  return { any: paths.length > 0, withWork };
}

/** Gives the copy of a submodule its own git folder, in place of a pointer into the worktree's. */
export async function makeStandalone(original: Git, copy: string): Promise<void> {
  const pointer = join(copy, '.git');
  if (!statSync(pointer).isFile()) return;
  const gitDir = await original.run(['rev-parse', '--absolute-git-dir']);
  // Another repository's worktree, whose history stays where it is.
  if (existsSync(join(gitDir, 'commondir'))) return;
  await rm(pointer);
  await cp(gitDir, pointer, { recursive: true });
  await original.attempt(['config', '--file', join(pointer, 'config'), '--unset', 'core.worktree']);
}

/**
 * A merge must not point a submodule at a commit that goes with the worktree. This finds such commits below `commit`,
 * and returns the step that copies each to a branch in the submodule of `source`, and says so.
 */
export async function planSubmoduleCopies(
  git: Git,
  commit: string,
  source: string,
  branch: string,
): Promise<(() => Promise<string>)[]> {
  const steps = [];
  for (const { path, commit: pointer } of await submodulesOf(git, commit)) {
    const [own, lasting] = [git.at(join(git.folder, path)), git.at(join(source, path))];
    if (!isCheckout(own.folder) || !(await commitOf(own, pointer))) continue;
    steps.push(...(await planSubmoduleCopies(own, pointer, lasting.folder, branch)));
    const isPushed = !(await own.run(['rev-list', '--max-count=1', pointer, '--not', '--remotes']));
    if (isPushed || (isCheckout(lasting.folder) && (await commitOf(lasting, pointer)))) continue;
    if (!isCheckout(lasting.folder))
      throw refusal(
        `The work points ${path} at a commit that only ${own.folder} has, so nothing was merged. Push it from there first.`,
      );
    steps.push(async () => {
      const name = freeBranch(branch.replaceAll('/', '-'), await listBranches(lasting));
      const quietly = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
      await lasting.run(['fetch', ...quietly, own.folder, `${pointer}:${branchRef(name)}`]);
      return `The work needs commits of a submodule that are not pushed. They are now the branch ${name} in ${lasting.folder}.`;
    });
  }
  return steps;
}
