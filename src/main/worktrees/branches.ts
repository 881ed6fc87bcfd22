import { MusterError } from '../../shared/errors.ts';
import { type Git, operand } from '../git/git.ts';
import { branchRef, commitOf } from '../git/repository.ts';

/** The local branches, the most recently changed first. */
export async function listBranches(git: Git): Promise<string[]> {
  const names = await git.run([
    'for-each-ref',
    '--sort=-committerdate',
    '--format=%(refname:strip=2)',
    'refs/heads',
  ]);
  return names.split('\n').filter(Boolean);
}

export async function checkBranchName(git: Git, name: string): Promise<void> {
  const isValid =
    !/^(-|HEAD$|@$|refs\/)/.test(name) &&
    (await git.ask(['check-ref-format', branchRef(name)])) !== undefined;
  if (isValid) return;
  throw new MusterError(
    'INVALID_INPUT',
    `"${name}" is not a valid branch name. Use letters, digits, dashes and slashes, as in fix/login.`,
  );
}

/** git keeps branches as files in folders, so `fix` and `fix/login` exclude each other. */
export function checkRoomForBranch(name: string, branches: string[]): void {
  const other = branches.find((branch) => branch.startsWith(`${name}/`) || name.startsWith(`${branch}/`));
  if (other)
    throw new MusterError(
      'INVALID_INPUT',
      `git cannot have a branch ${name} beside the branch ${other}. Choose another name.`,
    );
}

/** The remote-tracking branch of this name: origin's, or else the only one. */
export async function remoteBranch(git: Git, name: string): Promise<string | undefined> {
  const refs = (await git.run(['for-each-ref', '--format=%(refname)', `refs/remotes/*/${name}`])).split('\n');
  return (
    refs.find((ref) => ref === `refs/remotes/origin/${name}`) ??
    (refs.length === 1 && refs[0] ? refs[0] : undefined)
  );
}

/** A base as it is recorded: a branch by its name, so that it is followed, and anything else as its commit. */
export async function resolveBase(git: Git, given: string): Promise<{ base: string; commit: string }> {
  const local = await commitOf(git, branchRef(given));
  const commit = local ?? (await commitOf(git, given));
  if (!commit)
    throw new MusterError(
      'INVALID_INPUT',
      `There is no branch or commit "${given}" to start from. Check its name, or fetch it.`,
    );
  const full = await git.run([
    'rev-parse',
    '--symbolic-full-name',
    local ? branchRef(given) : operand(given),
  ]);
  return { base: /^refs\/(?:heads|remotes)\/(.+)/.exec(full)?.[1] ?? commit, commit };
}

/** The local branch that a base stands for: `main` for `origin/main`. */
export async function localBranchOf(git: Git, base: string | undefined): Promise<string | undefined> {
  if (!base) return undefined;
  if (await commitOf(git, branchRef(base))) return base;
  const name = base.replace(/^[^/]+\//, '');
  const isRemote = await commitOf(git, `refs/remotes/${base}`);
  return isRemote && (await commitOf(git, branchRef(name))) ? name : undefined;
}
