import { glob, stat } from 'node:fs/promises';
import { basename, join, relative } from 'node:path';
import { z } from 'zod';
import { processes } from '../../system/processes.ts';
import { jsonLinesTranscript, readRecords } from '../transcript/json-lines.ts';
import { listTranscripts } from '../transcript/list-transcripts.ts';
import { storedFiles } from '../transcript/stored.ts';
import type { Conversations, Transcript } from '../transcript/transcript.ts';
import { gaugesIn } from './gauges.ts';
import { entriesOf } from './rollout.ts';
import { readWithRunningTotals } from './running-totals.ts';

const metaSchema = z.object({
  type: z.literal('session_meta'),
  payload: z.object({
    id: z.string(),
    cwd: z.string(),
    timestamp: z.string(),
    source: z.unknown().optional(),
    /** For a sub-agent, the user's conversation. */
    session_id: z.string().optional(),
    forked_from_id: z.string().nullish(),
    history_base: z.object({ thread_id: z.string(), end_byte_offset: z.int().nonnegative() }).nullish(),
  }),
});

const spawnSchema = z.object({
  subagent: z.object({ thread_spawn: z.object({ parent_thread_id: z.string() }) }),
});

type Meta = z.infer<typeof metaSchema>['payload'];

const metaOf = (record: unknown): Meta | undefined => metaSchema.safeParse(record).data?.payload;
const readMeta = async (path: string): Promise<Meta | undefined> =>
  metaOf((await readRecords(path, 0)).records[0]);
const isSubAgent = ({ source }: Meta): boolean => source instanceof Object && 'subagent' in source;

/** An id begins with its time, and so names the day's folder, unless the time zone has changed since. */
function likelyDay(id: string): string {
  const date = new Date(Number.parseInt(id.replace('-', '').slice(0, 12), 16));
  return [date.getFullYear(), date.getMonth() + 1, date.getDate()]
    .map((part) => `${part}`.padStart(2, '0'))
    .join('/');
}

const ID_LENGTH = 36;

/** With `isPrefix`, `id` is only its start. */
async function findRollout(folder: string, id: string, isPrefix = false): Promise<string | undefined> {
  if (!/^[\w-]+$/.test(id)) return undefined;
  for (const place of [`sessions/${likelyDay(id)}`, 'sessions/*/*/*', 'archived_sessions']) {
    const pattern = `${place}/rollout-????-??-??T??-??-??-${isPrefix ? id.padEnd(ID_LENGTH, '?') : id}.jsonl`;
    for await (const name of glob(pattern, { cwd: folder })) return join(folder, name);
  }
  return undefined;
}

async function firstOfForks(folder: string, meta: Meta, seen: string[] = []): Promise<string> {
  const parent = meta.forked_from_id;
  if (!parent || seen.includes(parent)) return meta.id;
  const path = await findRollout(folder, parent);
  const parentMeta = path && (await readMeta(path));
  return parentMeta ? firstOfForks(folder, parentMeta, [...seen, meta.id]) : parent;
}

/** One file, without what it inherits. */
function rolloutAt(folder: string, path: string, meta: Meta | undefined, end = Infinity): Transcript {
  const family = async (): Promise<string> => (meta ? firstOfForks(folder, meta) : basename(path));
  const read = readWithRunningTotals({ path, end, inherits: !!meta?.history_base, family });
  return { ...jsonLinesTranscript(path, entriesOf, end), read };
}

/** One transcript after another. Cursors below `length` belong to the first. */
function joined(first: Transcript, length: number, second: Transcript): Transcript {
  return {
    path: second.path,
    async read(cursor = 0) {
      const inherited = cursor < length ? await first.read(cursor) : undefined;
      if (inherited && inherited.cursor > cursor) return inherited;
      const own = await second.read(Math.max(cursor - length, 0));
      return { entries: own.entries, cursor: length + own.cursor };
    },
    end: async () => length + (await second.end()),
    async *newestFirst() {
      yield* second.newestFirst();
      yield* first.newestFirst();
    },
  };
}

