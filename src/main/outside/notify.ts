import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { oneLine } from '../agents/text.ts';
import type { FoundAgent } from './discover.ts';

const TIMEOUT_MS = 30_000;
/** The message is one argument, which Linux caps at 128 KiB. */
const MAX_BYTES = 120_000;

/** Hands a message to an agent in someone else's terminal, through its own CLI. Nothing is typed there. */
export async function notifyOutsideAgent(
  { id, adapter, byHand, cwd }: FoundAgent,
  conversationId: string | undefined,
  text: string,
): Promise<void> {
  const refuse = (cause: string): never => {
    throw new MusterError(
      'DELIVERY_FAILED',
      `${cause}. Bring it into Muster first: "muster agent adopt ${id}".`,
    );
  };
  if (!adapter.queueArgs || !byHand)
    return refuse(`${adapter.label} has no way to take a message from outside its terminal`);
  if (!conversationId) return refuse(`It is not certain which conversation agent ${id} is in`);
  if (Buffer.byteLength(text) > MAX_BYTES)
    return refuse(`An agent outside Muster takes at most ${MAX_BYTES / 1000} kB`);
  const options = { env: byHand.env, cwd, timeout: TIMEOUT_MS };
  await promisify(execFile)(
    adapter.command(byHand.env),
    adapter.queueArgs(conversationId, text),
    options,
  ).catch((error: { stderr?: string }) =>
    refuse(`${adapter.label} did not take the message (${oneLine(error.stderr || messageOf(error))})`),
  );
}
