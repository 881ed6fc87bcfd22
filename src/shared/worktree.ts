import { toErrorData } from './errors.ts';

export interface PortRange {
  first: number;
  last: number;
}

/** A linked git worktree that Muster created or adopted. It outlives the sessions that work in it. */
export interface Worktree {
  id: string;
  /** The main checkout, or the repository's own folder where it is bare. */
  repo: string;
  path: string;
  /** The branch that it was made or adopted with; on a session, the one that is checked out. Absent on a detached HEAD. */
  branch?: string;
  /** What its work is compared with and merged into: a branch where there was one, or else a commit. */
  base?: string;
  /** Muster deletes only what it created. */
  createdFolder: boolean;
  createdBranch: boolean;
  ports?: PortRange;
  createdAt: number;
}

export const isWithinFolder = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(`${folder}/`);

/** The innermost of these worktrees that holds a folder. */
export function worktreeAt<Item extends { path: string }>(
  worktrees: readonly Item[],
  folder: string,
): Item | undefined {
  return worktrees
    .filter(({ path }) => isWithinFolder(folder, path))
    .sort((a, b) => b.path.length - a.path.length)[0];
}

/** A repository's setup or teardown script. */
export interface RepoScript {
  kind: 'setup' | 'teardown';
  path: string;
  text: string;
  /** Consent is given to this, so a changed script asks again. */
  hash: string;
  needsConsent: boolean;
}

/** Spells out the characters that could hide a part of a script from its reader. */
export const revealHidden = (text: string): string =>
  text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (hidden) => `<U+${hidden.codePointAt(0)?.toString(16).toUpperCase()}>`,
  );

export const consentMessage = (script: string, checkout: string): string =>
  `${script} is new or has changed, and runs only with your consent. ` +
  `Read it, then pass --no-scripts or run "muster worktree trust-scripts" in ${checkout}`;

/** The checkout whose scripts an operation was refused for, if that is why it failed. */
export function checkoutAwaitingConsent(error: unknown): string | undefined {
  const { code, message } = toErrorData(error);
  return code === 'NEEDS_CONSENT' ? /trust-scripts" in (.+)$/s.exec(message)?.[1] : undefined;
}

/** What a new worktree would start from. */
export interface RepoSummary {
  root: string;
  /** Absent on a detached HEAD. */
  branch?: string;
  hasCommits: boolean;
  /** The most recently changed first. */
  branches: string[];
  scripts: RepoScript[];
}

/** A local branch of a repository that a session or group uses. */
export interface KnownBranch {
  repo: string;
  name: string;
  /** The folder that has it checked out. */
  checkout?: string;
  sessionIds: string[];
}

/** What exists only in a worktree. Paths are relative to its top. */
export interface Work {
  uncommitted: string[];
  /** Submodules and nested repositories that hold work of their own. */
  repositories: string[];
  /** The subjects of the commits that no other branch has, newest first. */
  unmerged: string[];
  /** Ignored files and folders that the main checkout does not have as they are here. Always kept. */
  ignored: string[];
  /** Installed packages and caches, which are not kept. */
  rebuildable: string[];
  /** Changes with any of this but the content of an ignored file, such as a growing log. */
  fingerprint: string;
}

export const hasUncommitted = (work: Work): boolean => work.uncommitted.length + work.repositories.length > 0;

export interface WorktreeEntry extends Worktree {
  sessions: { id: string; title: string }[];
  /** Its folder is gone. */
  isMissing: boolean;
}

export interface WorktreeReport extends WorktreeEntry {
  work: Work;
  /** The branch that finishing merges into, unless another is named. */
  into?: string;
  /** Why its folder would stay if its session were removed with it. */
  staysBecause?: string;
}

/** What was put aside when a worktree was deleted. */
export interface SavedWork {
  id: string;
  repo: string;
  path: string;
  branch?: string;
  savedAt: number;
  /** Holds its commits and uncommitted files. */
  ref: string;
  /** Holds its ignored files and nested repositories, outside git. */
  folder?: string;
  /** Such as "2 uncommitted files, 1 ignored file". */
  summary: string;
}

/** What removing or finishing did. */
export interface Removal {
  worktree?: Worktree;
  session?: { id: string; title: string };
  mergedInto?: string;
  /** `mergedInto` had all that was committed already, and is as it was. */
  hadNothingToMerge?: boolean;
  deletedFolder: boolean;
  deletedBranch: boolean;
  saved?: SavedWork;
  /** What is in the saved work's folder. */
  keptFiles?: string[];
  /** What stays, and why. */
  notes: string[];
  /** What the teardown script printed. */
  scriptOutput?: string;
}

export const nothingToMerge = (into: string): string =>
  `There was nothing to merge: the branch has no committed change that ${into} lacks.`;

const counted = (amount: number, one: string, many = `${one}s`): string[] =>
  amount === 0 ? [] : [`${amount} ${amount === 1 ? one : many}`];

/** Empty when there is none. */
export function describeWork(work: Partial<Work>): string {
  return [
    ...counted(work.uncommitted?.length ?? 0, 'uncommitted file'),
    ...counted(
      work.repositories?.length ?? 0,
      'nested repository with work',
      'nested repositories with work',
    ),
    ...counted(work.unmerged?.length ?? 0, 'unmerged commit'),
    ...counted(work.ignored?.length ?? 0, 'ignored file'),
  ].join(', ');
}

const MAX_SLUG_CHARS = 40;

/** A branch name for a task: its first words. Empty if it has none. */
export function slugOf(task: string): string {
  const words =
    task
      .slice(0, 500)
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  let slug = Array.from(words[0] ?? '')
    .slice(0, MAX_SLUG_CHARS)
    .join('');
  for (const word of words.slice(1, 6)) {
    if (slug.length + word.length >= MAX_SLUG_CHARS) break;
    slug += `-${word}`;
  }
  return slug;
}

/** The name itself, or a numbered one. A branch `a/b` also stands in the way of `a`. */
export function freeBranch(wanted: string, branches: string[]): string {
  const isTaken = (name: string): boolean =>
    branches.some((branch) => `${branch}/`.toLowerCase().startsWith(`${name}/`.toLowerCase()));
  let name = wanted;
  for (let number = 2; isTaken(name); number++) name = `${wanted}-${number}`;
  return name;
}

/** A dialog at start-up holds up no turn. */
export function isMidTurn(session: { state: string; question?: { kind: string } } | undefined): boolean {
  return (
    session?.state === 'working' || (session?.state === 'blocked' && session.question?.kind !== 'startup')
  );
}

/** Saved work, a discard or a failed merge that is old enough to be deleted. */
export interface PurgedItem {
  repo: string;
  ref: string;
  keptAt: number;
  summary: string;
}
