import { userInfo } from 'node:os';
import { MusterError } from '../../shared/errors.ts';
import type { MaskedKind, ShareFormat } from '../../shared/sharing.ts';
import type { Entry } from '../../shared/transcript.ts';
import { oneLine } from '../agents/text.ts';
import { AGENTS } from '../agents/tools.ts';
import { readRecords } from '../agents/transcript/json-lines.ts';
import type { Sharing } from '../agents/transcript/sharing.ts';
import type { Transcript } from '../agents/transcript/transcript.ts';
import { type Heading, toMarkdown } from './markdown.ts';
import { Masker, type Private } from './masker.ts';
import { SHARE_VERSION } from './share-file.ts';

const SUMMARY_PROMPTS = 5;
const SUMMARY_LENGTH = 500;

export interface ComposeRequest {
  tool: string;
  conversation: { id: string; folder: string };
  title: string;
  project: string;
  format: ShareFormat;
  includeThinking: boolean;
  /** Absent when masking is turned off. */
  private?: Private;
}

export interface Composed {
  text: string;
  /** As it stands in the text. */
  title: string;
  prompts: number;
  masked?: MaskedKind[];
}

export const promptsIn = (entries: Entry[]): string[] =>
  entries.flatMap((entry) => (entry.kind === 'user' ? entry.text : []));

async function markdownOf(
  transcript: Transcript,
  heading: Heading,
  { includeThinking }: ComposeRequest,
  masker: Masker | undefined,
): Promise<Composed> {
  // From the end, which leaves out what was rewound or is on another branch.
  const entries = (await Array.fromAsync(transcript.newestFirst()))
    .reverse()
    .filter(({ kind }) => kind !== 'usage' && (includeThinking || kind !== 'reasoning'));
  await masker?.learn([heading, entries]);
  const mask = <Value>(value: Value): Value => masker?.mask(value) ?? value;
  const shown = entries.map((entry): Entry => {
    if (entry.kind === 'tool-call') return { ...entry, input: mask(entry.input) };
    return 'text' in entry ? { ...entry, text: mask(entry.text) } : entry;
  });
  const title = mask(heading.title);
  const text = toMarkdown({ ...heading, title, project: mask(heading.project) }, shown);
  return { text, title, prompts: promptsIn(entries).length };
}

async function recordsOf(path: string): Promise<unknown[]> {
  const batches = [];
  for (let offset = 0; ;) {
    const batch = await readRecords(path, offset);
    if (batch.offset === offset) return batches.flat();
    batches.push(batch.records);
    offset = batch.offset;
  }
}

async function shareOf(
  transcript: Transcript,
  sharing: Sharing,
  { conversation, title, project, includeThinking }: ComposeRequest,
  masker: Masker | undefined,
): Promise<Composed> {
  const selected = sharing.select(await recordsOf(transcript.path), {
    thinking: includeThinking,
    media: !masker,
  });
  const said: unknown[] = [title, project];
  for (const record of selected.records) sharing.rewrite(record, (value) => (said.push(value), value));
  await masker?.learn(said);
  masker?.count('image or document, left out', selected.mediaLeftOut);
  const mask = <Value>(value: Value): Value => masker?.mask(value) ?? value;
  const messages = selected.records.map((record) => sharing.rewrite(record, mask));
  const prompts = promptsIn(messages.flatMap(sharing.entriesOf));
  const countOf = (type: string): number => messages.filter((record) => record.type === type).length;
  const share = {
    version: SHARE_VERSION,
    exported_at: new Date().toISOString().replace(/\.\d+/, ''),
    exported_by: userInfo().username,
    session: { id: conversation.id, title: mask(title), original_project: mask(project) },
    context: {
      summary: oneLine(prompts.slice(-SUMMARY_PROMPTS).join(' · '), SUMMARY_LENGTH),
      modified_files: sharing.modifiedFiles(messages),
    },
    messages,
    stats: {
      total_messages: messages.length,
      user_messages: countOf('user'),
      assistant_messages: countOf('assistant'),
    },
  };
  return { text: `${JSON.stringify(share, null, 2)}\n`, title: share.session.title, prompts: prompts.length };
}

/** A conversation as the text of a share file or of a Markdown page. */
export async function compose(request: ComposeRequest): Promise<Composed> {
  const { conversation, title, project, format } = request;
  const adapter = AGENTS.find(({ name }) => name === request.tool);
  const transcript = await adapter?.conversations?.open(conversation);
  if (!adapter || !transcript) {
    throw new MusterError(
      'CONVERSATION_GONE',
      `The conversation of "${title}" (${conversation.id}) is not in ${conversation.folder}. Put its transcript back to export it.`,
    );
  }
  const masker = request.private && new Masker(request.private);
  const sharing = format === 'json' && (await adapter.sharing?.());
  const composed = sharing
    ? await shareOf(transcript, sharing, request, masker)
    : await markdownOf(transcript, { title, project, agent: adapter.label }, request, masker);
  return { ...composed, masked: masker?.summary() };
}
