import { z } from 'zod';
import { failureOf } from '../failures.ts';
import type { AskedQuestion, Outcome, Signal } from '../signals.ts';
import { oneLine } from '../text.ts';
import { choiceQuestion, choiceSchema, describeToolCall, permissionQuestion } from '../tool-summary.ts';
import { editsOf } from './edits.ts';
import { errorSchema, isAbort, textOfError } from './errors.ts';

/** OpenCode waits as long as the provider asks, which for a used-up quota is hours. */
const LONG_RETRY_MS = 60_000;

const permissionRequest = z.object({
  permission: z.string(),
  patterns: z.array(z.string()).default([]),
  metadata: z.record(z.string(), z.unknown()).default({}),
});

/** What the plugins in resources/opencode report. */
const payloadSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('shown'), session: z.string().optional() }),
  z.object({ event: z.literal('prompted'), session: z.string() }),
  z.object({ event: z.literal('busy') }),
  z.object({ event: z.literal('compacted') }),
  z.object({ event: z.literal('tool'), tool: z.string(), input: z.unknown().optional() }),
  z.object({ event: z.literal('retry'), message: z.string(), ms: z.number() }),
  z.object({ event: z.literal('permission.asked'), request: permissionRequest }),
  z.object({
    event: z.literal('question.asked'),
    request: z.object({ questions: z.tuple([choiceSchema], choiceSchema) }),
  }),
  z.object({
    event: z.literal('ended'),
    reply: z.string().optional(),
    error: errorSchema.optional(),
    goesOn: z.boolean(),
  }),
]);

function permissionOf({ permission, patterns, metadata }: z.infer<typeof permissionRequest>): AskedQuestion {
  if (permission === 'bash')
    return permissionQuestion(permission, { command: patterns.join('\n'), ...metadata });
  if (permission === 'edit')
    return permissionQuestion(permission, { filePath: metadata.filepath ?? patterns[0] }, editsOf(metadata));
  const subject = patterns.filter((pattern) => pattern !== '*').join(' ');
  return {
    kind: 'permission',
    tool: permission,
    summary: oneLine(`${permission} ${subject}`),
    detail: typeof metadata.command === 'string' ? metadata.command : subject || undefined,
  };
}

function outcomeOf(reply: string | undefined, error: z.infer<typeof errorSchema> | undefined): Outcome {
  if (error && !isAbort(error)) return { kind: 'error', failure: failureOf(textOfError(error), error.name) };
  // A denial and a compaction also end without a reply, and neither is news.
  return error || reply === undefined ? { kind: 'interrupted' } : { kind: 'reply', text: reply };
}

const BUSY: Signal = { kind: 'phase', phase: 'busy' };
const WAITING: Signal = { kind: 'phase', phase: 'waiting' };
const IDLE: Signal = { kind: 'phase', phase: 'idle' };

export function readHook(payload: unknown): Signal[] {
  const hook = payloadSchema.safeParse(payload).data;
  if (!hook) return [];
  switch (hook.event) {
    case 'shown':
      return [{ kind: 'conversation', id: hook.session }];
    case 'prompted':
      return [{ kind: 'conversation', id: hook.session }, { kind: 'prompted' }];
    case 'busy':
      return [BUSY];
    case 'compacted':
      return [{ kind: 'compacted' }];
    case 'tool':
      return [{ kind: 'activity', text: describeToolCall(hook.tool, hook.input) }];
    case 'retry':
      return hook.ms > LONG_RETRY_MS
        ? [{ kind: 'ended', outcome: { kind: 'error', failure: failureOf(hook.message) } }, IDLE]
        : [{ kind: 'activity', text: `Retrying: ${hook.message}` }];
    case 'permission.asked':
      return [{ kind: 'asked', question: permissionOf(hook.request) }, WAITING];
    case 'question.asked':
      return [{ kind: 'asked', question: choiceQuestion(hook.request.questions[0]) }, WAITING];
    case 'ended':
      return [
        { kind: 'ended', outcome: outcomeOf(hook.reply, hook.error), backgroundWork: hook.goesOn },
        hook.goesOn ? BUSY : IDLE,
      ];
  }
}
