import { existsSync } from 'node:fs';
import type { ParsedInput } from '../../shared/contract.ts';
import type { PurgedItem } from '../../shared/worktree.ts';
import { dropRef, keptRefs } from '../git/kept-refs.ts';
import { repositoryOf } from '../git/repository.ts';
import { gitIn, inTurn, type Parts } from './context.ts';
import { knownRepositories } from './known-branches.ts';
import { eraseSaved, unlistSaved } from './saved.ts';

/** What Discard and a failed merge keep. Saved work goes by the registry, as another profile's has such refs too. */
const SAFETY_COPY = /^refs\/muster\/(discarded|failed-merges)\//;

/** Lists what was put aside long enough ago and, with `apply`, deletes it for good. */
export async function purge(
  parts: Parts,
  { olderThanMs, apply }: ParsedInput<'worktree.purge'>,
): Promise<PurgedItem[]> {
  const latest = Date.now() - olderThanMs;
  const items: PurgedItem[] = [];
  const repos = new Set([
    ...(await knownRepositories(parts)).repos,
    ...parts.registry.data.savedWork.map(({ worktree }) => worktree.repo),
  ]);
  const seen = new Set<string>();
  for (const repo of repos) {
    await inTurn(repo, async () => {
      const git = await gitIn(parts, repo);
      for (const saved of parts.registry.data.savedWork) {
        const { worktree, ref, savedAt, summary } = saved;
        if (worktree.repo !== repo || savedAt > latest) continue;
        items.push({
          repo,
          ref,
          keptAt: savedAt,
          summary: `${worktree.branch ?? worktree.path}: ${summary}`,
        });
        if (!apply) continue;
        await eraseSaved(git, saved);
        unlistSaved(parts, saved);
      }
      const commonDir = existsSync(repo) && (await repositoryOf(git))?.commonDir;
      if (!commonDir || seen.has(commonDir)) return;
      seen.add(commonDir);
      for (const { ref, keptAt, subject } of await keptRefs(git)) {
        if (!SAFETY_COPY.test(ref) || keptAt > latest) continue;
        items.push({ repo, ref, keptAt, summary: subject });
        if (apply) await dropRef(git, ref);
      }
    });
  }
  return items;
}
