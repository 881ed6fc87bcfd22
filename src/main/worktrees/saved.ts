import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { describeWork, type SavedWork } from '../../shared/worktree.ts';
import type { Git } from '../git/git.ts';
import { dropRef, keepRef } from '../git/kept-refs.ts';
import { commitTree } from '../git/snapshot.ts';
import type { SavedRecord, SessionRecord, WorktreeRecord } from '../registry/records.ts';
import type { Parts } from './context.ts';
import { copyEntries } from './files.ts';
import type { Inspection } from './inspect.ts';
import { makeStandalone } from './submodules.ts';

export function savedView({ id, worktree, savedAt, ref, folder, summary }: SavedRecord): SavedWork {
  return {
    id,
    repo: worktree.repo,
    path: worktree.path,
    branch: worktree.branch,
    savedAt,
    ref,
    folder,
    summary,
  };
}

/** Copies what git must not hold, as a push could publish it, or cannot. */
async function keepFiles(git: Git, { worktree, folder }: SavedRecord, { work }: Inspection): Promise<void> {
  if (!folder) return;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await copyEntries(worktree.path, folder, [...work.ignored, ...work.repositories]);
  for (const path of work.repositories)
    await makeStandalone(git.at(join(worktree.path, path)), join(folder, path));
}

/** Puts aside all that exists only in a worktree. It is on disk when this resolves. */
export async function saveWork(
  { registry, paths }: Parts,
  git: Git,
  worktree: WorktreeRecord,
  found: Inspection,
  session: SessionRecord | undefined,
): Promise<SavedRecord | undefined> {
  const { work, state, tip, listing } = found;
  const head = listing?.head ?? tip;
  if (!head) return undefined;
  const id = randomBytes(4).toString('hex');
  const ref = `refs/muster/saved/${id}`;
  // As in a stash: the files are the commit's tree, and its parents keep the history and what was staged.
  const staged = state?.staged && (await commitTree(git, state.staged, [head], 'Staged work'));
  const parents = new Set([head, staged, tip].filter((commit) => commit !== undefined));
  const commit = await commitTree(
    git,
    state?.files ?? `${head}^{tree}`,
    [...parents],
    `Saved from ${worktree.path}`,
  );
  await keepRef(git, ref, commit, worktree.branch);
  const saved: SavedRecord = {
    id,
    worktree,
    session: session && { ...session, launch: undefined, queued: undefined, cutOff: undefined },
    savedAt: Date.now(),
    ref,
    head,
    tip,
    state,
    folder: work.ignored.length + work.repositories.length > 0 ? join(paths.root, 'saved', id) : undefined,
    summary: describeWork(work) || 'the commits as they were before the squash',
  };
  try {
    await keepFiles(git, saved, found);
    registry.change({ savedWork: [...registry.data.savedWork, saved] });
    await registry.saved();
    return saved;
  } catch (error) {
    await eraseSaved(git, saved);
    throw error;
  }
}

export function unlistSaved({ registry }: Parts, { id }: SavedRecord): void {
  registry.change({ savedWork: registry.data.savedWork.filter((other) => other.id !== id) });
}

export async function eraseSaved(git: Git, { ref, folder }: SavedRecord): Promise<void> {
  if (existsSync(git.folder)) await dropRef(git, ref);
  if (folder) await rm(folder, { recursive: true, force: true });
}
