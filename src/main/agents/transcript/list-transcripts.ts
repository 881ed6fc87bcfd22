import { glob, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { readRecords } from './json-lines.ts';
import type { ConversationSummary } from './transcript.ts';

type Opening = Omit<ConversationSummary, 'updatedAt'>;

/** Summarises the transcripts under `root` that changed at or after `since`, each from its first records. */
export async function listTranscripts(
  root: string,
  pattern: string,
  since: number,
  readOpening: (record: unknown, path: string) => Opening | undefined,
): Promise<ConversationSummary[]> {
  const summaries = [];
  for await (const name of glob(pattern, { cwd: root })) {
    const path = join(root, name);
    const updatedAt = (await stat(path).catch(() => undefined))?.mtimeMs;
    if (updatedAt === undefined || updatedAt < since) continue;
    const { records } = await readRecords(path, 0);
    const opening = records
      .values()
      .map((record) => readOpening(record, path))
      .find(Boolean);
    if (opening) summaries.push({ ...opening, updatedAt: Math.round(updatedAt) });
  }
  return summaries;
}
