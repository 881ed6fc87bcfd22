/** A larger file is listed, and its lines are not shown. */
export const MAX_SHOWN_BYTES = 10 * 1024 * 1024;

/** What the working tree is compared with: the point where it left its base, or its last commit. */
export type ChangeScope = 'base' | 'uncommitted';
export type Side = 'old' | 'new';

export interface ChangedFile {
  /** From the top of the checkout. */
  path: string;
  /** Set for a rename. */
  oldPath?: string;
  /** An `unchanged` file is listed only for its comments. */
  status: 'added' | 'untracked' | 'modified' | 'renamed' | 'deleted' | 'conflicted' | 'unchanged';
  added: number;
  removed: number;
  /** Git's ids of the content on each side; of a submodule, its commits. */
  blobs: Partial<Record<Side, string>>;
  kind: 'text' | 'binary' | 'submodule';
  /** Such as "100644 → 100755". */
  modeChange?: string;
  /** Absent when all of its change is committed. */
  staging?: 'unstaged' | 'partly' | 'staged';
  isViewed?: boolean;
}

export interface ReviewComment {
  id: string;
  path: string;
  side: Side;
  /** From 1, and where the lines are now. */
  line: number;
  endLine: number;
  /** The lines as they were when it was written. */
  quote: string;
  text: string;
  /** Those lines have changed since. */
  isOutdated?: boolean;
  isSent?: boolean;
}

export interface ChangeSet {
  /** Absent on a detached HEAD. */
  branch?: string;
  /** Absent where there is nothing to compare with but the last commit. */
  base?: string;
  /** Commits that its upstream lacks. Absent without an upstream. */
  unpushed?: number;
  /** Counted over all uncommitted work, whichever files are listed. */
  uncommitted: number;
  staged: number;
  files: ChangedFile[];
  comments: ReviewComment[];
}

/** Lines that were replaced. Starts count from 0, and with a count of 0 name the line that follows. */
export interface Edit {
  oldStart: number;
  oldCount: number;
  newStart: number;
  newCount: number;
}

export type FileContent =
  | { kind: 'text'; old: string; new: string; edits: Edit[] }
  /** Each side is a data URL. */
  | { kind: 'image'; old?: string; new?: string }
  | { kind: 'binary' | 'huge'; bytes: Partial<Record<Side, number>> };

/** Work that would not merge with a session's own. */
export interface Conflict {
  /** The other worktree's branch, or the base. */
  with: string;
  isBase: boolean;
  files: string[];
}

export interface WorktreeConflict extends Conflict {
  worktreeId: string;
  branch: string;
  /** Absent for the base. */
  otherWorktreeId?: string;
}

export interface PullRequest {
  number: number;
  url: string;
  state: 'open' | 'closed' | 'merged';
  checks: { name: string; result: 'passed' | 'failed' | 'pending' }[];
}

/** The worst result among its checks, if it has any. */
export function checksResult({ checks }: PullRequest): 'passed' | 'failed' | 'pending' | undefined {
  return (['failed', 'pending', 'passed'] as const).find((worst) =>
    checks.some(({ result }) => result === worst),
  );
}
