import type { Git } from '../../git/git.ts';
import { commitTree } from '../../git/snapshot.ts';
import { forkPoint } from '../changes/changed-files.ts';
import { readCheckout } from '../changes/checkout-state.ts';
import { type Footprint, footprintOf, overlap } from './overlap.ts';
import { conflictingFiles } from './trial-merge.ts';

const FOLDER_MODE = '040000';

/** A worktree's content, uncommitted work included. */
export interface Work {
  head: string;
  tree: string;
  commit: string;
  branch?: string;
}

/** What the radar knows of a worktree. It is the same object for as long as that holds. */
export interface Blip {
  work: Work;
  baseCommit?: string;
  footprint: Footprint;
  baseConflicts: string[];
}

/** Undefined before the first commit. */
export async function readWork(git: Git, known?: Work): Promise<Work | undefined> {
  const { head, tree, branch } = await readCheckout(git);
  if (!head) return undefined;
  if (known?.head === head && known.tree === tree && known.branch === branch) return known;
  const commit = tree === head ? head : await commitTree(git, tree, [head], 'Uncommitted work');
  return { head, tree, branch, commit };
}

async function changedBetween(git: Git, from: string, to: string): Promise<Footprint> {
  if (from === to) return footprintOf([]);
  const changes = await git.run(['diff-tree', '-r', '-t', '-z', '--raw', '--no-renames', from, to]);
  // A folder that is gone counts as a file: it may have been renamed, which conflicts with anything new in it.
  const paths = [...changes.matchAll(/:\d+ (\d+) [^\0]*\0([^\0]*)\0/g)].flatMap(([, newMode, path = '']) =>
    newMode === FOLDER_MODE ? [] : path,
  );
  return footprintOf(paths);
}

export async function blipOf(git: Git, work: Work, baseCommit: string | undefined): Promise<Blip> {
  const fork =
    baseCommit && (baseCommit === work.head ? baseCommit : await forkPoint(git, baseCommit, work.head));
  const footprint = await changedBetween(git, fork ?? work.head, work.commit);
  const meetsBase = fork && baseCommit && overlap(footprint, await changedBetween(git, fork, baseCommit));
  const baseConflicts = meetsBase ? await conflictingFiles(git, work.commit, baseCommit) : [];
  return { work, baseCommit, footprint, baseConflicts };
}

export async function conflictsBetween(git: Git, a: Blip, b: Blip): Promise<string[]> {
  if (!overlap(a.footprint, b.footprint)) return [];
  // The one that branched off later holds the base's own commits, whose conflicts are told as the base's.
  const isInherited = (file: string): boolean =>
    (a.baseConflicts.includes(file) && !b.footprint.files.has(file)) ||
    (b.baseConflicts.includes(file) && !a.footprint.files.has(file));
  return (await conflictingFiles(git, a.work.commit, b.work.commit)).filter((file) => !isInherited(file));
}
