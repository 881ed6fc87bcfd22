import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { worktreeOperations, WorktreeRequest } from '../../../shared/contract/worktrees.ts';
import type { SessionRecord } from '../../registry/records.ts';
import { refuseAgent } from '../../sessions/caller.ts';
import { realFolder } from '../../worktrees/records.ts';
import type { EngineParts, Handlers, RequestContext } from './handler.ts';

// All that runs git is loaded when it is first needed.
const queries = () => import('../../worktrees/queries.ts');
const branches = () => import('../../worktrees/known-branches.ts');
const retire = () => import('../../worktrees/retire.ts');
const restore = () => import('../../worktrees/restore.ts');
const purge = () => import('../../worktrees/purge.ts');
const provide = () => import('../../worktrees/provide.ts');

/** A linked worktree, like a submodule, has a file where a main checkout has its git folder. */
function mayBeInWorktree(folder: string): boolean {
  const entry = statSync(join(folder, '.git'), { throwIfNoEntry: false });
  return entry ? entry.isFile() : folder !== dirname(folder) && mayBeInWorktree(dirname(folder));
}

/** Has `insert` add a session: in the worktree that is asked for, or else in its folder, whose worktree is adopted. */
export async function placeSession<Result>(
  parts: EngineParts,
  session: SessionRecord,
  { worktree, task }: { worktree?: WorktreeRequest; task?: string },
  { requestId }: RequestContext,
  insert: (session: SessionRecord) => Promise<Result>,
): Promise<Result> {
  if (worktree) {
    const wish = { ...worktree, task, requestId, isFork: !!session.forkedFrom };
    return (await provide()).insertInWorktree(parts, session, wish, insert);
  }
  let { path } = session;
  try {
    if (mayBeInWorktree(realFolder(path))) path = await (await provide()).adoptFolder(parts, path);
  } catch (err) {
    parts.log.warn({ err }, 'could not adopt a worktree');
  }
  return insert({ ...session, path });
}

export function worktreeHandlers(parts: EngineParts): Handlers<keyof typeof worktreeOperations> {
  return {
    'worktree.list': async ({ path }) => (await queries()).list(parts, path),
    'worktree.inspect': async ({ target }) => (await queries()).report(parts, target),
    'worktree.repository': async ({ path }) => (await queries()).summarize(parts, path),
    'worktree.branches': async () => (await branches()).knownBranches(parts),
    'worktree.trustScripts': async ({ path, hashes }, request) => {
      if (hashes.length > 0) await refuseAgent(parts, request.caller, "approve a repository's scripts");
      return (await queries()).trustScripts(parts, path, hashes);
    },
    'worktree.finish': async (input) => (await retire()).finish(parts, input),
    'worktree.remove': async (input) => (await retire()).remove(parts, input),
    'worktree.cleanup': async (input) => (await retire()).cleanUp(parts, input),
    'worktree.restore': async (input, { requestId }) => (await restore()).restore(parts, input, requestId),
    'worktree.discardSaved': async ({ saved }, request) => {
      await refuseAgent(parts, request.caller, 'delete saved work');
      return (await restore()).discardSaved(parts, saved);
    },
    'worktree.purge': async (input, request) => {
      if (input.apply) await refuseAgent(parts, request.caller, 'delete saved work');
      return (await purge()).purge(parts, input);
    },
  };
}
