import type { Git } from '../git/git.ts';
import { currentBranch, type Repository } from '../git/repository.ts';
import type { WorktreeRecord } from '../registry/records.ts';
import { isMarked, type Parts } from './context.ts';
import { newWorktreeId } from './create.ts';
import { freePorts } from './ports.ts';
import { putWorktree } from './records.ts';
import { originOf } from './scripts.ts';

/** The record of a linked worktree that exists. One that Muster did not create gets a record that says so. */
export async function adoptWorktree(
  parts: Parts,
  git: Git,
  repository: Repository,
  path: string,
  base: string | undefined,
): Promise<WorktreeRecord> {
  const { registry } = parts;
  const { gitDir, commonDir } = repository;
  const branch = await currentBranch(git.at(path));
  const known = registry.data.worktrees.find((worktree) => worktree.path === path);
  if (known && (known.createdFolder ? isMarked(gitDir, known) : known.branch === branch))
    return base ? putWorktree(registry, { ...known, base }) : known;
  const mainBranch = await currentBranch(git.at(commonDir));
  const ports = known?.ports ?? (await freePorts(parts));
  return putWorktree(registry, {
    ...originOf(repository),
    id: newWorktreeId(),
    path,
    branch,
    base: base ?? (mainBranch === branch ? undefined : mainBranch),
    createdFolder: false,
    createdBranch: false,
    ports,
    createdAt: Date.now(),
  });
}
