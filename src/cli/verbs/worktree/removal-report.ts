import { nothingToMerge, type Removal } from '../../../shared/worktree.ts';
import { savedJson } from './read.ts';

/** One sentence for each thing that was done. */
function describeRemoval(removal: Removal): string[] {
  const { worktree, session, mergedInto, saved } = removal;
  const removed = [
    session && `the session "${session.title}"`,
    removal.deletedFolder && `the worktree ${worktree?.path}`,
    removal.deletedBranch && `the branch ${worktree?.branch}`,
  ].filter((item) => typeof item === 'string');
  return [
    mergedInto && (removal.hadNothingToMerge ? nothingToMerge(mergedInto) : `Merged into ${mergedInto}.`),
    removed.length > 0 && `Removed ${new Intl.ListFormat('en-GB').format(removed)}.`,
    ...removal.notes,
    saved && `Saved ${saved.summary}. To bring it back: muster worktree restore ${saved.id}`,
  ].filter((line) => typeof line === 'string');
}

export function removalJson(removal: Removal): Record<string, unknown> {
  return {
    session_id: removal.session?.id,
    session: removal.session?.title,
    path: removal.worktree?.path,
    branch: removal.worktree?.branch,
    merged: removal.mergedInto !== undefined,
    merged_into: removal.mergedInto,
    nothing_to_merge: removal.hadNothingToMerge,
    worktree_deleted: removal.deletedFolder,
    branch_deleted: removal.deletedBranch,
    saved: removal.saved && savedJson(removal.saved),
    notes: removal.notes,
    script_output: removal.scriptOutput,
  };
}

export function removalText(removal: Removal): string {
  const kept = removal.keptFiles?.map((path) => `\n  ${path}`).join('');
  const first = [removal.scriptOutput, kept && `Kept outside git, in ${removal.saved?.folder}:${kept}`];
  return [...first.filter(Boolean), ...describeRemoval(removal)].join('\n');
}
