import { z } from 'zod';
import type { Group } from '../group.ts';
import { type DoNotDisturb, type InboxItem, type ItemDetail, MAX_SNOOZE_MS } from '../inbox.ts';
import type { Message } from '../message.ts';
import type { Session } from '../session.ts';
import { draftText, group, messageText, session, text } from './fields.ts';
import { returns } from './operation.ts';

/** An item's id, which is refused once that item is gone; or a session, for whichever item it has now. */
const item = text.min(1, 'must name an item or a session');
const time = z.int().positive().max(MAX_SNOOZE_MS, 'must be at most 30 days');

export const inboxOperations = {
  /** Most urgent first, with those that are snoozed or muted. */
  'inbox.list': returns<{ items: InboxItem[]; doNotDisturb: DoNotDisturb | null }>()(z.object({})),
  'inbox.get': returns<ItemDetail>()(z.object({ item })),
  /** Takes a reply or a failure off the list. A request goes only with its answer. */
  'inbox.markRead': returns<InboxItem>()(z.object({ item })),
  /** Brings back the session's last reply or failure. */
  'inbox.markUnread': returns<InboxItem>()(z.object({ session })),
  /** A `time` of null, in place of milliseconds, wakes it. */
  'inbox.snooze': returns<InboxItem>()(z.object({ item, time: time.nullable() })),
  /** Queues the text for the item's session, which is started if it has ended. */
  'inbox.reply': returns<Message>()(z.object({ item, text: messageText })),
  /** Starts a failed session again with its conversation or, if it still runs, gives it a new turn. */
  'inbox.retry': returns<{ item: InboxItem; retry: 'restart' | 'turn' }>()(z.object({ item })),
  'inbox.saveDraft': returns<void>()(z.object({ session, text: draftText })),
  'inbox.muteSession': returns<Session>()(z.object({ session, muted: z.boolean() })),
  /** Also mutes the groups below it, and sessions that join later. */
  'inbox.muteGroup': returns<Group>()(z.object({ group, muted: z.boolean() })),
  /** For every profile. With a `time`, it ends by itself after that many milliseconds. */
  'inbox.doNotDisturb': returns<DoNotDisturb | null>()(z.object({ on: z.boolean(), time: time.optional() })),
};
