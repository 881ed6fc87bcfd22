import { z } from 'zod';
import type { ProposedEdit } from '../../../shared/edit.ts';

const file = z.object({ file_path: z.string() });
const replacement = z
  .object({ old_string: z.string(), new_string: z.string(), replace_all: z.boolean().optional() })
  .transform((one) => ({ old: one.old_string, new: one.new_string, everywhere: one.replace_all }));

export function editsOf(tool: string, input: unknown): ProposedEdit[] | undefined {
  const path = file.safeParse(input).data?.file_path;
  if (path === undefined) return undefined;
  if (tool === 'Write') {
    const content = z.object({ content: z.string() }).safeParse(input).data?.content;
    return content === undefined ? undefined : [{ kind: 'write', path, content }];
  }
  const one = tool === 'Edit' ? replacement.safeParse(input).data : undefined;
  return one && [{ kind: 'replace', path, replacements: [one] }];
}
