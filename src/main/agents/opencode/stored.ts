import { z } from 'zod';
import type { Stored } from '../transcript/stored.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { select } from './database.ts';

const TYPICAL_MESSAGE_BYTES = 20_000;

const stateRow = z.object({
  id: z.string(),
  parent: z.string().nullable(),
  cwd: z.string(),
  startedAt: z.number(),
  updatedAt: z.number(),
  messages: z.number(),
  newest: z.string().nullable(),
});
const extentRow = z.object({
  count: z.number(),
  lastId: z.string().nullable(),
  lastAt: z.number().nullable(),
});

type Extent = z.infer<typeof extentRow>;

export async function storedSessions(path: string, open: (id: string) => Transcript): Promise<Stored[]> {
  const extent = async (id: string, until: number): Promise<string> =>
    JSON.stringify((await select(path, 'extent', extentRow, id, until))[0]);

  const sessions = await select(path, 'sessionStates', stateRow);
  const roots = new Map<string, string>();
  // A session's row comes after its parent's.
  for (const { id, parent } of sessions) if (parent) roots.set(id, roots.get(parent) ?? parent);

  return sessions.map(({ id, cwd, startedAt, updatedAt, messages, newest }) => ({
    source: `${path}#${id}`,
    version: `${updatedAt} ${messages} ${newest}`,
    updatedAt,
    bytes: messages * TYPICAL_MESSAGE_BYTES,
    open: async () => ({ id, cwd, startedAt, parentId: roots.get(id), transcript: open(id) }),
    seal: () => extent(id, Number.MAX_SAFE_INTEGER),
    // An undo deletes messages.
    continues: async (seal) => (await extent(id, (JSON.parse(seal) as Extent).lastAt ?? 0)) === seal,
  }));
}
