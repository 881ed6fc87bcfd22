import type { Entry } from '../../../shared/transcript.ts';
import type { Gauges } from '../gauges.ts';
import { endOfRecords, readRecords, recordsFromEnd } from '../transcript/json-lines.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { entriesOf, type Message, messageSchema } from './messages.ts';
import { replayBackwards } from './replay.ts';

/** Only the model's latest message is written again, so its last version is close by. */
const LOOK_BACK_RECORDS = 50;

async function replyBefore(path: string, offset: number): Promise<Message | undefined> {
  let count = 0;
  for await (const record of recordsFromEnd(path, offset)) {
    const message = messageSchema.safeParse(record).data;
    if (message?.type === 'gemini') return message;
    if (++count === LOOK_BACK_RECORDS) break;
  }
  return undefined;
}

/** A reply that was rewound, as after a denial, has been paid for all the same. */
function usageOfDropped(records: unknown[], standing: Message[]): Entry[] {
  const kept = new Set(standing.map(({ id }) => id));
  const dropped = new Map<string, Message>();
  for (const record of records) {
    const message = messageSchema.safeParse(record).data;
    if (message && !kept.has(message.id)) dropped.set(message.id, message);
  }
  return [...dropped.values()].flatMap(entriesOf).filter(({ kind }) => kind === 'usage');
}

/** A call is known by its id, and its input may be nested too deeply to write out. */
const identityOf = (entry: Entry): string => (entry.kind === 'tool-call' ? entry.id : JSON.stringify(entry));

/** Each batch is replayed, and leaves out what an earlier batch gave. What was given is never taken back. */
async function read(path: string, cursor: number): Promise<{ entries: Entry[]; cursor: number }> {
  const { records, offset } = await readRecords(path, cursor);
  const messages = (await Array.fromAsync(replayBackwards(records.toReversed()))).reverse();
  const earlier = messages.length > 0 ? await replyBefore(path, cursor) : undefined;
  const given = new Set(earlier && entriesOf(earlier).map(identityOf));
  const entries = messages.flatMap((message) =>
    entriesOf(message).filter((entry) => message.id !== earlier?.id || !given.has(identityOf(entry))),
  );
  return { entries: [...usageOfDropped(records, messages), ...entries], cursor: offset };
}

/** After a compression, which writes copies without a model, the last reply no longer tells the size of the context. */
export async function gaugesIn(path: string): Promise<Gauges> {
  const reply = await replyBefore(path, Infinity);
  return reply && !reply.model ? { contextTokens: 0 } : {};
}

export function transcriptAt(path: string): Transcript {
  async function* newestFirst(): AsyncGenerator<Entry> {
    for await (const message of replayBackwards(recordsFromEnd(path))) yield* entriesOf(message).reverse();
  }
  return {
    path,
    read: (cursor = 0) => read(path, cursor),
    end: () => endOfRecords(path),
    newestFirst,
    async isBlank() {
      for await (const { kind } of newestFirst())
        if (kind !== 'error' && kind !== 'interrupted') return false;
      return true;
    },
  };
}
