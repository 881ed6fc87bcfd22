import { z } from 'zod';
import type { Removal, RepoScript, RepoSummary, Worktree, WorktreeReport } from '../../../shared/worktree.ts';
import { line, lines, text, time, word } from './fields.ts';

export interface WorktreeViews {
  scripts: z.ZodType<RepoScript[]>;
  repository: z.ZodType<RepoSummary>;
  worktreeEntry: z.ZodType;
  worktreeReport: z.ZodType<WorktreeReport>;
  removal: z.ZodType<Removal>;
}

/** Each puts the host's name before what it reads. */
interface Names {
  id: z.ZodType<string>;
  folder: z.ZodType<string>;
  named: z.ZodType<{ id: string; title: string }>;
}

export function worktreeViewsOf({
  id,
  folder,
  named,
}: Names): WorktreeViews & { worktree: z.ZodType<Worktree> } {
  const worktree = z.object({
    id,
    repo: folder,
    path: folder,
    branch: word.optional(),
    base: word.optional(),
    createdFolder: z.boolean(),
    createdBranch: z.boolean(),
    createdAt: time,
  });
  const worktreeEntry = worktree.extend({ sessions: z.array(named), isMissing: z.boolean() });
  const scripts = z.array(
    z.object({
      kind: z.enum(['setup', 'teardown']),
      path: folder,
      text,
      hash: word,
      needsConsent: z.boolean(),
    }),
  );
  return {
    worktree,
    scripts,
    worktreeEntry,
    repository: z.object({
      root: folder,
      branch: word.optional(),
      hasCommits: z.boolean(),
      branches: z.array(word),
      scripts,
    }),
    worktreeReport: worktreeEntry.extend({
      work: z.object({
        uncommitted: lines,
        repositories: lines,
        unmerged: lines,
        ignored: lines,
        rebuildable: lines,
        fingerprint: word,
      }),
      into: word.optional(),
      staysBecause: line.optional(),
    }),
    removal: z.object({
      worktree: worktree.optional(),
      session: named.optional(),
      mergedInto: word.optional(),
      hadNothingToMerge: z.boolean().optional(),
      deletedFolder: z.boolean(),
      deletedBranch: z.boolean(),
      saved: z
        .object({
          id,
          repo: folder,
          path: folder,
          branch: word.optional(),
          savedAt: time,
          ref: word,
          folder: folder.optional(),
          summary: line,
        })
        .optional(),
      keptFiles: lines.optional(),
      notes: lines,
      scriptOutput: text.optional(),
    }),
  };
}
