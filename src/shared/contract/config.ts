import { z } from 'zod';
import type { ConfigValue, ConfigView } from '../config.ts';
import { returns } from './operation.ts';

const MAX_DEPTH = 8;

const name = z
  .string()
  .max(1000, 'must be at most 1000 characters')
  .refine((given) => given !== '__proto__', 'must not be __proto__');

function valueOfDepth(depth: number): z.ZodType<ConfigValue, ConfigValue> {
  const plain = [z.string(), z.number(), z.boolean()] as const;
  const error = `must be text, a number, true or false, or lists and tables of those, at most ${MAX_DEPTH} deep`;
  if (depth === 0) return z.union(plain, { error });
  const inner = valueOfDepth(depth - 1);
  return z.union([...plain, z.array(inner), z.record(name, inner.optional())], { error });
}

const edit = z.object({
  key: z
    .array(name)
    .min(1, 'must not be empty')
    .max(MAX_DEPTH, `must have at most ${MAX_DEPTH} parts`)
    .readonly(),
  value: valueOfDepth(MAX_DEPTH).nullable(),
});

/** config.toml is the same for every profile. */
export const configOperations = {
  /** Values that may be secret are `HIDDEN`, unless `secrets` is set, which is refused to an agent. */
  'config.get': returns<ConfigView>()(z.object({ secrets: z.boolean().default(false) })),
  /** Makes all the edits or none. Refused to an agent, and for a key that Muster does not know. */
  'config.set': returns<ConfigView>()(
    z.object({ edits: z.array(edit).max(200, 'must be at most 200 at a time') }),
  ),
};
