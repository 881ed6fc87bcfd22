import { existsSync } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { entriesOf, type Git, gitFailure, operand } from '../git/git.ts';
import { keepRef } from '../git/kept-refs.ts';
import { branchRef, commitOf, isAncestor, listWorktrees } from '../git/repository.ts';
import { snapshot } from '../git/snapshot.ts';
import { listed, refusal } from './context.ts';

const UNDER_WAY = {
  MERGE_HEAD: 'merge',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

export interface Merge {
  /** The worktree that the work comes from, with its branch if it is on one. */
  from: { path: string; branch?: string; commit: string };
  into: string;
  squash: boolean;
  message: string | undefined;
  /** Heads the message of a squash of several commits. */
  title: string;
}

export async function requireNothingUnderWay(git: Git): Promise<void> {
  const gitDir = await git.run(['rev-parse', '--absolute-git-dir']);
  const [, operation] = Object.entries(UNDER_WAY).find(([name]) => existsSync(join(gitDir, name))) ?? [];
  if (operation) throw refusal(`A ${operation} is under way in ${git.folder}. Complete or abort it first.`);
}

/** Refuses a checkout with edits, or with untracked files that `trees` would overwrite: git spares no ignored one. */
async function requireClean(git: Git, trees: string[]): Promise<void> {
  await requireNothingUnderWay(git);
  const status = await git.run([
    'status',
    '--porcelain',
    '-z',
    '--no-renames',
    '--untracked-files=no',
    '--ignore-submodules=all',
  ]);
  const edited = entriesOf(status).map((entry) => entry.slice(3));
  if (edited.length > 0)
    throw refusal(
      `${git.folder} has uncommitted changes, so nothing was merged. Commit or stash them:${listed(edited)}`,
    );
  const present = new Set<string>();
  for (const tree of trees) {
    for (const added of entriesOf(
      await git.run(['diff-tree', '-r', '-z', '--name-only', '--diff-filter=A', 'HEAD', tree]),
    )) {
      for (let path = added; path !== '.'; path = dirname(path)) {
        const stats = await lstat(join(git.folder, path)).catch(() => undefined);
        if (stats && (path === added || !stats.isDirectory())) present.add(path);
        if (stats) break;
      }
    }
  }
  const inTheWay =
    present.size > 0 ? entriesOf(await git.run(['ls-files', '-z', '--others'], { paths: [...present] })) : [];
  if (inTheWay.length > 0)
    throw refusal(
      `The merge would overwrite untracked files in ${git.folder}. Move them away:${listed(inTheWay)}`,
    );
}

async function squashMessage(git: Git, { from, title }: Merge, target: string): Promise<string> {
  const log = [
    'log',
    '-z',
    '--no-show-signature',
    '--no-merges',
    '--reverse',
    '--format=%B',
    `${target}..${from.commit}`,
  ];
  const messages = entriesOf(await git.run(log));
  if (messages.length === 1 && messages[0]) return messages[0];
  return `${title}\n\n${messages.map((message) => `- ${message.split('\n')[0]}`).join('\n')}`;
}

/** Takes back a merge that was not committed, with what a hook such as a formatter did to its files. */
async function undoMerge(git: Git): Promise<string> {
  const differing = async (...flags: string[]): Promise<string[]> =>
    entriesOf(await git.run(['diff', '-z', '--name-only', '--no-renames', '--ignore-submodules', ...flags]));
  const merged = new Set(await differing('--cached'));
  const rewritten = (await differing('--diff-filter=MD')).filter((path) => merged.has(path));
  let kept = '';
  if (rewritten.length > 0) {
    // It may also have been the user who edited them, while the hook ran.
    const { commit } = await snapshot(git);
    const ref = `refs/muster/failed-merges/${commit.slice(0, 8)}`;
    await keepRef(git, ref, commit);
    await git.run(['checkout-index', '--force', '-u', '-z', '--stdin'], {
      input: `${rewritten.join('\0')}\0`,
    });
    kept = ` The files that changed meanwhile are put back, and kept as ${ref}.`;
  }
  await git.run(['reset', '--quiet', '--merge']);
  return `Nothing was merged.${kept}`;
}

/** Merges in a checkout, so that the repository's hooks have their say. If one fails, the checkout is put back. */
async function mergeIn(git: Git, merge: Merge, target: string): Promise<void> {
  const { from, into, squash } = merge;
  const given = merge.message?.trim();
  try {
    if (squash) {
      const input = given || (await squashMessage(git, merge, target));
      await git.run(['merge', '--quiet', '--squash', '--ff', '--no-autostash', from.commit]);
      await git.run(['commit', '--quiet', '--file=-'], { input });
    } else {
      const message = given || `Merge ${from.branch ? `branch '${from.branch}'` : from.commit} into ${into}`;
      await git.run([
        'merge',
        '--quiet',
        '--commit',
        '--no-squash',
        '--no-edit',
        '--no-autostash',
        `--message=${message}`,
        from.commit,
      ]);
    }
  } catch (error) {
    const outcome = await undoMerge(git).catch(
      (failure) => `The merge could not be undone (${messageOf(failure)}). See "git status" there.`,
    );
    throw new MusterError('GIT_FAILED', `${outcome} ${messageOf(error)}`);
  }
}

/** Checks a merge without changing anything, and returns the step that makes it, if one is needed. `git` is at the repository. */
export async function planMerge(git: Git, merge: Merge): Promise<(() => Promise<void>) | undefined> {
  const { from, into, squash } = merge;
  const target = await commitOf(git, branchRef(into));
  if (!target)
    throw new MusterError('INVALID_INPUT', `There is no branch ${into} to merge into. Choose another.`);
  if (into === from.branch)
    throw refusal(`${into} is the worktree's own branch. Choose another to merge into.`);
  if (await isAncestor(git, from.commit, target)) return undefined;

  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', target, from.commit];
  const trial = await git.attempt(args);
  if (trial.code === 129)
    throw new MusterError('NOT_INSTALLED', 'Finishing needs git 2.38 or later. Update git.');
  const [tree, ...conflicts] = entriesOf(trial.stdout.toString());
  if (!tree) throw gitFailure(git.folder, args, trial);
  if (trial.code !== 0) {
    throw new MusterError(
      'CONFLICT',
      `The work conflicts with ${into}, so nothing was merged. Rebase it first. The files:${listed(conflicts)}`,
    );
  }
  if (squash && tree === (await git.run(['rev-parse', `${target}^{tree}`]))) return undefined;

  const holder = (await listWorktrees(git)).find(({ branch, isPrunable }) => branch === into && !isPrunable);
  if (holder) {
    await requireClean(git.at(holder.path), [tree]);
    return () => mergeIn(git.at(holder.path), merge, target);
  }

  // Unlike a bare update of the ref, a fetch refuses a branch that is being rebased, or that has moved on.
  const advance = async (commit: string): Promise<void> =>
    void (await git.run([
      'fetch',
      '--quiet',
      '--no-write-fetch-head',
      '--no-recurse-submodules',
      '.',
      `${commit}:${branchRef(into)}`,
    ]));
  if (!squash && (await isAncestor(git, target, from.commit))) return () => advance(from.commit);
  // The target is checked out nowhere, so the worktree lends its folder.
  const lent = git.at(from.path);
  await requireClean(lent, [target, tree]);
  return async () => {
    await lent.run(['switch', '--quiet', '--detach', target]);
    try {
      await mergeIn(lent, merge, target);
      await advance(await lent.run(['rev-parse', 'HEAD']));
    } finally {
      await lent.run([
        'switch',
        '--quiet',
        ...(from.branch ? [operand(from.branch)] : ['--detach', from.commit]),
      ]);
    }
  };
}
