import { z } from 'zod';
import type { ChangeSet, FileContent } from '../../../shared/changes.ts';
import { count, flag, text, word } from './fields.ts';

// A checkout's changes, as a host sends them.

const side = z.enum(['old', 'new']);
export const changeSet: z.ZodType<ChangeSet> = z.object({
  branch: word.optional(),
  base: word.optional(),
  unpushed: count.optional(),
  uncommitted: count,
  staged: count,
  files: z.array(
    z.object({
      path: text,
      oldPath: text.optional(),
      status: z.enum(['added', 'untracked', 'modified', 'renamed', 'deleted', 'conflicted', 'unchanged']),
      added: count,
      removed: count,
      blobs: z.partialRecord(side, word),
      kind: z.enum(['text', 'binary', 'submodule']),
      modeChange: word.optional(),
      staging: z.enum(['unstaged', 'partly', 'staged']).optional(),
      isViewed: flag,
    }),
  ),
  comments: z.array(
    z.object({
      id: word,
      path: text,
      side,
      line: count,
      endLine: count,
      quote: text,
      text,
      isOutdated: flag,
      isSent: flag,
    }),
  ),
});

const image = z.string().startsWith('data:image/').optional();
const lineCount = z.int().min(0).max(20_000_000);
export const fileContent: z.ZodType<FileContent> = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('text'),
    old: text,
    new: text,
    edits: z.array(
      z.object({ oldStart: lineCount, oldCount: lineCount, newStart: lineCount, newCount: lineCount }),
    ),
  }),
  z.object({ kind: z.literal('image'), old: image, new: image }),
  z.object({ kind: z.enum(['binary', 'huge']), bytes: z.partialRecord(side, count) }),
]);
