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
  /** The branch that it was made or adopted with. Absent on a detached HEAD. */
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
