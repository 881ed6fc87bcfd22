import { z } from 'zod';
import type { Entry } from '../../../shared/transcript.ts';
import { tokenCount } from '../transcript/counts.ts';

export const CANCELLED = 'Request cancelled.';

/** An error may go on to quote the whole request. */
const ERROR_SEARCH_CHARS = 4000;

/** What Gemini writes under the user's name. */
const INJECTED = /^\s*<(session_context|hook_context)>/;

const part = z.object({ text: z.string().default(''), thought: z.unknown().optional() });
export const contentSchema = z.union([
  z.string().transform((text) => [{ text, thought: false }]),
  z.array(part),
]);

const response = z.object({ output: z.string().optional().catch(undefined), error: z.string().optional() });
const resultPart = z.object({ functionResponse: z.object({ response }).optional() });

export const messageSchema = z.object({
  id: z.string(),
  type: z.string(),
  timestamp: z.string().optional(),
  content: contentSchema.catch([]),
  /** A prompt as it was typed, where `content` has its @ files filled in. */
  displayContent: contentSchema.optional().catch(undefined),
  model: z.string().optional(),
  thoughts: z.array(z.object({ subject: z.string().catch(''), description: z.string().catch('') })).catch([]),
  tokens: z
    .object({
      input: tokenCount,
      output: tokenCount,
      cached: tokenCount,
      thoughts: tokenCount,
      tool: tokenCount,
    })
    .nullish(),
  toolCalls: z
    .array(
      z.object({
        id: z.string(),
        name: z.string(),
        args: z.unknown().optional(),
        status: z.string().default(''),
        result: z.array(resultPart).catch([]),
      }),
    )
    .catch([]),
});

export type Message = z.infer<typeof messageSchema>;

/** The words of an error, without the brackets and JSON around them. Its status code stays, to sort it by. */
export function errorMessageOf(text: string): string {
  const start = text.slice(0, ERROR_SEARCH_CHARS);
  const message = /"message\\*": *\\*"([^{].*?)(?<!\\)\\*"[,}]/.exec(start)?.[1];
  const code = /"code\\*": *(\d{3})/.exec(start)?.[1];
  if (!message) return text.replace(/^\[API Error: (.*)\]/s, '$1');
  return code ? `${message} (${code})` : message;
}

function usageEntries({ id, model, tokens }: Message): Entry[] {
  // The copies that a compression writes have no model.
  if (!tokens || !model) return [];
  const input = Math.max(tokens.input - tokens.cached, 0) + tokens.tool;
  const output = tokens.output + tokens.thoughts;
  return [{ kind: 'usage', id, model, input, output, cacheRead: tokens.cached, cacheWrite: 0 }];
}

function replyEntries(message: Message, text: string): Entry[] {
  const { thoughts, toolCalls } = message;
  const entries: Entry[] = thoughts.map(({ subject, description }) => ({
    kind: 'reasoning',
    text: [subject, description].filter(Boolean).join('\n'),
  }));
  if (text) entries.push({ kind: 'assistant', text });
  for (const { id: callId, name, args, status, result } of toolCalls) {
    entries.push({ kind: 'tool-call', id: callId, tool: name, input: args });
    if (!['success', 'error', 'cancelled'].includes(status)) continue;
    const { output, error } = result[0]?.functionResponse?.response ?? {};
    entries.push({
      kind: 'tool-result',
      id: callId,
      text: output ?? error ?? '',
      isError: status !== 'success',
    });
  }
  return [...entries, ...usageEntries(message)];
}

function untimedEntries(message: Message): Entry[] {
  const isPrompt = message.type === 'user';
  const text = (message.displayContent ?? message.content)
    .filter((item) => !item.thought && !(isPrompt && INJECTED.test(item.text)))
    .map((item) => item.text)
    .join('');
  if (isPrompt) return text ? [{ kind: 'user', text }] : [];
  if (message.type === 'gemini') return replyEntries(message, text);
  if (message.type === 'error') return [{ kind: 'error', text: errorMessageOf(text) }];
  return text === CANCELLED ? [{ kind: 'interrupted' }] : [];
}

export function entriesOf(message: Message): Entry[] {
  const at = Date.parse(message.timestamp ?? '') || undefined;
  return untimedEntries(message).map((entry) => ({ ...entry, at }));
}
