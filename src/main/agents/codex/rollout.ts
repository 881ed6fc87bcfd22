import { z } from 'zod';
import type { Entry, Usage } from '../../../shared/transcript.ts';
import { parseJson } from '../../system/files.ts';
import { tokenCount } from '../transcript/counts.ts';

const parts = z.array(z.object({ text: z.string().default('') }));
const text = z.union([z.string(), parts.transform((all) => all.map((part) => part.text).join('\n'))]);

// Messages are taken from events. The `message` items repeat them, mixed with the context that Codex injects.
const payloadSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('item_completed'),
    item: z.object({
      type: z.enum(['UserMessage', 'AgentMessage', 'Reasoning']),
      content: text.optional(),
      summary_text: z.array(z.string()).default([]),
    }),
  }),
  z.object({ type: z.enum(['user_message', 'agent_message']), message: z.string() }),
  z.object({
    type: z.literal('function_call'),
    call_id: z.string(),
    name: z.string(),
    arguments: z.string(),
  }),
  z.object({ type: z.literal('custom_tool_call'), call_id: z.string(), name: z.string(), input: z.string() }),
  z.object({
    type: z.enum(['function_call_output', 'custom_tool_call_output']),
    call_id: z.string(),
    output: text,
  }),
  z.object({ type: z.literal('task_complete'), error: z.object({ message: z.string() }) }),
  z.object({ type: z.literal('turn_aborted') }),
]);

export const tokensSchema = z.object({
  input_tokens: tokenCount,
  cached_input_tokens: tokenCount,
  cache_write_input_tokens: tokenCount,
  output_tokens: tokenCount,
});

const usageSchema = z.object({ response_id: z.string(), model: z.string().optional(), usage: tokensSchema });

const recordSchema = z.object({ type: z.string(), timestamp: z.string().optional(), payload: z.unknown() });
const apiError = z.object({ error: z.object({ message: z.string() }) });

const ITEM_KINDS = { UserMessage: 'user', AgentMessage: 'assistant', Reasoning: 'reasoning' } as const;
const FAILED_COMMAND = /^(Process exited with code [1-9]|aborted by user)/m;

/** Codex passes on some errors as the JSON that the API sent. */
export function errorText(message: string): string {
  return apiError.safeParse(parseJson(message)).data?.error.message ?? message;
}

/** Codex counts the cached tokens as input too. */
export function tokensOf(
  usage: z.infer<typeof tokensSchema>,
): Pick<Usage, 'input' | 'output' | 'cacheRead' | 'cacheWrite'> {
  const { cached_input_tokens: cacheRead, cache_write_input_tokens: cacheWrite } = usage;
  const input = Math.max(usage.input_tokens - cacheRead - cacheWrite, 0);
  return { input, output: usage.output_tokens, cacheRead, cacheWrite };
}

function usageEntry(json: unknown): Entry | undefined {
  const record = usageSchema.safeParse(json).data;
  return record && { kind: 'usage', id: record.response_id, model: record.model, ...tokensOf(record.usage) };
}

function payloadEntry(json: unknown): Entry | undefined {
  const payload = payloadSchema.safeParse(json).data;
  switch (payload?.type) {
    case 'item_completed': {
      const said = payload.item.content ?? payload.item.summary_text.join('\n\n');
      return said ? { kind: ITEM_KINDS[payload.item.type], text: said } : undefined;
    }
    case 'user_message':
      return { kind: 'user', text: payload.message };
    case 'agent_message':
      return { kind: 'assistant', text: payload.message };
    case 'function_call':
      return {
        kind: 'tool-call',
        id: payload.call_id,
        tool: payload.name,
        input: parseJson(payload.arguments),
      };
    case 'custom_tool_call':
      return { kind: 'tool-call', id: payload.call_id, tool: payload.name, input: payload.input };
    case 'function_call_output':
    case 'custom_tool_call_output': {
      const isError = FAILED_COMMAND.test(payload.output.split('\nOutput:', 1)[0] ?? '');
      return { kind: 'tool-result', id: payload.call_id, text: payload.output, isError };
    }
    case 'task_complete':
      return { kind: 'error', text: errorText(payload.error.message) };
    case 'turn_aborted':
      return { kind: 'interrupted' };
    case undefined:
      return undefined;
  }
}

export function entriesOf(json: unknown): Entry[] {
  const record = recordSchema.safeParse(json).data;
  if (!record) return [];
  const entry = (record.type === 'token_usage_record' ? usageEntry : payloadEntry)(record.payload);
  return entry ? [{ ...entry, at: Date.parse(record.timestamp ?? '') || undefined }] : [];
}
