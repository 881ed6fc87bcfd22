import { existsSync } from 'node:fs';
import type { ParsedInput, Result } from '../../shared/contract.ts';
import { AdvisedError, messageOf, MusterError, toErrorData } from '../../shared/errors.ts';
import { hasUncommitted, isMidTurn, type Removal } from '../../shared/worktree.ts';
import type { SessionRecord, WorktreeRecord } from '../registry/records.ts';
import { dropSession } from '../sessions/drop-session.ts';
import { localBranchOf } from './branches.ts';
import { gitIn, inTurn, listed, type Parts, refusal } from './context.ts';
import { checkDeletion, deleteWorktree, type Deletion, requireUnchanged, staysBecause } from './delete.ts';
import { inspect, type Inspection } from './inspect.ts';
import { planMerge, requireNothingUnderWay } from './merge.ts';
import { entryOf, findTarget, handOverBase, requireWorktree, sessionsIn, type Target } from './records.ts';
import { planSubmoduleCopies } from './submodules.ts';

// The three ways in which a worktree's life ends: it is finished, removed or cleaned up.

/** Runs a job while nothing else can change the repository's worktrees or start the session. */
function holding<Outcome>(
  parts: Parts,
  name: string,
  job: (target: Target) => Promise<Outcome>,
): Promise<Outcome> {
  const { lifecycle } = parts;
  return inTurn(findTarget(parts, name).worktree?.repo ?? '', async () => {
    await parts.registry.proveWritable();
    const { session, worktree } = findTarget(parts, name);
    return session
      ? lifecycle.exclusively(session.id, (current) => job({ session: current, worktree }))
      : job({ worktree });
  });
}

const isAtWork = ({ statuses }: Parts, session: SessionRecord | undefined): boolean =>
  isMidTurn(session?.launch && statuses.get(session.id));

function requireStoppable(parts: Parts, session: SessionRecord | undefined, force: boolean): void {
  if (force || !isAtWork(parts, session)) return;
  throw new AdvisedError('AGENT_BUSY', `"${session?.title}" is in the middle of a turn.`, {
    command: 'Wait for it, or pass --force.',
  });
}

async function stop(parts: Parts, session: SessionRecord | undefined, force: boolean): Promise<void> {
  requireStoppable(parts, session, force);
  const current = parts.registry.session(session?.id ?? '');
  if (current) await parts.lifecycle.stop(current);
}

/** Undefined where there is nothing for Muster to delete. */
async function inspectOwn(
  parts: Parts,
  worktree: WorktreeRecord,
  session?: SessionRecord,
): Promise<Inspection | undefined> {
  if (staysBecause(parts, worktree, session) || (!existsSync(worktree.repo) && !existsSync(worktree.path)))
    return undefined;
  const found = await inspect(await gitIn(parts, worktree.repo), worktree);
  return found.isOurs ? found : undefined;
}

async function retire(
  parts: Parts,
  worktree: WorktreeRecord | undefined,
  deletion: Deletion,
): Promise<Removal> {
  const { session } = deletion;
  await stop(parts, session, deletion.force);
  const removal = worktree
    ? await deleteWorktree(parts, worktree, deletion)
    : {
        deletedFolder: false,
        deletedBranch: false,
        notes: [`${session?.path} stays, as it is not a worktree.`],
      };
  if (session) dropSession(parts, session.id);
  return { ...removal, session: session && { id: session.id, title: session.title } };
}

export function remove(parts: Parts, input: ParsedInput<'worktree.remove'>): Promise<Removal> {
  return holding(parts, input.target, async ({ session, worktree }) => {
    const users = worktree && !session ? sessionsIn(parts, worktree) : [];
    if (users.length > 0)
      throw refusal(
        `These sessions use ${worktree?.path}. Remove them first:${listed(users.map(({ title }) => title))}`,
      );
    const deletion = { ...input, session };
    requireStoppable(parts, session, input.force);
    // What would be refused does not cost the user a running agent.
    const found = worktree && session?.launch && (await inspectOwn(parts, worktree, session));
    if (found) checkDeletion(parts, worktree, found, deletion);
    return retire(parts, worktree, deletion);
  });
}

