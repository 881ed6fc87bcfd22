import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type KnownBranch, worktreeAt } from '../../shared/worktree.ts';
import { gitIn, type Parts } from './context.ts';

/** Each costs a git process. Those of the newest sessions come first. */
const MAX_REPOSITORIES = 50;
const MAX_BRANCHES = 2000;

/** Found without git, as there may be hundreds of folders. */
function checkoutOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? undefined : checkoutOf(dirname(folder));
}

/** The repositories that sessions, groups and worktrees use, and the checkout that each folder is in. */
export async function knownRepositories(
  parts: Parts,
): Promise<{ repos: Set<string>; checkouts: Map<string, string> }> {
  const { sessions, groups, worktrees } = parts.registry.data;
  const folders = new Set([
    ...sessions.toSorted((a, b) => b.createdAt - a.createdAt).map(({ path }) => path),
    ...groups.flatMap(({ defaultPath }) => defaultPath ?? []),
  ]);
  const checkouts = new Map<string, string>();
  for (const folder of folders) {
    const checkout = await realpath(folder).then(checkoutOf, () => undefined);
    if (checkout) checkouts.set(folder, checkout);
  }
  const repos = new Set([
    ...checkouts.values().map((checkout) => worktreeAt(worktrees, checkout)?.repo ?? checkout),
    ...worktrees.map(({ repo }) => repo),
  ]);
  return { repos, checkouts };
}

/** The local branches of those repositories, each with the sessions on it. */
export async function knownBranches(parts: Parts): Promise<KnownBranch[]> {
  const { repos, checkouts } = await knownRepositories(parts);
  const byCheckout = Map.groupBy(parts.registry.data.sessions, ({ path }) => checkouts.get(path));

  async function branchesOf(repo: string): Promise<KnownBranch[]> {
    const git = await gitIn(parts, repo);
    const text = await git.run([
      'for-each-ref',
      '--sort=-committerdate',
      `--count=${MAX_BRANCHES}`,
      '--format=%(refname:strip=2) %(worktreepath)',
      'refs/heads',
    ]);
    return [...text.matchAll(/^(\S+) ?(.*)$/gm)].map(([, name = '', checkout]) => ({
      repo,
      name,
      checkout: checkout || undefined,
      sessionIds: (checkout && byCheckout.get(checkout)?.map(({ id }) => id)) || [],
    }));
  }

  // A repository that git cannot read must not hide the others.
  const lists = await Promise.allSettled([...repos].slice(0, MAX_REPOSITORIES).map(branchesOf));
  return lists.flatMap((list) => (list.status === 'fulfilled' ? list.value : []));
}
