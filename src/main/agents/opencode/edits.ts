import { z } from 'zod';
import type { ProposedEdit } from '../../../shared/edit.ts';
import { editOfDiff } from '../edits.ts';

const patchedFile = z.object({
  filePath: z.string(),
  type: z.string(),
  patch: z.string(),
  movePath: z.string().optional(),
});

/** The edits in a request's metadata. A patch, which can touch several files, lists them. */
export function editsOf({ filepath, diff, files }: Record<string, unknown>): ProposedEdit[] | undefined {
  if (files === undefined)
    return typeof filepath === 'string' && typeof diff === 'string'
      ? [editOfDiff(filepath, diff)]
      : undefined;
  return z
    .array(patchedFile)
    .safeParse(files)
    .data?.map(({ filePath: path, type, patch, movePath }) =>
      type === 'delete' ? { kind: 'delete', path } : editOfDiff(path, patch, movePath),
    );
}
