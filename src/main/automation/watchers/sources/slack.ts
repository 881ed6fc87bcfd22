import { z } from 'zod';
import { parseJson } from '../../../system/files.ts';
import { followTopic, type TopicMessage } from './ntfy.ts';
import type { Arrival, Follow, SourceOf } from './source.ts';

const text = z.string().catch('');

/** What the relays that were written for agent-deck publish for a Slack message. */
const relayedSchema = z.object({
  v: z.literal(2),
  channel: z.string().min(1),
  user: text,
  ts: text,
  thread_ts: text,
  text_preview: text,
  slack_link: text,
  file_count: z.number().catch(0),
});

function arrivalOf({ id, message }: TopicMessage): Arrival {
  const relayed = relayedSchema.safeParse(parseJson(message)).data;
  if (!relayed) return { key: `slack ${id}`, sender: 'slack:unknown', subject: '', body: message };
  const { channel, user, ts, thread_ts: thread, file_count: files } = relayed;
  const about = [
    thread && thread !== ts ? `Reply in thread ${thread}` : `Message ${ts}`.trim(),
    user && `by ${user}`,
    files > 0 && `with ${files} file${files === 1 ? '' : 's'}`,
  ];
  return {
    // Slack sends an event again when a relay is slow, and each time ntfy gives it a new id.
    key: `slack ${channel} ${ts || id}`,
    sender: `slack:${channel}`,
    subject: about.filter(Boolean).join(' '),
    body: relayed.text_preview,
    url: relayed.slack_link || undefined,
  };
}

export const follow: Follow<SourceOf<'slack'>> = (source, link) => followTopic(source, link, arrivalOf);
