import { glob } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { readTextFile } from '../../system/files.ts';
import { readRecords } from '../transcript/json-lines.ts';
import { listTranscripts } from '../transcript/list-transcripts.ts';
import { storedFiles } from '../transcript/stored.ts';
import type { Conversations, Transcript } from '../transcript/transcript.ts';
import { gaugesIn, transcriptAt } from './transcript.ts';

/** Sub-agents' transcripts are one folder deeper. */
const SESSIONS = 'tmp/*/chats/session-*';

const headerSchema = z.object({ sessionId: z.string(), startTime: z.string() });

export function idInHeaderOf(records: unknown[]): string | undefined {
  return headerSchema.safeParse(records.find((record) => headerSchema.safeParse(record).success)).data
    ?.sessionId;
}

export const conversations: Conversations = {
  folderVariable: 'GEMINI_CLI_HOME',
  folder: (env) => join(env.GEMINI_CLI_HOME || (env.HOME ?? ''), '.gemini'),
  async open({ id, folder }) {
    let blank: Transcript | undefined;
    // A file's name holds only the start of the id, and a resume can leave a blank file beside the real one.
    for await (const name of glob(`${SESSIONS}-${id.slice(0, 8)}.jsonl`, { cwd: folder })) {
      const transcript = transcriptAt(join(folder, name));
      const { records } = await readRecords(transcript.path, 0).catch(() => ({ records: [] }));
      if (idInHeaderOf(records) !== id) continue;
      if (!(await transcript.isBlank?.())) return transcript;
      blank = transcript;
    }
    return blank;
  },
  stored: (folder) =>
    storedFiles(folder, [`${SESSIONS}.jsonl`, 'tmp/*/chats/*/*.jsonl'], (record, path) => {
      const header = headerSchema.safeParse(record).data;
      if (!header) return undefined;
      const [project = '', , parentId, nested] = path.slice(`${folder}/tmp/`.length).split('/');
      return {
        id: header.sessionId,
        parentId: nested && parentId,
        cwd: readTextFile(join(folder, 'tmp', project, '.project_root'))?.trim() ?? '',
        startedAt: Date.parse(header.startTime),
        transcript: transcriptAt(path),
      };
    }),
  gaugesIn,
  list: (folder, since) =>
    listTranscripts(folder, `${SESSIONS}.jsonl`, since, (record, path) => {
      const header = headerSchema.safeParse(record).data;
      const cwd = header && readTextFile(join(path, '../../.project_root'))?.trim();
      return header && cwd
        ? { id: header.sessionId, cwd, startedAt: Date.parse(header.startTime) }
        : undefined;
    }),
};
