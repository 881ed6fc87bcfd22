import { z } from 'zod';
import type { Selection } from '../transcript/sharing.ts';

// The records and fields that a conversation consists of. Parsing drops all others.

const uuid = z.guid();
const name = z.string().regex(/^[\w.:@/<>[\]-]{1,256}$/);
const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);
const flag = lenient(z.literal(true));
const tokens = z.int().min(0).catch(0);

/** Keeps the items that it knows, as a newer release may have more kinds. */
const known = <Schema extends z.ZodType>(item: Schema): z.ZodType<z.output<Schema>[]> =>
  z.array(z.unknown()).transform((items) => items.flatMap((one) => item.safeParse(one).data ?? []));

const text = z.object({ type: z.literal('text'), text: z.string().regex(/\S/) });
const media = z.object({
  type: z.enum(['image', 'document']),
  source: z.object({ type: z.literal('base64'), media_type: name, data: z.string() }),
});
const block = z.discriminatedUnion('type', [
  text,
  media,
  z.object({ type: z.literal('thinking'), thinking: z.string(), signature: z.string().default('') }),
  z.object({ type: z.literal('tool_use'), id: name, name, input: z.record(z.string(), z.unknown()) }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: name,
    content: z.union([z.string(), known(z.discriminatedUnion('type', [text, media]))]).catch(''),
    is_error: lenient(z.boolean()),
  }),
]);
const content = z.union([z.string(), known(block)]);

const link = z.object({ uuid, parentUuid: z.string().nullable().catch(null) });
const common = link.extend({
  isSidechain: z.literal(false).default(false),
  timestamp: lenient(
    z
      .string()
      .pipe(z.coerce.date())
      .transform((date) => date.toISOString()),
  ),
  version: lenient(name),
  sessionId: lenient(uuid),
  cwd: lenient(z.string()),
});

const recordSchema = z.discriminatedUnion('type', [
  common.extend({
    type: z.literal('user'),
    isMeta: flag,
    isCompactSummary: flag,
    isVisibleInTranscriptOnly: flag,
    message: z.object({ role: z.literal('user'), content }),
  }),
  common.extend({
    type: z.literal('assistant'),
    isApiErrorMessage: flag,
    message: z.object({
      id: name.catch(() => crypto.randomUUID()),
      type: z.literal('message').catch('message'),
      role: z.literal('assistant'),
      model: name.catch('unknown'),
      content: z.preprocess(
        (value) => (typeof value === 'string' ? [{ type: 'text', text: value }] : value),
        known(block),
      ),
      stop_reason: name.nullable().catch(null),
      usage: z.preprocess(
        (value) => value ?? {},
        z.object({
          input_tokens: tokens,
          output_tokens: tokens,
          cache_read_input_tokens: tokens,
          cache_creation_input_tokens: tokens,
        }),
      ),
    }),
  }),
  common.extend({
    type: z.literal('system'),
    subtype: z.literal('compact_boundary'),
    content: z.string().default(''),
    compactMetadata: z
      .object({ trigger: z.enum(['manual', 'auto']), preTokens: tokens })
      .catch({ trigger: 'manual', preTokens: 0 }),
  }),
  // A message that was typed during a turn.
  common.extend({
    type: z.literal('attachment'),
    attachment: z.object({
      type: z.literal('queued_command'),
      commandMode: z.literal('prompt').default('prompt'),
      prompt: content,
    }),
  }),
]);

export type ClaudeRecord = z.output<typeof recordSchema>;
export type Block = z.output<typeof block>;
export type Content = string | Block[];

export function contentOf(record: ClaudeRecord): Content {
  if (record.type === 'system') return record.content;
  return record.type === 'attachment' ? record.attachment.prompt : record.message.content;
}

export function withContent(record: ClaudeRecord, changed: Content): ClaudeRecord {
  if (record.type === 'system') return { ...record, content: changed as string };
  if (record.type === 'attachment')
    return { ...record, attachment: { ...record.attachment, prompt: changed } };
  return { ...record, message: { ...record.message, content: changed } } as ClaudeRecord;
}

export function blocksOf(record: ClaudeRecord): Block[] {
  const all = contentOf(record);
  return typeof all === 'string' ? [] : all;
}

export function select(
  source: Iterable<unknown>,
  selection: Selection,
): { records: ClaudeRecord[]; mediaLeftOut: number } {
  const nodes = Array.from(source).flatMap((json) => {
    const node = link.safeParse(json).data;
    return node ? { ...node, record: recordSchema.safeParse(json).data } : [];
  });
  const answered = new Set(
    nodes
      .flatMap(({ record }) => (record ? blocksOf(record) : []))
      .flatMap((item) => (item.type === 'tool_result' ? item.tool_use_id : [])),
  );
  let mediaLeftOut = 0;

  function selected(all: Content): Content {
    if (typeof all === 'string') return all;
    return all.flatMap((item): Block | Block[] => {
      if (item.type === 'thinking') return selection.thinking ? item : [];
      // A call without a result is one that a resume might take up.
      if (item.type === 'tool_use') return answered.has(item.id) ? item : [];
      if (item.type === 'tool_result') return { ...item, content: selected(item.content) } as Block;
      if (item.type === 'text' || selection.media) return item;
      mediaLeftOut++;
      return { type: 'text', text: `[${item.type} left out]` };
    });
  }

  // History is the chain of parents, so each record is linked past those that go.
  const standsFor = new Map<string, string | null>();
  const records: ClaudeRecord[] = [];
  for (const { uuid: id, parentUuid: written, record } of nodes) {
    if (standsFor.has(id)) continue;
    const parent = written === null ? null : standsFor.get(written);
    const parentUuid = parent === undefined ? (records.at(-1)?.uuid ?? null) : parent;
    const kept = record && selected(contentOf(record));
    const isKept = record && kept !== undefined && (kept.length > 0 || record.type === 'system');
    // Claude Code resumes from the newest record, so one without a time takes that of the one before.
    const timestamp = record?.timestamp ?? records.at(-1)?.timestamp ?? new Date(0).toISOString();
    if (isKept) records.push({ ...withContent(record, kept), parentUuid, timestamp });
    standsFor.set(id, isKept ? id : parentUuid);
  }
  return { records, mediaLeftOut };
}
