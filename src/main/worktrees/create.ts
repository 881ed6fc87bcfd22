import { randomBytes } from 'node:crypto';
import { messageOf } from '../../shared/errors.ts';
import { type Git, operand } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';
import type { WorktreeRecord } from '../registry/records.ts';
import { mark, type Parts } from './context.ts';
import { deleteWorktree } from './delete.ts';
import { copyIncluded } from './files.ts';
import { hideFromStatus } from './place.ts';
import { freePorts } from './ports.ts';
import { dropWorktree, gitDirOf, putWorktree, sessionsIn } from './records.ts';
import { approvedScript, originOf, scheduleSetup } from './scripts.ts';
import { fillSubmodules } from './submodules.ts';

export interface Blueprint {
  /** Nothing may be there yet. */
  path: string;
  branch: string;
  base: string | undefined;
  /** Where to create the branch. Absent for one that exists. */
  start?: { at: string; track?: boolean };
  skipScripts: boolean;
  /** Brings in work from elsewhere. */
  fill?(git: Git): Promise<void>;
}

export const newWorktreeId = (): string => `w-${randomBytes(4).toString('hex')}`;

/** Takes back a worktree that nothing has run in. */
export async function undoCreation(parts: Parts, worktree: WorktreeRecord): Promise<void> {
  const deletion = { force: true, branch: 'delete', skipScripts: true, isUnused: true } as const;
  await deleteWorktree(parts, worktree, deletion).catch((error) =>
    parts.log.error({ path: worktree.path, cause: messageOf(error) }, 'could not take back a worktree'),
  );
}

/** Clears away what a crash left of an earlier attempt at this request. */
export async function clearLeftovers(
  parts: Parts,
  repo: string,
  requestId: string | undefined,
): Promise<void> {
  for (const worktree of parts.registry.data.worktrees) {
    const isLeftover = worktree.repo === repo && requestId && worktree.creating?.requestId === requestId;
    if (isLeftover && sessionsIn(parts, worktree).length === 0)
      await deleteWorktree(parts, worktree, { force: true, branch: 'delete', skipScripts: true });
  }
}

/** Makes a worktree, ready to run, or leaves nothing. Call it in the repository's turn. It stays `creating` until settled. */
export async function createWorktree(
  parts: Parts,
  git: Git,
  repository: Repository,
  { path, branch, base, start, skipScripts, fill }: Blueprint,
  requestId: string | undefined,
): Promise<WorktreeRecord> {
  const { registry } = parts;
  const origin = originOf(repository);
  const script = skipScripts ? undefined : approvedScript(parts, origin, 'setup');
  const ports = await freePorts(parts);
  // Recorded first: a folder or branch that Muster made is then always one that it knows.
  const worktree = putWorktree(registry, {
    ...origin,
    id: newWorktreeId(),
    path,
    branch,
    base,
    createdFolder: true,
    createdBranch: !!start,
    ports,
    createdAt: Date.now(),
    creating: { requestId },
  });
  await registry.saved();
  try {
    if (start) await git.run(['branch', start.track ? '--track' : '--no-track', operand(branch), start.at]);
  } catch (error) {
    // A branch of this name is someone else's, even if it differs only in case.
    dropWorktree(registry, worktree);
    throw error;
  }
  try {
    hideFromStatus(repository, path);
    await git.run(['worktree', 'add', '--quiet', path, operand(branch)]);
    mark(gitDirOf(path), worktree);
    await fill?.(git.at(path));
    await fillSubmodules(git.at(path), origin.source);
    if (origin.source !== repository.commonDir) await copyIncluded(git.at(origin.source), path);
    return script
      ? putWorktree(registry, { ...worktree, setup: scheduleSetup(parts, worktree, script) })
      : worktree;
  } catch (error) {
    await undoCreation(parts, worktree);
    throw error;
  }
}
