import type { Input } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import { folderRef } from '../../inputs.ts';
import type { Flags, FlagValues } from '../../verb.ts';

export const scriptsFlag = {
  scripts: {
    help: "run the repository's setup or teardown script, with your consent (the default)",
    negated: 'go without it',
  },
} satisfies Flags;

export const worktreeFlags = {
  worktree: {
    short: 'w',
    value: 'branch',
    help: 'work in a git worktree of this branch, which is created if need be',
  },
  newBranch: { short: 'b', help: 'refuse a branch that exists' },
  base: {
    value: 'ref',
    help: 'what a new branch starts from and is merged into; by default the current branch',
  },
  location: { value: 'place', help: 'where the worktree goes: subdirectory, sibling or a folder' },
  ...scriptsFlag,
} satisfies Flags;

export const stateFlags = {
  withState: { help: 'copy its uncommitted work into the worktree' },
  withStateAndGitignored: { help: 'copy its ignored files too, except packages and caches' },
} satisfies Flags;

export function worktreeInput(
  flags: FlagValues<typeof worktreeFlags & typeof stateFlags>,
): Input<'session.add'>['worktree'] {
  const { worktree: branch, newBranch, base, location } = flags;
  const carry = flags.withStateAndGitignored ? 'ignored-too' : flags.withState ? 'uncommitted' : undefined;
  if (branch === undefined) {
    if ((newBranch ?? base ?? location ?? carry) === undefined) return undefined;
    throw new MusterError('INVALID_INPUT', 'That flag is about a worktree. Name its branch with --worktree.');
  }
  const isKeyword = location === 'subdirectory' || location === 'sibling';
  const skipScripts = flags.scripts === false;
  return {
    branch,
    newBranch,
    base,
    location: isKeyword ? location : folderRef(location),
    carry,
    skipScripts,
  };
}

export const targetArgument = {
  help: "a session, or a worktree's branch, folder or id",
  names: 'session',
} as const;
