import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { recordsFromEnd } from '../transcript/json-lines.ts';

/** A sub-agent that has written nothing for this long is not waited for. */
const SILENT_MS = 30 * 60_000;

const turnEvent = z.object({
  payload: z.object({ type: z.enum(['task_started', 'task_complete', 'turn_aborted']) }),
});

/** No hook tells of a sub-agent that fails or is denied, so its transcript is asked. */
export async function isSubAgentAtWork(path: string): Promise<boolean> {
  if (Date.now() - (await stat(path)).mtimeMs > SILENT_MS) return false;
  for await (const record of recordsFromEnd(path)) {
    const event = turnEvent.safeParse(record).data;
    if (event) return event.payload.type === 'task_started';
  }
  return true;
}
