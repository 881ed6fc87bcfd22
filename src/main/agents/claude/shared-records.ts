import { z } from 'zod';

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

export const link = z.object({ uuid, parentUuid: z.string().nullable().catch(null) });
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

export const recordSchema = z.discriminatedUnion('type', [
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
      .object({
        trigger: z.enum(['manual', 'auto']),
        preTokens: tokens,
        // The last messages before it, which the model still gets whole. Older releases name only their ends.
        preservedSegment: lenient(z.object({ headUuid: uuid, anchorUuid: uuid, tailUuid: uuid })),
        preservedMessages: lenient(z.object({ anchorUuid: uuid, uuids: z.array(uuid) })),
      })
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
