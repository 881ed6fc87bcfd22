import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { z } from 'zod';
import type { Entry } from '../../../shared/transcript.ts';
import { tokenCount } from '../transcript/counts.ts';
import { jsonLinesTranscript } from '../transcript/json-lines.ts';
import { listTranscripts } from '../transcript/list-transcripts.ts';
import { storedFiles } from '../transcript/stored.ts';
import type { Conversations } from '../transcript/transcript.ts';
import { readStatusFile } from './status-file.ts';

const block = z.object({
  type: z.string(),
  text: z.string().default(''),
  thinking: z.string().default(''),
  id: z.string().default(''),
  name: z.string().default(''),
  input: z.unknown().optional(),
  tool_use_id: z.string().default(''),
  content: z.union([z.string(), z.array(z.object({ text: z.string().default('') }))]).catch(''),
  is_error: z.boolean().default(false),
});

const recordSchema = z.object({
  type: z.enum(['user', 'assistant']),
  timestamp: z.string().optional(),
  sessionId: z.string().optional(),
  /** The conversation in which it was first written. */
  session_id: z.string().optional(),
  isSidechain: z.boolean().optional(),
  isMeta: z.literal(false).optional(),
  isCompactSummary: z.literal(false).optional(),
  isApiErrorMessage: z.boolean().optional(),
  message: z.object({
    id: z.string().optional(),
    model: z.string().optional(),
    content: z.preprocess(
      (value) => (typeof value === 'string' ? [{ type: 'text', text: value }] : value),
      z.array(block),
    ),
    usage: z
      .object({
        input_tokens: tokenCount,
        output_tokens: tokenCount,
        cache_read_input_tokens: tokenCount,
        cache_creation_input_tokens: tokenCount,
      })
      .optional(),
  }),
});

type TranscriptRecord = z.infer<typeof recordSchema>;

/** What Claude Code writes under the user's name: slash commands, their output, and its own notices. */
const NOT_A_PROMPT = /^<(command-|local-command-|task-notification|system-reminder|bash-)/;

/** It wraps a long paste in these. */
const PASTE_TAG = /<\/?pasted_content[^<>]*>\n?/g;

function textEntry(record: TranscriptRecord, text: string): Entry[] {
  if (record.isApiErrorMessage) return [{ kind: 'error', text }];
  // `<synthetic>` marks filler that Claude Code adds itself, such as after resuming an interrupted turn.
  if (record.type === 'assistant')
    return text && record.message.model !== '<synthetic>' ? [{ kind: 'assistant', text }] : [];
  if (text.startsWith('[Request interrupted by user')) return [{ kind: 'interrupted' }];
  return NOT_A_PROMPT.test(text) ? [] : [{ kind: 'user', text: text.replace(PASTE_TAG, '') }];
}

function blockEntries(record: TranscriptRecord, item: z.infer<typeof block>): Entry[] {
  switch (item.type) {
    case 'text':
      return textEntry(record, item.text);
    case 'thinking':
      return item.thinking ? [{ kind: 'reasoning', text: item.thinking }] : [];
    case 'tool_use':
      return [{ kind: 'tool-call', id: item.id, tool: item.name, input: item.input }];
    case 'tool_result': {
      const text =
        typeof item.content === 'string' ? item.content : item.content.map((part) => part.text).join('\n');
      return [{ kind: 'tool-result', id: item.tool_use_id, text, isError: item.is_error }];
    }
    default:
      return [];
  }
}

export function entriesOf(json: unknown): Entry[] {
  const record = recordSchema.safeParse(json).data;
  if (!record) return [];
  const { id, model, usage, content } = record.message;
  const entries = record.isSidechain ? [] : content.flatMap((item) => blockEntries(record, item));
  if (id && usage && model !== '<synthetic>') {
    entries.push({
      kind: 'usage',
      id,
      model,
      input: usage.input_tokens,
      output: usage.output_tokens,
      cacheRead: usage.cache_read_input_tokens,
      cacheWrite: usage.cache_creation_input_tokens,
      ...(record.isSidechain && { isAside: true }),
      ...(record.session_id && record.session_id !== record.sessionId && { isCopy: true }),
    });
  }
  const at = Date.parse(record.timestamp ?? '') || undefined;
  return entries.map((entry) => ({ ...entry, at }));
}

const TRANSCRIPTS = ['*/*.jsonl', '*/*/subagents/agent-*.jsonl', '*/*/subagents/workflows/*/agent-*.jsonl'];

const openingSchema = z.object({ cwd: z.string(), timestamp: z.string() });

/** Checkpoints for /rewind, and the task list. */
const KEPT_BY_ID = ['file-history', 'tasks'];

/** A conversation stays in the project where it began, whichever folder it was resumed from. */
async function findTranscript(folder: string, id: string): Promise<string | undefined> {
  const root = join(folder, 'projects');
  const projects = await readdir(root).catch(() => []);
  return projects.map((project) => join(root, project, `${id}.jsonl`)).find(existsSync);
}

export const conversations: Conversations = {
  folderVariable: 'CLAUDE_CONFIG_DIR',
  folder: (env) => env.CLAUDE_CONFIG_DIR || join(env.HOME ?? '', '.claude'),
  async open({ id, folder }) {
    const path = await findTranscript(folder, id);
    return path ? jsonLinesTranscript(path, entriesOf) : undefined;
  },
  async files({ id, folder }) {
    const path = await findTranscript(folder, id);
    const beside = path
      ? [path, join(dirname(path), id), ...KEPT_BY_ID.map((name) => join(folder, name, id))]
      : [];
    return { own: beside.filter(existsSync).map((file) => relative(folder, file)), inherited: [] };
  },
  list: (folder, since) =>
    listTranscripts(join(folder, 'projects'), '*/*.jsonl', since, (record, path) => {
      const opening = openingSchema.safeParse(record).data;
      return (
        opening && {
          id: basename(path, '.jsonl'),
          cwd: opening.cwd,
          startedAt: Date.parse(opening.timestamp),
        }
      );
    }),
  stored: (folder) =>
    storedFiles(join(folder, 'projects'), TRANSCRIPTS, (record, path) => {
      const opening = openingSchema.safeParse(record).data;
      return (
        opening && {
          id: basename(path, '.jsonl'),
          parentId: /([^/]+)\/subagents\//.exec(path.slice(folder.length))?.[1],
          cwd: opening.cwd,
          startedAt: Date.parse(opening.timestamp),
          transcript: jsonLinesTranscript(path, entriesOf),
        }
      );
    }),
  ofProcess: async ({ folder, pid }) => readStatusFile(folder, pid)?.sessionId,
};
