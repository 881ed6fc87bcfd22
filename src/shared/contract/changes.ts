import { z } from 'zod';
import type { ChangeSet, FileContent, PullRequest, WorktreeConflict } from '../changes.ts';
import { messageText, session, text } from './fields.ts';
import { returns } from './operation.ts';

const objectId = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, 'is not the id of a git object');
const path = text
  .max(4096)
  .refine(
    (value) => value.split('/').every((part) => !['', '.', '..', '.git'].includes(part.toLowerCase())),
    'must be a path from the top of the repository',
  );
const lineNumber = z.int().min(1);
const commentId = z.string().max(100);
const commentText = text.trim().min(1, 'must not be empty').max(20_000, 'must be at most 20,000 characters');
const inSession = z.object({ session });

/** Reviewing the work in a session's checkout. */
export const changeOperations = {
  /** Null for a session that is in no checkout. */
  'changes.list': returns<ChangeSet | null>()(z.object({ session, scope: z.enum(['base', 'uncommitted']) })),
  /** Reads git's objects, never the disk. The path only tells an image from other content. */
  'changes.content': returns<FileContent>()(
    z.object({ session, path, blobs: z.object({ old: objectId.optional(), new: objectId.optional() }) }),
  ),
  /** From now on a `changes` push follows each change in this session's checkout. Null ends that. */
  'changes.watch': returns<void>()(z.object({ session: session.nullable() })),
  /** The mark holds while the file has this content. */
  'changes.markViewed': returns<void>()(
    z.object({ session, path, blob: objectId.optional(), viewed: z.boolean() }),
  ),
  'changes.stage': returns<void>()(z.object({ session, paths: z.array(path).max(2), staged: z.boolean() })),
  /** Puts a file back as it was last committed, after saving it under `ref`. A rename has two paths. */
  'changes.discard': returns<{ ref: string }>()(z.object({ session, paths: z.array(path).min(1).max(2) })),
  'changes.undoDiscard': returns<void>()(
    z.object({ session, ref: z.string().regex(/^refs\/muster\/discarded\/[\w-]+$/, 'is not a discard') }),
  ),
  /** Commits what is staged, or everything if nothing is. */
  'changes.commit': returns<void>()(z.object({ session, message: messageText })),
  'changes.push': returns<{ remote: string }>()(inSession),
  /** Starts a graphical editor. For one that needs a terminal, it returns what to run in one. */
  'changes.edit': returns<{ command?: string }>()(z.object({ session, path, line: lineNumber })),

  'comment.add': returns<void>()(
    z.object({
      session,
      path,
      side: z.enum(['old', 'new']),
      /** The content that the line numbers refer to. */
      blob: objectId,
      line: lineNumber,
      endLine: lineNumber,
      text: commentText,
    }),
  ),
  /** An edited comment is sent again. */
  'comment.edit': returns<void>()(z.object({ session, id: commentId, text: commentText })),
  'comment.resolve': returns<void>()(z.object({ session, id: commentId })),
  /** Queues the comments that have not been sent, as one message. */
  'comment.send': returns<{ count: number }>()(inSession),

  /** Asks `gh`, and from then on keeps `Session.pullRequest` current while checks run. */
  'pullRequest.find': returns<{ hasGh: boolean; pullRequest?: PullRequest }>()(inSession),
  /** Pushes first. */
  'pullRequest.create': returns<PullRequest | undefined>()(inSession),

  /** Looks afresh. A pair of worktrees is listed once. */
  'conflict.list': returns<{ conflicts: WorktreeConflict[]; unchecked: string[] }>()(z.object({})),
  /** `onto` is the `with` of one of the session's conflicts. */
  'conflict.askToRebase': returns<void>()(z.object({ session, onto: text.max(4096) })),
};
