import { existsSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { MusterError } from '../../shared/errors.ts';
import { describeWork, hasUncommitted, type Removal, type Work } from '../../shared/worktree.ts';
import { type Git, operand } from '../git/git.ts';
import { branchRef, commitOf } from '../git/repository.ts';
import type { SavedRecord, SessionRecord, WorktreeRecord } from '../registry/records.ts';
import { gitIn, listed, type Parts } from './context.ts';
import { inspect, type Inspection, requireDeletable } from './inspect.ts';
import { pendingSetupOf } from './launch.ts';
import { DEFAULT_FOLDER } from './place.ts';
import { dropWorktree, sessionsIn, worktreeView } from './records.ts';
import { savedView, saveWork } from './saved.ts';
import { approvedScript, runTeardown } from './scripts.ts';

// The only code that deletes a worktree or a branch.

export interface Deletion {
  /** The session that goes with it. */
  session?: SessionRecord;
  force: boolean;
  branch: 'delete-if-merged' | 'keep' | 'delete';
  skipScripts: boolean;
  confirmed?: string;
  /** Its branch has just been merged at this commit. */
  mergedAt?: string;
  /** It was made a moment ago for a start that was then refused, so it holds only copies. */
  isUnused?: boolean;
}

/** Why a worktree's folder is not Muster's to delete. */
export function staysBecause(
  parts: Parts,
  worktree: WorktreeRecord,
  session: SessionRecord | undefined,
  found?: Inspection,
): string | undefined {
  const other = sessionsIn(parts, worktree).find(({ id }) => id !== session?.id);
  if (other) return `the session "${other.title}" uses it`;
  return (found?.isOurs ?? worktree.createdFolder) ? undefined : 'Muster did not create it';
}

export function requireUnchanged({ path }: WorktreeRecord, work: Work, confirmed: string | undefined): void {
  if (confirmed === undefined || confirmed === work.fingerprint) return;
  throw new MusterError(
    'WORK_CHANGED',
    `${path} has changed meanwhile, so it stays. Look again, then retry.`,
  );
}

const isUnmerged = ({ onBranch, tip }: Inspection, { mergedAt }: Deletion): boolean =>
  onBranch.length > 0 && (!mergedAt || mergedAt !== tip);

/** Refuses what `deleteWorktree` would, without changing anything. */
export function checkDeletion(
  parts: Parts,
  worktree: WorktreeRecord,
  found: Inspection,
  deletion: Deletion,
): void {
  const { work } = found;
  requireDeletable(worktree, found);
  requireUnchanged(worktree, work, deletion.confirmed);
  const mayGo = worktree.createdBranch && deletion.branch !== 'keep';
  const unmerged = found.hasLooseCommits || (mayGo && isUnmerged(found, deletion)) ? work.unmerged : [];
  if (!deletion.force && (hasUncommitted(work) || unmerged.length > 0)) {
    const items = [
      ...work.uncommitted,
      ...work.repositories,
      ...unmerged.map((subject) => `commit: ${subject}`),
    ];
    throw new MusterError(
      'WORK_AT_RISK',
      `${worktree.path} holds ${describeWork({ ...work, unmerged })}:${listed([...items, ...work.ignored])}\n` +
        'Commit and merge the work, or pass --force to save it for "muster worktree restore".',
    );
  }
  if (found.state && !deletion.skipScripts) approvedScript(parts, worktree, 'teardown');
}

async function settleBranch(
  git: Git,
  { branch }: WorktreeRecord,
  tip: string | undefined,
  keptAs: string | undefined,
): Promise<Pick<Removal, 'deletedBranch' | 'notes'>> {
  if (!branch || !tip) return { deletedBranch: false, notes: [] };
  let reason = keptAs ?? ((await commitOf(git, branchRef(branch))) === tip ? undefined : 'it has just moved');
  if (!reason) {
    const { code, stderr } = await git.attempt(['branch', '-D', operand(branch)]);
    if (code !== 0) reason = `git would not delete it (${stderr.trim()})`;
  }
  return { deletedBranch: !reason, notes: reason ? [`The branch ${branch} stays, as ${reason}.`] : [] };
}

function branchStaysBecause(
  worktree: WorktreeRecord,
  found: Inspection,
  deletion: Deletion,
): string | undefined {
  if (!worktree.createdBranch) return 'Muster did not create it';
  if (deletion.branch === 'delete') return undefined;
  if (isUnmerged(found, deletion)) return `it has ${describeWork({ unmerged: found.onBranch })}`;
  return deletion.branch === 'keep' ? 'you asked' : undefined;
}

/**
 * Deletes a worktree, and its branch where that may go, once all that exists only there is saved.
 * Call it in the repository's turn, with the session stopped. The record goes last, so after a crash it can be run again.
 */
export async function deleteWorktree(
  parts: Parts,
  worktree: WorktreeRecord,
  deletion: Deletion,
): Promise<Removal> {
  const { path } = worktree;
  const result: Removal = {
    worktree: worktreeView(worktree),
    deletedFolder: false,
    deletedBranch: false,
    notes: [],
  };
  const isAllGone = !existsSync(worktree.repo) && !existsSync(path);
  const git = await gitIn(parts, worktree.repo);
  const isOthers = isAllGone || staysBecause(parts, worktree, deletion.session);
  const found = isOthers ? undefined : await inspect(git, worktree);
  const reason = staysBecause(parts, worktree, deletion.session, found);
  if (reason || !found) {
    const isShared = sessionsIn(parts, worktree).some(({ id }) => id !== deletion.session?.id);
    if (!isShared) dropWorktree(parts.registry, worktree);
    return { ...result, notes: reason ? [`The worktree ${path} stays, as ${reason}.`] : [] };
  }

  checkDeletion(parts, worktree, found, deletion);
  const keptAs = branchStaysBecause(worktree, found, deletion);
  const save = async (what: Inspection): Promise<SavedRecord | undefined> => {
    const losesCommits = what.hasLooseCommits || (what.ownCommits > 0 && !keptAs);
    const isNeeded = hasUncommitted(what.work) || what.work.ignored.length > 0 || losesCommits;
    return isNeeded && !deletion.isUnused
      ? saveWork(parts, git, worktree, what, deletion.session)
      : undefined;
  };
  let saved = await save(found);
  const teardown = found.state && !deletion.skipScripts && approvedScript(parts, worktree, 'teardown');
  if (teardown) result.scriptOutput = await runTeardown(parts, worktree, teardown);

  const last = await inspect(git, worktree);
  const isSame = (pick: (from: Inspection) => unknown): boolean =>
    JSON.stringify(pick(last)) === JSON.stringify(pick(found));
  const isUntouched = isSame(({ work, stamps }) => [work.fingerprint, stamps]);
  if (teardown && isSame(({ state, tip, listing, work }) => [state, tip, listing, work.repositories])) {
    // A script may well write a log or a dump. What it found is saved already, and stays so.
    if (last.work.ignored.length > 0 && !isUntouched) {
      if (saved)
        result.notes.push(`The files as they were before the teardown script are saved as ${saved.id}.`);
      saved = await save(last);
    }
  } else if (!isUntouched || staysBecause(parts, worktree, deletion.session)) {
    const kept = saved ? ` What it held before is saved as ${saved.id}.` : '';
    const during = teardown ? 'its teardown script ran' : 'it was being deleted';
    const output = result.scriptOutput ? `\nThe script printed:\n${result.scriptOutput}` : '';
    throw new MusterError(
      'WORK_CHANGED',
      `${path} changed while ${during}, so it stays.${kept} Look again, then retry.${output}`,
    );
  }

  // Unforced, git checks once more by itself. If it fails, nothing else is tried.
  const isForced = hasUncommitted(found.work) || found.hasSubmodules;
  if (found.listing) await git.run(['worktree', 'remove', ...(isForced ? ['--force'] : []), path]);
  if (basename(dirname(path)) === DEFAULT_FOLDER) await rmdir(dirname(path)).catch(() => {});
  const { deletedBranch, notes } = await settleBranch(git, worktree, found.tip, keptAs);
  await rm(pendingSetupOf(parts.paths, worktree), { force: true });
  dropWorktree(parts.registry, worktree);
  return {
    ...result,
    deletedFolder: true,
    deletedBranch,
    notes: [...notes, ...result.notes],
    saved: saved && savedView(saved),
    keptFiles: saved?.folder
      ? [...new Set([...found.work.ignored, ...last.work.ignored, ...found.work.repositories])]
      : undefined,
  };
}
