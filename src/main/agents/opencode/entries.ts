import { z } from 'zod';
import type { Entry } from '../../../shared/transcript.ts';
import { reportedCost, tokenCount } from '../transcript/counts.ts';
import { errorSchema, isAbort, textOfError } from './errors.ts';

export const messageSchema = z.object({
  role: z.enum(['user', 'assistant']),
  time: z.object({ created: z.number(), completed: z.number().optional() }),
  /** True for a compaction. */
  summary: z.unknown().optional(),
  modelID: z.string().optional(),
  cost: reportedCost,
  tokens: z
    .object({
      input: tokenCount,
      output: tokenCount,
      reasoning: tokenCount,
      cache: z.object({ read: tokenCount, write: tokenCount }),
    })
    .optional()
    .catch(undefined),
  error: errorSchema.optional(),
});

export const partSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.enum(['text', 'reasoning']),
    text: z.string(),
    synthetic: z.boolean().optional(),
    time: z.object({ end: z.number().optional() }).optional(),
  }),
  z.object({
    type: z.literal('tool'),
    tool: z.string(),
    callID: z.string(),
    state: z.object({
      status: z.string(),
      input: z.unknown().optional(),
      output: z.string().optional(),
      error: z.string().optional(),
    }),
  }),
]);

export type Message = z.infer<typeof messageSchema>;
type Part = z.infer<typeof partSchema>;

const isStreaming = (part: Part): boolean =>
  part.type === 'tool' ? part.state.status === 'pending' : !part.time?.end;

function said(part: Part): Entry[] {
  if (part.type === 'tool')
    return [{ kind: 'tool-call', id: part.callID, tool: part.tool, input: part.state.input }];
  return part.text && !part.synthetic
    ? [{ kind: part.type === 'text' ? 'assistant' : 'reasoning', text: part.text }]
    : [];
}

function resultOf(part: Part): Entry[] {
  if (part.type !== 'tool') return [];
  const { output, error, status } = part.state;
  return [
    { kind: 'tool-result', id: part.callID, text: output ?? error ?? '', isError: status !== 'completed' },
  ];
}

function closing({ time, summary, modelID: model, cost, tokens, error }: Message): Entry[] {
  const entries: Entry[] = [];
  if (tokens && tokens.input + tokens.output + tokens.cache.read + tokens.cache.write > 0) {
    const { input, output, reasoning, cache } = tokens;
    entries.push({
      kind: 'usage',
      // A fork gives each message a new id, and keeps the rest.
      id: [time.created, time.completed, input, output, cache.read].join('-'),
      model,
      cost,
      input,
      output: output + reasoning,
      cacheRead: cache.read,
      cacheWrite: cache.write,
      ...(summary === true && { isAside: true }),
    });
  }
  if (error)
    entries.push(isAbort(error) ? { kind: 'interrupted' } : { kind: 'error', text: textOfError(error) });
  return entries;
}

/** A message's entries. While it is being written the list only ever grows at its end. */
export function entriesOf(message: Message, parts: Part[]): Entry[] {
  const { created, completed } = message.time;
  if (message.role === 'user') {
    const texts = parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? [part.text] : []));
    return texts.length > 0 ? [{ kind: 'user', text: texts.join('\n'), at: created }] : [];
  }
  const shown = message.summary === true ? [] : parts;
  const streaming = completed ? -1 : shown.findIndex(isStreaming);
  const entries = (streaming < 0 ? shown : shown.slice(0, streaming)).flatMap(said);
  if (completed) entries.push(...shown.flatMap(resultOf), ...closing(message));
  return entries.map((entry) => ({ ...entry, at: completed ?? created }));
}