export function finish(parts: Parts, input: ParsedInput<'worktree.finish'>): Promise<Removal> {
  return holding(parts, input.target, async (target) => {
    const { session } = target;
    const worktree = requireWorktree(target);
    const { path } = worktree;
    const { force, how } = input;
    const git = await gitIn(parts, worktree.repo);
    requireStoppable(parts, session, force);
    const found = await inspect(git, worktree);
    const { listing, work } = found;
    requireUnchanged(worktree, work, input.confirmed);
    // A crash may have left the branch without its folder, or neither.
    const from = listing
      ? { branch: listing.branch, commit: listing.head }
      : { branch: worktree.branch, commit: found.tip };
    const { commit } = from;
    const merges = how !== 'no-merge' && commit !== undefined;
    const leavesCommits = !merges || found.tip !== commit;
    const keeps = input.keepBranch || (leavesCommits && found.onBranch.length > 0);
    const deletion: Deletion = {
      session,
      force,
      branch: keeps ? 'keep' : 'delete-if-merged',
      skipScripts: input.skipScripts,
    };
    if (!staysBecause(parts, worktree, session, found)) {
      const afterMerge = merges ? { ...found, hasLooseCommits: false } : found;
      checkDeletion(parts, worktree, afterMerge, { ...deletion, branch: 'keep' });
    } else if (merges && !force && hasUncommitted(work)) {
      throw new MusterError(
        'WORK_AT_RISK',
        `${path} has uncommitted work, which a merge would leave out. Commit it, or pass --force.`,
      );
    }
    if (!merges) return retire(parts, worktree, deletion);

    if (found.state) await requireNothingUnderWay(git.at(path));
    if (!from.branch && found.tip && found.tip !== commit)
      throw refusal(
        `${path} is on a detached HEAD, away from ${worktree.branch}. Switch to the branch that is to be merged.`,
      );
    const into = input.into ?? (await localBranchOf(git, worktree.base));
    if (!into) throw refusal(`${path} has no base branch to merge into. Name one with --into.`);
    const title = session?.title ?? from.branch ?? 'Merge a worktree';
    const merge = await planMerge(git, {
      from: { ...from, path, commit },
      into,
      squash: how === 'squash',
      message: input.message,
      title,
    });
    const copies = found.hasSubmodules
      ? await planSubmoduleCopies(git.at(path), commit, worktree.source, from.branch ?? 'merged')
      : [];
    // An agent at its prompt is stopped only once the hooks have passed the merge.
    if (isAtWork(parts, session)) await stop(parts, session, force);
    const notes: string[] = [];
    for (const copy of copies) notes.push(await copy());
    await merge?.();
    try {
      const removal = await retire(parts, worktree, { ...deletion, mergedAt: commit });
      if (removal.deletedBranch) handOverBase(parts.registry, worktree, into);
      if (from.branch && from.branch !== worktree.branch)
        notes.push(
          merge
            ? `What was merged is ${from.branch}, which the worktree had switched to.`
            : `The worktree had switched to ${from.branch}.`,
        );
      return { ...removal, notes: [...notes, ...removal.notes], mergedInto: into, hadNothingToMerge: !merge };
    } catch (error) {
      const outcome = merge
        ? `Merged into ${into}, but then`
        : `There was nothing to merge into ${into}. Then`;
      throw new MusterError(toErrorData(error).code, `${outcome}: ${messageOf(error)}`, { cause: error });
    }
  });
}

export async function cleanUp(
  parts: Parts,
  { apply, skipScripts }: ParsedInput<'worktree.cleanup'>,
): Promise<Result<'worktree.cleanup'>> {
  const { registry } = parts;
  const deletion: Deletion = { force: false, branch: 'delete-if-merged', skipScripts };
  const results: Result<'worktree.cleanup'> = [];
  for (const { id, repo } of registry.data.worktrees) {
    await inTurn(repo, async () => {
      const worktree = registry.data.worktrees.find((other) => other.id === id);
      if (!worktree || sessionsIn(parts, worktree).length > 0) return;
      const result: (typeof results)[number] = { worktree: entryOf(parts, worktree), ignored: [] };
      results.push(result);
      try {
        const found = await inspectOwn(parts, worktree);
        result.ignored = found?.work.ignored ?? [];
        if (found) checkDeletion(parts, worktree, found, deletion);
        if (apply) result.removal = await deleteWorktree(parts, worktree, deletion);
      } catch (error) {
        result.refusal = messageOf(error);
      }
    });
  }
  return results;
}
