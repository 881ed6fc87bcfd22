import { z } from 'zod';
import type { ProposedEdit } from '../../../shared/edit.ts';

const replacement = z.object({ oldText: z.string(), newText: z.string() });
const editInput = z.object({ path: z.string(), edits: z.array(replacement).default([]) });
const writeInput = z.object({ path: z.string(), content: z.string() });

export function editsOf(tool: string, input: unknown): ProposedEdit[] | undefined {
  if (tool === 'write') {
    const write = writeInput.safeParse(input).data;
    return write && [{ kind: 'write', ...write }];
  }
  const edit = tool === 'edit' ? editInput.safeParse(input).data : undefined;
  // Pi also takes one replacement beside the list.
  const replacements = [...(edit?.edits ?? []), replacement.safeParse(input).data].flatMap((one) =>
    one ? { old: one.oldText, new: one.newText } : [],
  );
  return edit && [{ kind: 'replace', path: edit.path, replacements }];
}
