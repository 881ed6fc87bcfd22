import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { WorktreeRequest } from '../../shared/contract/worktrees.ts';
import { MusterError } from '../../shared/errors.ts';
import { freeBranch, isWithinFolder, slugOf, worktreeAt } from '../../shared/worktree.ts';
import type { Git } from '../git/git.ts';
import {
  commitOf,
  currentBranch,
  type ListedWorktree,
  listWorktrees,
  type Repository,
  repositoryOf,
} from '../git/repository.ts';
import type { SessionRecord, WorktreeRecord } from '../registry/records.ts';
import { adoptWorktree } from './adopt.ts';
import { checkBranchName, checkRoomForBranch, listBranches, remoteBranch, resolveBase } from './branches.ts';
import { gitIn, inTurn, refusal, requireRepository, type Parts } from './context.ts';
import { type Blueprint, clearLeftovers, createWorktree, undoCreation } from './create.ts';
import { copyEntries, isRebuildable, statusOf } from './files.ts';
import { freePlace, placeFor } from './place.ts';
import { realFolder } from './records.ts';
import { applyState, captureState } from './state.ts';

export interface Wish extends WorktreeRequest {
  requestId: string | undefined;
  task: string | undefined;
  /** A fork is merged where the session that it came from would be. */
  isFork: boolean;
}

/** Copies the uncommitted work of one checkout into a new one. */
function carrier(source: Git, carry: Wish['carry'], all: ListedWorktree[]): Blueprint['fill'] {
  if (!carry) return undefined;
  return async (git) => {
    await applyState(git, await captureState(source));
    if (carry !== 'ignored-too') return;
    const isWanted = (entry: string): boolean => {
      const path = join(source.folder, entry).replace(/\/$/, '');
      return (
        !isRebuildable(path) &&
        ![git.folder, ...all.map((other) => other.path)].some((other) => isWithinFolder(other, path))
      );
    };
    await copyEntries(source.folder, git.folder, (await statusOf(source)).ignored.filter(isWanted));
  };
}

async function provide(
  parts: Parts,
  git: Git,
  repository: Repository,
  session: SessionRecord,
  wish: Wish,
): Promise<WorktreeRecord> {
  const { registry, config } = parts;
  const { root, checkout } = repository;
  await clearLeftovers(parts, root, wish.requestId);
  const [current, head, all, branches, given] = await Promise.all([
    currentBranch(git),
    commitOf(git, 'HEAD'),
    listWorktrees(git),
    listBranches(git),
    wish.base === undefined ? undefined : resolveBase(git, wish.base),
  ]);
  const derived = slugOf(wish.task ?? '') || slugOf(session.title) || 'work';
  const branch = wish.branch ?? freeBranch(`${config.current.worktree.branch_prefix}${derived}`, branches);
  const exists = branches.includes(branch);
  if (exists && (wish.newBranch || wish.carry))
    throw new MusterError('ALREADY_EXISTS', `The branch ${branch} exists already. Choose a new name.`);
  if (wish.carry && (given || !checkout))
    throw new MusterError(
      'INVALID_INPUT',
      'Uncommitted work is carried from a checkout onto its own commit, so give no other base.',
    );

  const holder = all.find((worktree) => worktree.branch === branch);
  if (holder && holder === all[0] && exists)
    throw refusal(
      `${branch} is checked out in ${root}, and git allows that only once. Choose another branch, or work there without a worktree.`,
    );
  if (holder?.isPrunable)
    throw refusal(
      `${branch} is checked out in ${holder.path}, which is gone. Run "git worktree prune" in ${root}.`,
    );
  if (holder && exists)
    return adoptWorktree(parts, git, await requireRepository(git.at(holder.path)), holder.path, given?.base);

  const mayTrack = !exists && wish.branch && !wish.newBranch && !wish.carry && !given;
  const [remote] = await Promise.all([
    mayTrack ? remoteBranch(git, branch) : undefined,
    checkBranchName(git, branch),
  ]);
  checkRoomForBranch(branch, branches);
  const at = remote ?? given?.commit ?? head;
  if (!exists && !at)
    throw refusal(
      `${root} has no commit yet for a worktree to start from. Make one, or work there without a worktree.`,
    );
  const inherited = wish.isFork ? worktreeAt(registry.data.worktrees, checkout ?? root)?.base : undefined;
  const wanted = placeFor(repository, config.current.worktree, {
    branch,
    sessionId: session.id,
    location: wish.location,
  });
  const blueprint: Blueprint = {
    path: freePlace(
      wanted,
      [...all, ...registry.data.worktrees].map(({ path }) => path),
    ),
    branch,
    base: given?.base ?? inherited ?? (current === branch ? undefined : (current ?? head)),
    start: at && !exists ? { at, track: !!remote } : undefined,
    skipScripts: wish.skipScripts,
    fill: carrier(git.at(checkout ?? root), wish.carry, all),
  };
  return createWorktree(parts, git, repository, blueprint, wish.requestId);
}

/** Gives a new session its worktree and has `insert` add it. If the session is refused, the worktree is taken back. */
export async function insertInWorktree<Result>(
  parts: Parts,
  session: SessionRecord,
  wish: Wish,
  insert: (session: SessionRecord) => Promise<Result>,
): Promise<Result> {
  const { registry } = parts;
  const git = await gitIn(parts, session.path);
  const repository = await requireRepository(git);
  return inTurn(repository.root, async () => {
    const before = registry.data.worktrees;
    const worktree = await provide(parts, git, repository, session, wish);
    // A session in a package of a monorepo is in that package of the worktree.
    const same = join(
      worktree.path,
      relative(repository.checkout ?? realFolder(session.path), realFolder(session.path)),
    );
    const title = wish.isFork ? session.title : (worktree.branch ?? session.title);
    try {
      return await insert({ ...session, title, path: existsSync(same) ? same : worktree.path });
    } finally {
      if (!registry.session(session.id) && !before.some(({ id }) => id === worktree.id))
        await undoCreation(parts, worktree);
    }
  });
}

/** Adopts the linked worktree that a session's folder is in, and returns the folder as git spells it. */
export async function adoptFolder(parts: Parts, folder: string): Promise<string> {
  const git = await gitIn(parts, folder);
  const repository = await repositoryOf(git);
  if (!repository?.checkout || !repository.isLinked) return folder;
  const { root, checkout } = repository;
  await inTurn(root, () => adoptWorktree(parts, git, repository, checkout, undefined));
  return realFolder(folder);
}
