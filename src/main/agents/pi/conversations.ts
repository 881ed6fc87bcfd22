import { glob } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Entry } from '../../../shared/transcript.ts';
import { expandHome, parseJson, readTextFile } from '../../system/files.ts';
import { valueOfFlag } from '../flags.ts';
import { jsonLinesTranscript, recordsFromEnd } from '../transcript/json-lines.ts';
import { listTranscripts } from '../transcript/list-transcripts.ts';
import { storedFiles } from '../transcript/stored.ts';
import type { Conversations } from '../transcript/transcript.ts';
import { entriesOf } from './messages.ts';

/** By project below Pi's own folder, or side by side in one that the user chose for them. */
const PLACES = '{sessions/*/,}';

const headerSchema = z.object({
  type: z.literal('session'),
  id: z.string(),
  cwd: z.string(),
  timestamp: z.string(),
});
const nodeSchema = z.object({ id: z.string(), parentId: z.string().nullable() });
const settingsSchema = z.object({ sessionDir: z.string() });

function sessionDirIn(folder: string): string | undefined {
  return settingsSchema.safeParse(parseJson(readTextFile(join(folder, 'settings.json')) ?? '')).data
    ?.sessionDir;
}

/** The records form a tree. The conversation is the way from the last one to the root. */
async function* currentBranch(path: string): AsyncGenerator<Entry> {
  let wanted: string | undefined;
  for await (const record of recordsFromEnd(path)) {
    const node = nodeSchema.safeParse(record).data;
    if (node && wanted && node.id !== wanted) continue;
    yield* entriesOf(record).reverse();
    if (node?.parentId === null) return;
    wanted = node?.parentId ?? wanted;
  }
}

export const conversations: Conversations = {
  folderVariable: 'PI_CODING_AGENT_DIR',
  folder(env, { userArgs, cwd } = { userArgs: [], cwd: env.HOME ?? '' }) {
    const chosen = valueOfFlag(userArgs, '--agent-dir') || env.PI_CODING_AGENT_DIR;
    const own = chosen ? resolve(cwd, expandHome(chosen)) : join(env.HOME ?? '', '.pi', 'agent');
    const sessions =
      valueOfFlag(userArgs, '--session-dir') ||
      env.PI_CODING_AGENT_SESSION_DIR ||
      sessionDirIn(join(cwd, '.pi')) ||
      sessionDirIn(own);
    return sessions ? resolve(cwd, expandHome(sessions)) : own;
  },
  async open({ id, folder }) {
    if (!/^\w[\w.-]*$/.test(id)) return undefined;
    for await (const name of glob(`${PLACES}*Z_${id}.jsonl`, { cwd: folder })) {
      const path = join(folder, name);
      return { ...jsonLinesTranscript(path, entriesOf), newestFirst: () => currentBranch(path) };
    }
    return undefined;
  },
  stored: (folder) =>
    storedFiles(folder, ['sessions/*/*.jsonl', '*.jsonl'], (record, path) => {
      const header = headerSchema.safeParse(record).data;
      const transcript = jsonLinesTranscript(path, entriesOf);
      return (
        header && { id: header.id, cwd: header.cwd, startedAt: Date.parse(header.timestamp), transcript }
      );
    }),
  list: (folder, since) =>
    listTranscripts(folder, `${PLACES}*.jsonl`, since, (record) => {
      const header = headerSchema.safeParse(record).data;
      return header && { id: header.id, cwd: header.cwd, startedAt: Date.parse(header.timestamp) };
    }),
};
