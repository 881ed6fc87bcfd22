import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import type { Entry } from '../../../shared/transcript.ts';
import { hasFlag, valueOfFlag } from '../flags.ts';
import type { Conversations, Transcript } from '../transcript/transcript.ts';
import { jsonRow, select } from './database.ts';
import { entriesOf, messageSchema, partSchema } from './entries.ts';
import { storedSessions } from './stored.ts';

/** A cursor is a message's time, times this, plus how many of that millisecond's entries have been read. */
const PER_MILLISECOND = 1024;

const messageRow = z.object({ id: z.string(), at: z.number() });
const sessionRow = z.object({
  position: z.number(),
  id: z.string(),
  parent: z.string().nullable(),
  cwd: z.string(),
  startedAt: z.number(),
  updatedAt: z.number(),
});
const messageData = jsonRow(messageSchema);
const partData = jsonRow(partSchema);

interface Loaded {
  at: number;
  entries: Entry[];
  role?: 'user' | 'assistant';
  isComplete?: boolean;
}

async function load(path: string, { id, at }: z.infer<typeof messageRow>): Promise<Loaded> {
  const [message] = await select(path, 'message', messageData, id);
  if (!message) return { at, entries: [] };
  const entries = entriesOf(message, await select(path, 'parts', partData, id));
  return { at, entries, role: message.role, isComplete: !!message.time.completed };
}

function transcriptOf(path: string, session: string): Transcript {
  async function* newestMessages(): AsyncGenerator<Loaded> {
    for (let before = { at: Number.MAX_SAFE_INTEGER, id: '' }; ;) {
      const rows = await select(path, 'messagesBefore', messageRow, session, before.at, before.id);
      if (rows.length === 0) return;
      for (before of rows) yield await load(path, before);
    }
  }

  async function read(cursor = 0): Promise<{ entries: Entry[]; cursor: number }> {
    const from = Math.floor(cursor / PER_MILLISECOND);
    const messages: Loaded[] = [];
    for (const row of await select(path, 'messagesFrom', messageRow, session, from))
      messages.push(await load(path, row));
    // Only the newest reply can still grow. Prompts that are queued behind it wait, so that none of it is passed over.
    const newest = messages.findLastIndex(({ role }) => role === 'assistant');
    const settled = messages[newest]?.isComplete === false ? messages.slice(0, newest + 1) : messages;
    const last = settled.at(-1)?.at;
    if (last === undefined) return { entries: [], cursor };
    const countAt = (at: number): number =>
      settled.flatMap((message) => (message.at === at ? message.entries : [])).length;
    const next = last * PER_MILLISECOND + Math.min(countAt(last), PER_MILLISECOND - 1);
    if (next <= cursor) return { entries: [], cursor };
    const alreadyRead = Math.min(cursor % PER_MILLISECOND, countAt(from));
    return { entries: settled.flatMap(({ entries }) => entries).slice(alreadyRead), cursor: next };
  }

  return {
    path,
    read,
    async end() {
      for await (const { at, role } of newestMessages())
        if (role === 'assistant') return (await read(at * PER_MILLISECOND)).cursor;
      return (await read()).cursor;
    },
    async *newestFirst() {
      for await (const { entries, role, isComplete } of newestMessages()) {
        // Text in an unfinished message would pass for the end of its turn.
        if (role === 'user' || isComplete) yield* entries.toReversed();
      }
    },
  };
}

async function allSessions(path: string): Promise<z.infer<typeof sessionRow>[]> {
  const sessions: z.infer<typeof sessionRow>[] = [];
  for (;;) {
    const rows = await select(path, 'sessionsAfter', sessionRow, sessions.at(-1)?.position ?? 0);
    if (rows.length === 0) return sessions;
    sessions.push(...rows);
  }
}

export const conversations: Conversations = {
  folderVariable: 'OPENCODE_CONFIG_DIR',
  /** One database holds all conversations, so its path stands for the folder. */
  folder: (env) =>
    resolve(
      env.XDG_DATA_HOME || join(env.HOME ?? homedir(), '.local', 'share'),
      'opencode',
      env.OPENCODE_DB || 'opencode.db',
    ),

  async open({ id, folder }) {
    const found = await select(folder, 'session', z.object({}), id);
    return found.length > 0 ? transcriptOf(folder, id) : undefined;
  },

  list: async (folder, since) =>
    (await allSessions(folder)).flatMap(({ id, parent, cwd, startedAt, updatedAt }) =>
      !parent && updatedAt >= since ? { id, cwd, startedAt, updatedAt } : [],
    ),

  stored: (folder) => storedSessions(folder, (id) => transcriptOf(folder, id)),

  ofProcess: async ({ argv }) =>
    hasFlag(argv, '--fork') ? undefined : (valueOfFlag(argv, '--session') ?? valueOfFlag(argv, '-s')),
};
