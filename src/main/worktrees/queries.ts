import type { Result } from '../../shared/contract.ts';
import type { RepoScript, RepoSummary, WorktreeReport } from '../../shared/worktree.ts';
import { commitOf, currentBranch, listWorktrees, repositoryOf } from '../git/repository.ts';
import { requireFolder } from '../sessions/launch-plan.ts';
import { listBranches, localBranchOf } from './branches.ts';
import { gitIn, refusal, requireRepository, type Parts } from './context.ts';
import { staysBecause } from './delete.ts';
import { inspect } from './inspect.ts';
import { entryOf, findTarget, requireWorktree } from './records.ts';
import { savedView } from './saved.ts';
import { originOf, scriptsOf } from './scripts.ts';

export async function list(parts: Parts, folder: string | undefined): Promise<Result<'worktree.list'>> {
  const { registry } = parts;
  const git = folder === undefined ? undefined : await gitIn(parts, requireFolder(folder));
  const linked = git && (await repositoryOf(git)) ? (await listWorktrees(git)).slice(1) : [];
  const { worktrees, savedWork } = registry.data;
  return {
    worktrees: worktrees.map((worktree) => entryOf(parts, worktree)),
    others: linked
      .filter(({ path }) => !worktrees.some((known) => known.path === path))
      .map(({ path, branch }) => ({ path, branch })),
    saved: savedWork.map(savedView),
  };
}

export async function report(parts: Parts, name: string): Promise<WorktreeReport> {
  const target = findTarget(parts, name);
  const worktree = requireWorktree(target);
  const git = await gitIn(parts, worktree.repo);
  const [found, into] = await Promise.all([inspect(git, worktree), localBranchOf(git, worktree.base)]);
  return {
    ...entryOf(parts, worktree),
    work: found.work,
    into,
    staysBecause: staysBecause(parts, worktree, target.session, found),
  };
}

export async function summarize(parts: Parts, folder: string): Promise<RepoSummary | null> {
  const git = await gitIn(parts, requireFolder(folder));
  const repository = await repositoryOf(git);
  if (!repository) return null;
  const [branch, head, branches] = await Promise.all([
    currentBranch(git),
    commitOf(git, 'HEAD'),
    listBranches(git),
  ]);
  const scripts = scriptsOf(parts, originOf(repository));
  return { root: repository.root, branch, hasCommits: !!head, branches, scripts };
}

export async function trustScripts(parts: Parts, folder: string, hashes: string[]): Promise<RepoScript[]> {
  const { registry } = parts;
  const origin = originOf(await requireRepository(await gitIn(parts, requireFolder(folder))));
  const { repo } = origin;
  const present = scriptsOf(parts, origin);
  if (!hashes.every((hash) => present.some((script) => script.hash === hash)))
    throw refusal('A script has changed since it was shown. Read it again.');
  const others = registry.data.trustedScripts.filter((entry) => entry.repo !== repo);
  registry.change({ trustedScripts: [...others, ...hashes.map((hash) => ({ repo, hash }))] });
  return scriptsOf(parts, origin);
}
