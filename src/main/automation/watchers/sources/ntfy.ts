import { Readable } from 'node:stream';
import split from 'split2';
import { z } from 'zod';
import { parseJson } from '../../../system/files.ts';
import { topicSender } from '../address.ts';
import { LIMITS } from '../limits.ts';
import {
  type Arrival,
  type Follow,
  type Link,
  LoginRefused,
  Overloaded,
  SetupFault,
  type SourceOf,
} from './source.ts';

/** ntfy sends a keepalive every 45 s. */
const SILENCE_MS = 120_000;
const CONNECT_MS = 15_000;
/** ntfy writes its cache in batches and sends delayed messages late, so times are not quite in order. */
const OVERLAP_SECONDS = 60;
const LINES = { maxLength: LIMITS.streamLineBytes, skipOverflow: true };

const lineSchema = z.object({
  id: z.string(),
  time: z.number(),
  event: z.string(),
  title: z.string().default(''),
  message: z.string().default(''),
  click: z.string().optional(),
  attachment: z.object({ url: z.string() }).optional(),
});
/** Both are the server's times: when the watcher first listened, and up to when it has everything. */
const cursorSchema = z.object({ first: z.number(), last: z.number() });

export type TopicMessage = z.output<typeof lineSchema>;

function failureOf({ status, headers }: Response): Error {
  if (status === 401 || status === 403)
    return new LoginRefused(`The server refuses access to the topic (${status}). It needs a valid token`);
  if (status === 429)
    return new Overloaded(
      'The server limits requests (429)',
      (Number(headers.get('retry-after')) || 10) * 1000,
    );
  return status === 404
    ? new SetupFault('The server has no ntfy topics at this address (404)')
    : new Error(`The server answered ${status}`);
}

/** Reads a topic's stream, beginning with what the server has cached since the last connection. */
export async function followTopic(
  { server, topic }: SourceOf<'ntfy' | 'slack'>,
  link: Link,
  arrivalOf: (message: TopicMessage) => Arrival,
): Promise<void> {
  let cursor = cursorSchema.safeParse(parseJson(link.cursor ?? '')).data;
  const since = cursor ? `?since=${Math.max(cursor.first, cursor.last - OVERLAP_SECONDS)}` : '';
  const attempt = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const expectWithin = (ms: number): void => {
    clearTimeout(timer);
    timer = setTimeout(() => attempt.abort(new Error('The server has gone silent')), ms);
  };

  try {
    expectWithin(CONNECT_MS);
    const response = await fetch(`${server}/${topic}/json${since}`, {
      headers: link.secret ? { authorization: `Bearer ${link.secret}` } : {},
      signal: AbortSignal.any([link.signal, attempt.signal]),
    });
    if (!response.ok || !response.body) throw failureOf(response);
    const body = Readable.from(response.body);
    const lines = body.pipe(split(LINES));
    body.on('error', (error) => lines.destroy(error));
    let isOpen = false;
    for await (const text of lines as AsyncIterable<string>) {
      const line = lineSchema.safeParse(parseJson(text)).data;
      if (!line) continue;
      cursor ??= { first: line.time, last: line.time };
      // The cached messages come after `open`, so its time says nothing of them.
      if (line.event === 'message') cursor.last = Math.max(cursor.last, line.time);
      if (line.event === 'message') await link.storeWhenFree(arrivalOf(line), JSON.stringify(cursor));
      else if (line.event === 'open') link.advance(JSON.stringify(cursor));
      if (!isOpen) link.ready();
      isOpen = true;
      expectWithin(SILENCE_MS);
    }
    throw isOpen ? new Error('The server closed the stream') : new Error('The answer is not an ntfy stream');
  } finally {
    clearTimeout(timer);
    attempt.abort();
  }
}

export const follow: Follow<SourceOf<'ntfy'>> = (source, link) =>
  followTopic(source, link, ({ id, title, message, click, attachment }) => ({
    key: `ntfy ${source.server} ${id}`,
    ...topicSender(link.name, source),
    subject: title,
    body: message,
    url: click ?? attachment?.url,
  }));
