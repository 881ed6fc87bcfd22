import { freeBranch, type RepoSummary, slugOf } from '../../../shared/worktree.ts';
import type { Settings } from '../../../shared/workspace.ts';

export interface WorktreeDraft {
  /** Absent until the user has chosen. */
  inWorktree?: boolean;
  branch: string;
  /** Empty for the current branch. */
  base: string;
  /** More agents that get the same task. */
  rivals: string[];
}

export interface WorktreePlan {
  /** The name that is used if the user types none. */
  stem: string;
  /** One for each agent. */
  branches: string[];
  /** The one branch that the user named exists, and is checked out as it is. */
  isExisting: boolean;
}

/** The branches that a form would start its agents on. Undefined where it works in the folder itself. */
export function planWorktrees(
  draft: WorktreeDraft & { task: string; title: string },
  agents: string[],
  repository: RepoSummary | null | undefined,
  { worktreeByDefault, branchPrefix = '' }: Settings,
): WorktreePlan | undefined {
  if (!repository?.hasCommits || !(draft.inWorktree ?? (worktreeByDefault && draft.task.trim())))
    return undefined;
  const typed = draft.branch.trim();
  const stem = typed || branchPrefix + (slugOf(draft.title) || slugOf(draft.task) || 'work');
  const free = (name: string): string => freeBranch(name, repository.branches);
  if (agents.length > 1)
    return { stem, branches: agents.map((agent) => free(`${stem}-${slugOf(agent)}`)), isExisting: false };
  const branch = typed || free(stem);
  return { stem: branch, branches: [branch], isExisting: repository.branches.includes(branch) };
}
