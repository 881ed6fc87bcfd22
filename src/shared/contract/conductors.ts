import { z } from 'zod';
import { type Conductor, CONDUCTOR_NAME, CONDUCTOR_NOTES } from '../conductor.ts';
import { callerEnv, folder, line, messageText, text, title, variables } from './fields.ts';
import { returns } from './operation.ts';

const name = z
  .string()
  .regex(
    CONDUCTOR_NAME,
    'must be 1 to 64 letters, digits, ".", "_" or "-", and begin with a letter or digit',
  );

const document = text.max(1_000_000, 'must be at most 1 MB').optional();

export const conductorOperations = {
  /** Creates a conductor and starts it. For one that exists, it changes what is given. */
  'conductor.setup': returns<Conductor & { existed: boolean }>()(
    z.object({
      name,
      agent: title.optional(),
      description: line(500).optional(),
      heartbeat: z.boolean().optional(),
      mayApprove: z.boolean().optional(),
      model: line(200).optional(),
      account: title.optional(),
      env: variables.optional(),
      envFile: folder.optional(),
      /** Files that are copied to its INSTRUCTIONS.md and POLICY.md. */
      instructionsFile: folder.optional(),
      policyFile: folder.optional(),
      /** Or else their text. */
      instructions: document,
      policy: document,
      start: z.boolean().default(true),
      callerEnv,
    }),
  ),
  'conductor.list': returns<Conductor[]>()(z.object({ name: name.optional() })),
  'conductor.texts': returns<{ instructions: string; policy: string }>()(z.object({ name })),
  /** Writes one of the calling conductor's own notes. */
  'conductor.note': returns<void>()(
    z.object({ file: z.enum(CONDUCTOR_NOTES), text: messageText, append: z.boolean().default(false) }),
  ),
  /** Stops it. With `remove` its session goes too, and its folder is moved to `keptAs`. */
  'conductor.teardown': returns<{ keptAs?: string }>()(
    z.object({ name, remove: z.boolean().default(false) }),
  ),
  'conductor.grant': returns<Conductor>()(z.object({ name, mayApprove: z.boolean() })),
  /** Beats now. `skipped` says why nothing was sent. */
  'conductor.heartbeat': returns<{ skipped?: string }>()(z.object({ name })),
  /** Moves a stopped conductor to another profile. Its workers stay. */
  'conductor.move': returns<void>()(z.object({ name, profile: title })),
};
