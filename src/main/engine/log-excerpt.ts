import { join } from 'node:path';
import { z } from 'zod';
import { recordsFromEnd } from '../agents/transcript/json-lines.ts';
import { errorCode } from '../system/files.ts';
import { LOG_FILE } from '../system/log.ts';

const SHOWN_RECORDS = 15;
const SHOWN_FRAMES = 4;
const WARNING_LEVEL = 40;

/** A record's other fields are left out, since they may hold anything. */
const recordSchema = z.object({
  level: z.number().min(WARNING_LEVEL),
  time: z.string(),
  msg: z.string().default(''),
  operation: z.string().optional().catch(undefined),
  err: z
    .object({ message: z.string(), stack: z.string().default('') })
    .optional()
    .catch(undefined),
});

function linesOf({ time, msg, operation, err }: z.infer<typeof recordSchema>): string {
  const frames = err?.stack.split('\n').filter((line) => /^\s+at /.test(line)) ?? [];
  const heading = [`${time} ${msg}`, operation, err?.message].filter(Boolean).join(': ');
  return [heading, ...frames.slice(0, SHOWN_FRAMES)].join('\n');
}

/** The latest warnings and errors, oldest first. Each is whole, as a secret that is cut in two would not be masked. */
export async function logExcerpt(folder: string): Promise<string[]> {
  const found: string[] = [];
  try {
    for await (const record of recordsFromEnd(join(folder, LOG_FILE))) {
      const warning = recordSchema.safeParse(record).data;
      if (warning && found.unshift(linesOf(warning)) === SHOWN_RECORDS) break;
    }
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
  return found;
}
