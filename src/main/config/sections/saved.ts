import { z } from 'zod';
import { folder, group, line, text, title } from '../../../shared/contract/fields.ts';
import type { Preset } from '../../../shared/saved.ts';

const name = z
  .string()
  .refine((given) => title.safeParse(given).data === given, 'needs a name of one short line');

const preset = z.object({
  tool: text.optional(),
  model: line(200).optional(),
  extra_args: z.array(text).optional(),
  path: folder.optional(),
  group: group.optional(),
  worktree: z.boolean().optional(),
  task: text.optional(),
}) satisfies z.ZodType<Preset>;

export const savedKeys = {
  prompts: z.record(name, text).default({}),
  presets: z.record(name, preset).default({}),
};
