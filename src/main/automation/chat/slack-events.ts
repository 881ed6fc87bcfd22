import { z } from 'zod';
import type { Heard } from './service.ts';

const messageSchema = z.object({
  type: z.literal('message'),
  /** Edits, deletions and joins have others. */
  subtype: z.enum(['file_share', 'thread_broadcast']).optional(),
  bot_id: z.never().optional(),
  user: z.string(),
  channel: z.string(),
  ts: z.string(),
  thread_ts: z.string().optional(),
  text: z.string().default(''),
});

const pressSchema = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: z.string() }),
  channel: z.object({ id: z.string() }),
  actions: z.tuple([z.object({ value: z.string(), action_ts: z.string() })]),
});

export const timeOf = (ts: string | undefined): number => Math.floor(Number(ts ?? 0) * 1000);

/** What the user typed, from the form in which Slack hands it on. */
export function typedText(text: string): string {
  return text
    .replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, (_, target: string, label?: string) => {
      if (!label || /^[@#!]/.test(target)) return label ?? target;
      // Slack makes a link of whatever looks like a host, such as README.md.
      return target.replace(/^(https?:\/\/|mailto:|tel:)/, '') === label || target === label
        ? label
        : `${label} (${target})`;
    })
    .replace(/&(amp|lt|gt);/g, (_, name: string) => (name === 'amp' ? '&' : name === 'lt' ? '<' : '>'));
}

export function messageIn(event: unknown): Heard | undefined {
  const message = messageSchema.safeParse(event).data;
  if (!message) return undefined;
  const { user, channel, ts, thread_ts, text } = message;
  return {
    kind: 'message',
    id: `${channel}/${ts}`,
    at: timeOf(ts),
    user: { id: user, name: user },
    place: channel,
    text: typedText(text),
    repliesTo: thread_ts === ts ? undefined : thread_ts,
  };
}

export function pressIn(payload: unknown): Heard | undefined {
  const press = pressSchema.safeParse(payload).data;
  if (!press) return undefined;
  const [{ value, action_ts }] = press.actions;
  const [key = '', button] = value.split(':');
  return {
    kind: 'press',
    id: `${value}/${action_ts}`,
    at: timeOf(action_ts),
    user: { id: press.user.id, name: press.user.id },
    place: press.channel.id,
    key,
    button: Number(button),
  };
}
