import { hash } from 'node:crypto';
import { appendFile, readdir } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { readRecords } from '../transcript/json-lines.ts';
import { idInHeaderOf } from './conversations.ts';

/** The header is the first line, unless it was put back. Then only a prompt or two can have come before it. */
const USUAL_HEADER_BYTES = 1024;

const payloadSchema = z.object({
  hook_event_name: z.enum(['BeforeAgent', 'BeforeTool', 'AfterAgent']),
  session_id: z.string(),
  transcript_path: z.string(),
  cwd: z.string(),
});

/**
 * A Gemini that starts deletes each transcript of its folder in which nothing has been said, also that of another
 * Gemini that waits at its prompt. That one then writes a file with no header, which it cannot resume and which the next
 * start deletes too. Gemini takes a header from any line, so one is added.
 */
export async function mendTranscript(payload: unknown): Promise<void> {
  const hook = payloadSchema.safeParse(payload).data;
  if (!hook) return;
  const { session_id: sessionId, transcript_path: path } = hook;
  const ending = `-${sessionId.slice(0, 8)}.jsonl`;
  if (!path.endsWith(ending)) return;
  const own = (await readdir(dirname(path))).filter((name) => name.endsWith(ending));
  if (own.includes(basename(path))) {
    const { records } = await readRecords(path, 0, USUAL_HEADER_BYTES);
    if (idInHeaderOf(records) ?? idInHeaderOf((await readRecords(path, 0)).records)) return;
  } else if (own.length > 0 || hook.hook_event_name !== 'BeforeAgent') {
    // With a blank file, Gemini would delete every other of the same conversation.
    return;
  }
  const startTime = new Date().toISOString();
  const projectHash = hash('sha256', hook.cwd);
  const header = { sessionId, projectHash, startTime, lastUpdated: startTime, kind: 'main' };
  await appendFile(path, `${JSON.stringify(header)}\n`);
}