/** A fork's file holds no history. It names its parent, and how many bytes of the parent's file it inherits. */
async function openRollout(
  folder: string,
  id: string,
  end = Infinity,
  descendants: string[] = [],
): Promise<{ transcript: Transcript; length: number; paths: string[] } | undefined> {
  const path = descendants.includes(id) ? undefined : await findRollout(folder, id);
  if (!path) return undefined;
  const meta = await readMeta(path);
  const own = rolloutAt(folder, path, meta, end);
  const base = meta?.history_base;
  const parent =
    base && (await openRollout(folder, base.thread_id, base.end_byte_offset, [...descendants, id]));
  return parent
    ? {
        transcript: joined(parent.transcript, parent.length, own),
        length: parent.length + end,
        paths: [path, ...parent.paths],
      }
    : { transcript: own, length: end, paths: [path] };
}

/** Codex keeps open the file of each conversation that it has been in. The last one written to is the current one. */
async function openConversation(pid: number): Promise<string | undefined> {
  // The `codex` of npm is a launcher, and its child the program.
  const children = (await processes.list()).filter(({ parentPid }) => parentPid === pid);
  const files = await Promise.all(
    [pid, ...children.map((child) => child.pid)].map((one) => processes.openFiles(one)),
  );
  const open = [];
  for (const path of files.flat().filter((file) => /\/rollout-[^/]*\.jsonl$/.test(file))) {
    const meta = await readMeta(path);
    if (meta && !isSubAgent(meta)) open.push({ id: meta.id, at: (await stat(path)).mtimeMs });
  }
  return open.sort((a, b) => b.at - a.at)[0]?.id;
}

/**
 * The title holds the start of the id that is on screen, which may be a sub-agent's. One without a file is a new
 * conversation or a side one, and only the command that was typed tells which.
 */
export async function conversationOfTitle(
  title: string,
  typed: string,
  folder: string,
): Promise<{ id: string | undefined } | undefined> {
  const start = /^[\da-f-]{24,36}/.exec(title)?.[0];
  if (!start || !typed.startsWith('/')) return undefined;
  const path = await findRollout(folder, start, true);
  if (!path) return /^\/(cl|new)/.test(typed) ? { id: undefined } : undefined;
  const meta = await readMeta(path);
  return meta && !isSubAgent(meta) ? { id: meta.id } : undefined;
}

/** The user's conversation that a sub-agent worked for. */
function servedBy(meta: Meta): string {
  const parent = spawnSchema.safeParse(meta.source).data?.subagent.thread_spawn.parent_thread_id;
  const root = meta.session_id === meta.id ? undefined : meta.session_id;
  return root ?? parent ?? meta.id;
}

const ROLLOUTS = ['sessions/*/*/*/rollout-*.jsonl', 'archived_sessions/rollout-*.jsonl'];

export const conversations: Conversations = {
  folderVariable: 'CODEX_HOME',
  folder: (env) => env.CODEX_HOME || join(env.HOME ?? '', '.codex'),
  open: async ({ id, folder }) => (await openRollout(folder, id))?.transcript,
  async files({ id, folder }) {
    const paths = (await openRollout(folder, id))?.paths.map((path) => relative(folder, path)) ?? [];
    return { own: paths.slice(0, 1), inherited: paths.slice(1) };
  },
  list: (folder, since) =>
    listTranscripts(join(folder, 'sessions'), '*/*/*/rollout-*.jsonl', since, (record) => {
      const meta = metaOf(record);
      return meta && !isSubAgent(meta)
        ? { id: meta.id, cwd: meta.cwd, startedAt: Date.parse(meta.timestamp) }
        : undefined;
    }),
  stored: (folder) =>
    storedFiles(folder, ROLLOUTS, async (record, path) => {
      const meta = metaOf(record);
      if (!meta) return undefined;
      const parentId = isSubAgent(meta) ? servedBy(meta) : undefined;
      const fork = !parentId && meta.history_base ? await openRollout(folder, meta.id) : undefined;
      const transcript = fork?.transcript ?? rolloutAt(folder, path, meta);
      return { id: meta.id, parentId, cwd: meta.cwd, startedAt: Date.parse(meta.timestamp), transcript };
    }),
  gaugesIn,
  ofProcess: ({ pid }) => openConversation(pid),
};
