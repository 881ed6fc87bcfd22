import { z } from 'zod';
import type { Entry } from '../../../shared/transcript.ts';
import { failureOf } from '../failures.ts';
import type { Outcome } from '../signals.ts';
import { usageEntries } from './usage.ts';

const block = z.object({
  type: z.string(),
  text: z.string().default(''),
  thinking: z.string().default(''),
  id: z.string().default(''),
  name: z.string().default(''),
  arguments: z.unknown().optional(),
});

const messageSchema = z.object({
  role: z.enum(['user', 'assistant', 'toolResult']),
  content: z.union([z.array(block), z.string().transform((text) => [block.parse({ type: 'text', text })])]),
  toolCallId: z.string().default(''),
  isError: z.boolean().default(false),
  stopReason: z.string().optional(),
  errorMessage: z.string().default(''),
});

type Message = z.infer<typeof messageSchema>;

const recordSchema = z.object({
  type: z.literal('message'),
  timestamp: z.string(),
  message: messageSchema,
});

const textOf = ({ content }: Message): string =>
  content.flatMap(({ type, text }) => (type === 'text' && text ? [text] : [])).join('\n\n');

/** How a turn ended, by its last message from the model. */
export function outcomeOf(json: unknown): Outcome | undefined {
  const message = messageSchema.safeParse(json).data;
  if (!message) return undefined;
  if (message.stopReason === 'aborted') return { kind: 'interrupted' };
  if (message.stopReason === 'error') return { kind: 'error', failure: failureOf(message.errorMessage) };
  return { kind: 'reply', text: textOf(message) };
}

function blockEntries(item: z.infer<typeof block>): Entry[] {
  if (item.type === 'toolCall')
    return [{ kind: 'tool-call', id: item.id, tool: item.name, input: item.arguments }];
  if (item.thinking) return [{ kind: 'reasoning', text: item.thinking }];
  return item.text ? [{ kind: 'assistant', text: item.text }] : [];
}

function messageEntries(message: Message): Entry[] {
  if (message.role === 'user') return [{ kind: 'user', text: textOf(message) }];
  if (message.role === 'toolResult') {
    return [{ kind: 'tool-result', id: message.toolCallId, text: textOf(message), isError: message.isError }];
  }
  const { content, stopReason, errorMessage } = message;
  const entries = content.flatMap(blockEntries);
  if (stopReason === 'aborted') entries.push({ kind: 'interrupted' });
  if (stopReason === 'error') entries.push({ kind: 'error', text: errorMessage });
  return entries;
}

export function entriesOf(json: unknown): Entry[] {
  const record = recordSchema.safeParse(json).data;
  const at = Date.parse(record?.timestamp ?? '') || undefined;
  const said = record ? messageEntries(record.message) : [];
  return [...said.map((entry) => ({ ...entry, at })), ...usageEntries(json)];
}
