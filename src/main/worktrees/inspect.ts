import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { isWithinFolder, type Work } from '../../shared/worktree.ts';
import { entriesOf, type Git } from '../git/git.ts';
import { branchRef, commitOf, type ListedWorktree, listWorktrees, repositoryOf } from '../git/repository.ts';
import type { WorktreeRecord } from '../registry/records.ts';
import { localBranchOf } from './branches.ts';
import { isMarked, listed, refusal } from './context.ts';
import { statusOf } from './files.ts';
import { type IgnoredFiles, sortIgnored } from './ignored.ts';
import { captureState, type State } from './state.ts';
import { checkedOutSubmodules } from './submodules.ts';

export interface Inspection {
  work: Work;
  /** The sizes and times of its ignored files. */
  stamps: string[];
  /** Absent when git no longer knows the worktree. */
  listing?: ListedWorktree;
  /** Absent when its folder is gone. */
  state?: State;
  /** Where the worktree's own branch is, if it still exists. */
  tip?: string;
  /** Commits that only its branch or its detached HEAD has, whether or not a squash took their changes along. */
  ownCommits: number;
  /** The subjects of the unmerged commits that are on its own branch. */
  onBranch: string[];
  /** Its detached HEAD has commits that no branch has. */
  hasLooseCommits: boolean;
  hasSubmodules: boolean;
  /** Whether the folder is the very one that Muster created. */
  isOurs: boolean;
  /** Worktrees that lie inside this one. */
  inner: string[];
}

async function subjectsOf(git: Git, revisions: string[]): Promise<string[]> {
  return entriesOf(await git.run(['log', '-z', '--no-show-signature', '--format=%s', ...revisions, '--']));
}

/** Whether merging would change nothing, as after a squash. */
async function isAbsorbed(git: Git, { base }: WorktreeRecord, tip: string): Promise<boolean> {
  const target = await localBranchOf(git, base);
  if (!target) return false;
  const merged = await git.attempt(['merge-tree', '--write-tree', branchRef(target), tip]);
  const tree = await git.run(['rev-parse', `${branchRef(target)}^{tree}`]);
  return merged.code === 0 && merged.stdout.toString().trim() === tree;
}

interface Folder
  extends Pick<Inspection, 'hasSubmodules' | 'isOurs'>, Pick<Work, 'uncommitted' | 'repositories'> {
  state: State;
  ignored: IgnoredFiles;
}

async function inspectFolder(git: Git, worktree: WorktreeRecord, head: string | undefined): Promise<Folder> {
  // Without its .git file, git would answer for the checkout around it.
  const repository = await repositoryOf(git);
  if (repository?.checkout !== worktree.path || !repository.isLinked || !head)
    throw refusal(
      `git does not know ${worktree.path} as a worktree, so Muster leaves it alone. Try "git worktree repair" there.`,
    );
  const [status, state, submodules] = await Promise.all([
    statusOf(git),
    captureState(git),
    checkedOutSubmodules(git, worktree.source),
  ]);
  const edited = entriesOf(await git.run(['diff-tree', '-r', '-z', '--name-only', head, state.files]));
  const isRepository = (path: string): boolean => path.endsWith('/');
  return {
    state,
    uncommitted: [...new Set([...edited, ...status.changed.filter((path) => !isRepository(path))])],
    repositories: [...status.changed.filter(isRepository), ...submodules.withWork],
    ignored: await sortIgnored(worktree.path, status.ignored, worktree.source),
    hasSubmodules: submodules.any,
    isOurs: !!worktree.creating || isMarked(repository.gitDir, worktree),
  };
}

/** Finds what exists only in a worktree. `git` is at its repository. Rejects if git cannot tell. */
export async function inspect(git: Git, worktree: WorktreeRecord): Promise<Inspection> {
  const { path, branch } = worktree;
  const [all, tip] = await Promise.all([
    listWorktrees(git),
    branch ? commitOf(git, branchRef(branch)) : undefined,
  ]);
  const listing = all.find((other) => other.path === path);
  const detached = listing?.branch ? undefined : listing?.head;
  const elsewhere = [`--exclude=${branch}`, '--branches', `--exclude=*/${branch}`, '--remotes', '--tags'];
  const [folder, own, loose] = await Promise.all([
    existsSync(path) ? inspectFolder(git.at(path), worktree, listing?.head) : undefined,
    tip ? subjectsOf(git, [tip, '--not', ...elsewhere]) : [],
    detached ? subjectsOf(git, [detached, '--not', '--branches', '--remotes', '--tags']) : [],
  ]);
  const isMerged = !tip || own.length === 0 || (await isAbsorbed(git, worktree, tip));
  const onBranch = isMerged ? [] : own;
  const { uncommitted = [], repositories = [], ignored, state } = folder ?? {};
  const facts = [listing?.head, tip, state, repositories, ignored?.unique];
  return {
    work: {
      uncommitted,
      repositories,
      unmerged: [...loose, ...onBranch],
      ignored: ignored?.unique ?? [],
      rebuildable: ignored?.rebuildable ?? [],
      fingerprint: hash('sha256', JSON.stringify(facts)),
    },
    stamps: ignored?.stamps ?? [],
    listing,
    state,
    tip,
    ownCommits: own.length + loose.length,
    onBranch,
    hasLooseCommits: loose.length > 0,
    hasSubmodules: folder?.hasSubmodules ?? false,
    isOurs: worktree.createdFolder && (folder?.isOurs ?? true),
    inner: all.map((other) => other.path).filter((other) => other !== path && isWithinFolder(other, path)),
  };
}

export function requireDeletable({ path }: WorktreeRecord, { listing, inner }: Inspection): void {
  if (listing?.isLocked) throw refusal(`${path} is locked. If it may go, run "git worktree unlock" on it.`);
  if (inner.length > 0)
    throw refusal(`Other worktrees lie inside ${path}. Remove them first:${listed(inner)}`);
}
