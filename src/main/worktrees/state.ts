import type { Git } from '../git/git.ts';
import { withIndexCopy, workingTree } from '../git/snapshot.ts';

/** A checkout's uncommitted work, as two trees. */
export interface State {
  files: string;
  /** Absent while the index holds a conflict. */
  staged?: string;
}

export async function captureState(git: Git): Promise<State> {
  const [files, staged] = await Promise.all([
    workingTree(git, { thorough: true }),
    withIndexCopy(git, (options) => git.attempt(['write-tree'], options)),
  ]);
  return { files, staged: staged.code === 0 ? staged.stdout.toString().trim() : undefined };
}

/** Lays it over a new checkout. What was staged, unstaged or untracked is so again. */
export async function applyState(git: Git, { files, staged = 'HEAD' }: State): Promise<void> {
  await git.run(['read-tree', '--reset', '-u', '--no-recurse-submodules', files]);
  await git.run(['read-tree', '--reset', '--no-recurse-submodules', staged]);
}
