import { z } from 'zod';
import { contentSchema, type Message, messageSchema } from './messages.ts';

const update = z.object({ id: z.string().optional(), content: contentSchema.optional().catch(undefined) });

const THANKS_FOR_SUMMARY = 'Got it. Thanks for the additional context!';

const editSchema = z.object({
  $rewindTo: z.string().optional(),
  $patch: update
    .extend({ updates: z.array(update).catch([]), removeIds: z.array(z.string()).catch([]) })
    .optional(),
  $set: z.object({ messages: z.array(z.unknown()).optional() }).optional(),
});

/**
 * Gemini's transcript is a log of edits: a message is written again at each change, and later records patch, remove
 * or rewind earlier ones. Given the records newest first, this yields the messages that stand, newest first.
 * What Gemini drops only to keep it from the model stands too: errors, cancellations and what it has compressed.
 */
export async function* replayBackwards(records: AsyncIterable<unknown> | unknown[]): AsyncGenerator<Message> {
  const settled = new Set<string>();
  const removed = new Set<string>();
  const rewoundTo = new Set<string>();
  const contents = new Map<string, Message['content']>();
  let followsCopy = false;

  function* standing(record: unknown): Generator<Message> {
    const message = messageSchema.safeParse(record).data;
    if (!message) return;
    const { id, type } = message;
    const isDropped = (rewoundTo.size > 0 || removed.has(id)) && (type === 'user' || type === 'gemini');
    if (rewoundTo.delete(id)) removed.add(id);
    // A compression removes every message, and writes a summary and copies of the last turns, without their model.
    const isCopy = type === 'gemini' ? !message.model : type === 'user' && followsCopy;
    followsCopy = isCopy && type === 'gemini';
    if (isCopy && message.content[0]?.text === THANKS_FOR_SUMMARY) removed.clear();
    if (isCopy || isDropped || settled.has(id)) return;
    settled.add(id);
    yield { ...message, content: contents.get(id) ?? message.content };
  }

  for await (const record of records) {
    const { $rewindTo, $patch, $set } = editSchema.safeParse(record).data ?? {};
    if ($set?.messages) {
      for (const message of $set.messages.toReversed()) yield* standing(message);
      return;
    }
    if ($rewindTo) rewoundTo.add($rewindTo);
    for (const id of $patch?.removeIds ?? []) removed.add(id);
    for (const { id, content } of $patch ? [$patch, ...$patch.updates] : []) {
      if (id && content && !contents.has(id)) contents.set(id, content);
    }
    yield* standing(record);
  }
}
