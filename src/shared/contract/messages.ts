import { z } from 'zod';
import type { Message } from '../message.ts';
import type { Session } from '../session.ts';
import { group, messageText, session, timeoutMs } from './fields.ts';
import { returns } from './operation.ts';

const id = z.string().max(100);
const stage = z.enum(['submission', 'reply']);

/** Each operation that sends answers once the message is stored. `message.wait` follows it from there. */
export const messageOperations = {
  'message.send': returns<Message>()(
    z.object({
      session,
      text: messageText,
      /** What the caller will wait for. If the session stops first, the message fails and is not kept. */
      awaited: stage.optional(),
      timeoutMs: timeoutMs.optional(),
      /** Types it without submitting it. */
      draft: z.boolean().default(false),
    }),
  ),
  'message.ask': returns<Message>()(
    z.object({
      /** A name in the caller's project, `@project/name`, or an id. */
      target: session,
      text: messageText,
      timeoutMs: timeoutMs.max(60 * 60_000, 'must be at most 1 hour'),
      /** Waits for a busy target, in place of failing. */
      queue: z.boolean().default(false),
    }),
  ),
  /** To every running agent in a group and below it, or among `sessions`, except the caller. */
  'message.broadcast': returns<Message[]>()(
    z.object({
      group: group.default(''),
      sessions: z.array(session).max(10_000).optional(),
      text: messageText,
    }),
  ),
  /** Answers when the message has got that far, has ended or has an `error`, or else after `patienceMs`. */
  'message.wait': returns<Message>()(z.object({ id, until: stage, patienceMs: z.int().min(0).max(60_000) })),
  /** Open messages, oldest first; with `all`, the latest ended ones too. */
  'message.list': returns<Message[]>()(
    z.object({ session: session.optional(), all: z.boolean().default(false) }),
  ),
  /** Only a queued message can be cancelled. `givingUp` is for its sender, who may be too late and stops waiting anyway. */
  'message.cancel': returns<Message>()(z.object({ id, givingUp: z.boolean().default(false) })),
  /** Finds an agent as `message.ask` does. */
  'peer.get': returns<Session>()(z.object({ target: session })),
  /** The agents of the caller's project; with `all`, or from outside Muster, of every project. */
  'peer.list': returns<{ selfId?: string; project?: string; peers: Session[] }>()(
    z.object({ all: z.boolean().default(false) }),
  ),
};
