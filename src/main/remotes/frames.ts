import { z } from 'zod';
import { terminalSize } from '../../shared/contract/viewers.ts';
import type { FromHost } from '../../shared/link-wire.ts';
import { parseJson } from '../system/files.ts';

/** The longest line that a host may send. A paint with its whole history is the largest. */
export const MAX_FRAME_BYTES = 64 * 1024 * 1024;

const terminal = z.int();
const message = z.string().transform((text) => text.slice(0, 10_000));
const drawing = z.object({
  type: z.enum(['paint', 'output']),
  base64: z.string(),
  size: terminalSize.optional(),
});
/** Stops at the first that is wrong, where `z.array` would describe each of millions. */
const drawings = z.custom(
  (list) => Array.isArray(list) && list.every((item) => drawing.safeParse(item).success),
);
const code = z
  .string()
  .regex(/^[A-Z_]{1,40}$/)
  // From our own engine, this code tells a client to send its request again.
  .transform((given) => (given === 'ENGINE_UNAVAILABLE' ? 'HOST_UNAVAILABLE' : given));

const frame = z.union([
  z.object({ terminal, drawings: drawings }),
  z.object({ push: z.looseObject({ type: z.string() }) }),
  z.object({ id: z.string(), error: z.object({ code, message }) }),
  z.strictObject({ id: z.string(), result: z.unknown().optional() }),
  z.object({ terminal, opened: z.literal(true) }),
  z.object({ terminal, closed: message }),
  z.object({ resumed: z.literal(true) }),
]);

/** Checks the envelope. What is in a result or a push is for its reader to check. */
export function parseFrame(line: string): FromHost | undefined {
  return frame.safeParse(parseJson(line)).data as FromHost | undefined;
}
