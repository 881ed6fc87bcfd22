import { z } from 'zod';
import type {
  KnownBranch,
  PurgedItem,
  Removal,
  RepoScript,
  RepoSummary,
  SavedWork,
  WorktreeEntry,
  WorktreeReport,
} from '../worktree.ts';
import { folder, nothing, text } from './fields.ts';
import { returns } from './operation.ts';

const ref = text.min(1, 'must not be empty').max(250, 'must be at most 250 characters');
const off = z.boolean().default(false);
/** A session, or a worktree's id, branch or folder. */
const target = text.min(1, 'must name a session or a worktree');

/** Puts a new session in a worktree. */
export const worktreeRequest = z.object({
  /** Named exactly so, and created if need be. Without it, a new branch is named after the task or the title. */
  branch: ref.optional(),
  /** Refuses a branch that exists. */
  newBranch: off,
  base: ref.optional(),
  /** `subdirectory`, `sibling` or a folder. */
  location: text.min(1, 'must not be empty').max(4096).optional(),
  /** What to carry along from the checkout that it starts from. */
  carry: z.enum(['uncommitted', 'ignored-too']).optional(),
  skipScripts: off,
});

export type WorktreeRequest = z.output<typeof worktreeRequest>;

const deletion = {
  target,
  /** Stops an agent in mid-turn, and saves work that would otherwise be refused. */
  force: off,
  skipScripts: off,
  /** The fingerprint of the work that the user was shown. If it has changed since, nothing is deleted. */
  confirmed: z.string().optional(),
};

export const worktreeOperations = {
  /** With `path`, `others` are the linked worktrees of its repository that Muster does not know. */
  'worktree.list': returns<{
    worktrees: WorktreeEntry[];
    others: { path: string; branch?: string }[];
    saved: SavedWork[];
  }>()(z.object({ path: folder.optional() })),
  'worktree.inspect': returns<WorktreeReport>()(z.object({ target })),
  /** Null for a folder that is in no repository. */
  'worktree.repository': returns<RepoSummary | null>()(z.object({ path: folder })),
  'worktree.branches': returns<KnownBranch[]>()(nothing),
  /** Consents to the scripts with these hashes, and to no others of the repository. Refused to an agent. */
  'worktree.trustScripts': returns<RepoScript[]>()(
    z.object({ path: folder, hashes: z.array(z.string()).max(10) }),
  ),
  'worktree.finish': returns<Removal>()(
    z.object({
      ...deletion,
      into: ref.optional(),
      how: z.enum(['merge', 'squash', 'no-merge']).default('merge'),
      /** For the commit that a merge or squash makes. */
      message: text.max(100_000).optional(),
      keepBranch: off,
    }),
  ),
  /** Removes the session too. A folder that is not Muster's, or that another session uses, stays. */
  'worktree.remove': returns<Removal>()(
    z.object({
      ...deletion,
      /** Even `delete` spares a branch that Muster did not create. */
      branch: z.enum(['delete-if-merged', 'keep', 'delete']).default('delete-if-merged'),
    }),
  ),
  /** The worktrees that no session uses. With `apply`, those that hold no work are removed. */
  'worktree.cleanup': returns<
    { worktree: WorktreeEntry; ignored: string[]; refusal?: string; removal?: Removal }[]
  >()(z.object({ apply: off, skipScripts: off })),
  /** `saved` is an id or a branch. The session that was removed with it comes back too, stopped. */
  'worktree.restore': returns<WorktreeEntry>()(z.object({ saved: ref, skipScripts: off })),
  /** Deletes saved work for good. Refused to an agent. */
  'worktree.discardSaved': returns<SavedWork>()(z.object({ saved: ref })),
  /** Old saved work, discards and failed merges. With `apply`, which is refused to an agent, they are deleted. */
  'worktree.purge': returns<PurgedItem[]>()(z.object({ olderThanMs: z.number().min(0), apply: off })),
};
