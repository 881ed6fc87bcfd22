import { AGENTS } from '../../agents/tools.ts';
import type { ConversationSummary, Conversations } from '../../agents/transcript/transcript.ts';
import { Masker, type Private } from '../../sharing/masker.ts';
import { readTextFile } from '../../system/files.ts';
import { replaceFile } from '../../system/replace-file.ts';
import { realFolder } from '../../worktrees/records.ts';
import { knownPath, type Manifest, type Part, partPath } from './manifest.ts';
import { formatLine, type Step, stepsOf, wordingOf } from './steps.ts';

/** About 15,000 tokens, which leaves any model room. */
export const PART_BYTES = 56_000;
/** So many of the same line show that it repeats, as a heartbeat does. */
const KEPT_REPEATS = 3;

export interface DistilRequest extends Pick<Manifest, 'distilled' | 'parts'> {
  /** Where the parts go. */
  folder: string;
  /** The conductor's own folder. Every conversation that was held there is its own. */
  cwd: string;
  /** And those of its session, wherever they were held. */
  current: string | undefined;
  past: string[];
  dataFolders: { tool: string; folder: string }[];
  capabilities: string;
  private: Private;
}

interface Found extends ConversationSummary {
  tool: string;
  folder: string;
  conversations: Conversations;
}

const keyOf = ({ tool, id }: Found): string => `${tool}/${id}`;
const save = (path: string, text: string): void => replaceFile(path, text, { mode: 0o600 });

/** Oldest first. Of the copies that a change of account leaves, only the latest. */
async function findConversations({ cwd, current, past, dataFolders }: DistilRequest): Promise<Found[]> {
  const own = new Set([cwd, realFolder(cwd)]);
  const found: Found[] = [];
  for (const { tool, folder } of dataFolders) {
    const conversations = AGENTS.find(({ name }) => name === tool)?.conversations;
    if (!conversations) continue;
    for (const summary of await conversations.list(folder, 0)) {
      if (own.has(summary.cwd) || summary.id === current || past.includes(summary.id))
        found.push({ ...summary, tool, folder, conversations });
    }
  }
  const latest = new Map(found.sort((a, b) => a.updatedAt - b.updatedAt).map((one) => [keyOf(one), one]));
  return [...latest.values()].sort((a, b) => a.startedAt - b.startedAt);
}

interface Chunk {
  lines: string[];
  /** Of all the steps that it stands for, repeats included. */
  ids: string[];
}

function* chunksOf(steps: Step[]): Generator<Chunk> {
  let chunk: Chunk = { lines: [], ids: [] };
  let bytes = 0;
  const repeats = new Map<string, number>();
  for (const step of steps) {
    if (bytes >= PART_BYTES) {
      yield chunk;
      [chunk, bytes] = [{ lines: [], ids: [] }, 0];
      repeats.clear();
    }
    chunk.ids.push(step.id);
    const wording = wordingOf(step);
    const seen = repeats.get(wording) ?? 0;
    repeats.set(wording, seen + 1);
    if (seen >= KEPT_REPEATS && step.speaker !== 'user') continue;
    const line = formatLine(chunk.lines.length + 1, step.at, wording);
    chunk.lines.push(line);
    bytes += Buffer.byteLength(line) + 1;
  }
  if (chunk.lines.length > 0) yield chunk;
}

/**
 * Writes what is new in a conductor's transcripts as masked parts. They count only once the manifest lists them,
 * so a run that was cut short simply writes them again.
 */
export async function distil(request: DistilRequest): Promise<Pick<Manifest, 'distilled' | 'parts'>> {
  const { folder, capabilities } = request;
  const [parts, distilled]: [Part[], Manifest['distilled']] = [[...request.parts], { ...request.distilled }];
  const known = new Set(
    parts.flatMap(({ number }) => readTextFile(partPath(folder, number, 'ids'))?.split('\n') ?? []),
  );

  for (const found of await findConversations(request)) {
    if (distilled[keyOf(found)] === found.updatedAt && found.id !== request.current) continue;
    const transcript = await found.conversations.open(found);
    if (!transcript) continue;
    distilled[keyOf(found)] = found.updatedAt;
    const steps = stepsOf((await Array.fromAsync(transcript.newestFirst())).reverse());
    const fresh = steps.filter(({ id }) => !known.has(id));
    if (fresh.length === 0) continue;
    // The old steps too: a password that was read last week may be repeated today with nothing to know it by.
    const masker = new Masker(request.private);
    await masker.learn(steps.map(({ text, result }) => [text, result]));
    const masked = fresh.map((step) => ({
      ...step,
      text: masker.mask(step.text),
      result: masker.mask(step.result),
    }));
    for (const { lines, ids } of chunksOf(masked)) {
      const number = parts.length + 1;
      save(partPath(folder, number), `${lines.join('\n')}\n`);
      save(partPath(folder, number, 'ids'), ids.join('\n'));
      parts.push({ number, tool: found.tool, conversationId: found.id, state: 'waiting' });
      for (const id of ids) known.add(id);
    }
  }

  const masker = new Masker(request.private);
  await masker.learn([capabilities]);
  save(knownPath(folder), masker.mask(capabilities));
  return { parts, distilled };
}
