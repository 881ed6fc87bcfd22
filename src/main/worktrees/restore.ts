import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { ParsedInput } from '../../shared/contract.ts';
import { MusterError } from '../../shared/errors.ts';
import { freeBranch, type SavedWork, type WorktreeEntry } from '../../shared/worktree.ts';
import { type Git, operand } from '../git/git.ts';
import { reviveLargeFiles } from '../git/kept-refs.ts';
import { branchRef, commitOf, isAncestor, listWorktrees } from '../git/repository.ts';
import { withGroup } from '../registry/groups.ts';
import type { SavedRecord } from '../registry/records.ts';
import { freeTitle } from '../sessions/new-session.ts';
import { listBranches } from './branches.ts';
import { gitIn, inTurn, listed, requireRepository, type Parts } from './context.ts';
import { clearLeftovers, createWorktree } from './create.ts';
import { copyEntries } from './files.ts';
import { freePlace } from './place.ts';
import { dropWorktree, entryOf, putWorktree } from './records.ts';
import { eraseSaved, savedView, unlistSaved } from './saved.ts';
import { applyState } from './state.ts';

function findSaved({ registry }: Parts, name: string): SavedRecord {
  const matches = registry.data.savedWork.filter(({ id, worktree, session }) =>
    [id, worktree.branch, worktree.path, session?.title].includes(name),
  );
  if (matches.length > 1) {
    const lines = matches.map(
      ({ id, savedAt, summary }) => `${id}  ${new Date(savedAt).toISOString()}  ${summary}`,
    );
    throw new MusterError(
      'AMBIGUOUS',
      `"${name}" was saved ${matches.length} times. Use an id:${listed(lines)}`,
    );
  }
  if (matches[0]) return matches[0];
  throw new MusterError(
    'NOT_FOUND',
    `Nothing is saved as "${name}". "muster worktree restore" lists what is.`,
  );
}

function restoreSession(parts: Parts, { session, worktree }: SavedRecord, path: string): void {
  const { registry } = parts;
  if (!session || registry.session(session.id)) return;
  const restored = {
    ...session,
    title: freeTitle(parts, session.title),
    path: join(path, relative(worktree.path, session.path)),
    parentId: registry.session(session.parentId ?? '')?.id,
  };
  registry.change({
    groups: withGroup(registry.data.groups, session.group),
    sessions: [...registry.data.sessions, restored],
  });
}

/** Gives a branch again to the commits that the worktree had moved away from, as in a rebase, if none has them. */
async function restoreTip(git: Git, { worktree, head, tip }: SavedRecord): Promise<void> {
  if (!worktree.branch || !tip || (await isAncestor(git, tip, head))) return;
  if (await git.run(['for-each-ref', '--count=1', '--contains', tip, 'refs/heads'])) return;
  await git.run(['branch', '--no-track', operand(freeBranch(worktree.branch, await listBranches(git))), tip]);
}

/** Brings saved work back as a worktree. It overwrites nothing: a branch or folder that is in the way gets a neighbour. */
export function restore(
  parts: Parts,
  input: ParsedInput<'worktree.restore'>,
  requestId: string | undefined,
): Promise<WorktreeEntry> {
  const { registry, log } = parts;
  return inTurn(findSaved(parts, input.saved).worktree.repo, async () => {
    const saved = findSaved(parts, input.saved);
    const { worktree: old, head, state, folder } = saved;
    const git = await gitIn(parts, old.repo);
    await clearLeftovers(parts, old.repo, requestId);
    await reviveLargeFiles(git, saved.ref);
    await restoreTip(git, saved);
    const [repository, all, branches] = await Promise.all([
      requireRepository(git),
      listWorktrees(git),
      listBranches(git),
    ]);
    // A removal that was cut short leaves the record and the session, which gets its folder back.
    if (!existsSync(old.path) && !all.some(({ path }) => path === old.path)) dropWorktree(registry, old);
    const wanted = old.branch ?? 'restored';
    const isIntact =
      (await commitOf(git, branchRef(wanted))) === head && !all.some(({ branch }) => branch === wanted);
    const fill = async (checkout: Git): Promise<void> => {
      if (state) await applyState(checkout, state);
      if (folder) await copyEntries(folder, checkout.folder, await readdir(folder), { overwrite: true });
    };
    const made = await createWorktree(
      parts,
      git,
      repository,
      {
        path: freePlace(
          old.path,
          [...all, ...registry.data.worktrees].map(({ path }) => path),
        ),
        branch: isIntact ? wanted : freeBranch(wanted, branches),
        base: old.base,
        start: isIntact ? undefined : { at: head },
        skipScripts: input.skipScripts,
        fill,
      },
      requestId,
    );
    const createdBranch = made.createdBranch || old.createdBranch;
    const worktree = putWorktree(registry, { ...made, createdBranch, creating: undefined });
    restoreSession(parts, saved, worktree.path);
    unlistSaved(parts, saved);
    void registry
      .saved()
      .then(() => eraseSaved(git, saved))
      .catch((err) => log.warn({ err }, 'could not erase restored work'));
    return entryOf(parts, worktree);
  });
}

export function discardSaved(parts: Parts, name: string): Promise<SavedWork> {
  return inTurn(findSaved(parts, name).worktree.repo, async () => {
    const saved = findSaved(parts, name);
    const git = await gitIn(parts, saved.worktree.repo);
    // In the other order, a crash or a refused write would leave it listed with nothing behind it.
    unlistSaved(parts, saved);
    await parts.registry.saved();
    await eraseSaved(git, saved);
    return savedView(saved);
  });
}
