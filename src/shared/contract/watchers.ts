import { z } from 'zod';
import type { Skill } from '../skills.ts';
import {
  DEFAULT_PORTS,
  MAIL_TRUSTS,
  type Route,
  type RouteTrial,
  type Watcher,
  WATCHER_TYPES,
  type WatcherEvent,
} from '../watcher.ts';
import { folder, group, line, nothing, title } from './fields.ts';
import { returns } from './operation.ts';

export const watcherName = z
  .string({ error: 'is missing' })
  .regex(/^\w[\w.-]{0,63}$/, 'must be up to 64 letters, digits, dots, dashes and underscores');

const PORT_RANGE = 'must be a number from 0 to 65535';
const sender = line(320).min(1, 'must not be empty');
const secret = line(1000).min(1, 'must not be empty').optional();
const named = z.object({ name: title });

const listener = (port: number) => ({
  /** 0 takes a free one, and keeps it. */
  port: z.int(PORT_RANGE).min(0, PORT_RANGE).max(65_535, PORT_RANGE).default(port),
  bind: z.union([z.ipv4(), z.ipv6()], 'must be an IP address of this machine').default('127.0.0.1'),
  /** Names under which a tunnel or a proxy passes requests on. */
  allowHosts: z
    .array(z.hostname('must be a host name, without https:// or a port').toLowerCase())
    .max(20)
    .default([]),
});

const serverUrl = (protocol: RegExp, example: string) =>
  z
    .string({ error: `is missing; give one such as ${example}` })
    .trim()
    .transform((given) => (given.includes('://') ? given : `${example.split('//')[0]}//${given}`))
    .pipe(z.url({ protocol, hostname: /./, error: `must be an address such as ${example}`, abort: true }))
    .refine((url) => !/[@?#]/.test(url), 'must not hold a user, a password or a query')
    .transform((url) => url.replace(/\/+$/, ''));

const topic = {
  topic: z
    .string({ error: 'is missing' })
    .regex(/^[\w-]{1,64}$/, 'must be up to 64 letters, digits, dashes and underscores'),
  server: serverUrl(/^https?$/, 'https://ntfy.sh').default('https://ntfy.sh'),
};

export const watcherSource = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.literal('webhook'), ...listener(DEFAULT_PORTS.webhook) }),
    z.object({ type: z.literal('github'), ...listener(DEFAULT_PORTS.github) }),
    z.object({ type: z.literal('ntfy'), ...topic }),
    z.object({ type: z.literal('slack'), ...topic }),
    z.object({
      type: z.literal('email'),
      server: serverUrl(/^imaps?$/, 'imaps://imap.gmail.com'),
      user: z.string({ error: 'is missing' }).pipe(title),
      folder: title.default('INBOX'),
      /** A certificate to trust in place of the system's. */
      caFile: folder.optional(),
      /** Whose word on a mail's sender counts. By default only that of servers that are known to check. */
      trust: z.enum(MAIL_TRUSTS, `must be one of ${MAIL_TRUSTS.join(', ')}`).optional(),
    }),
  ],
  `must be one of ${WATCHER_TYPES.join(', ')}`,
);

export type WatcherSource = z.output<typeof watcherSource>;

export const watcherOperations = {
  /** If `start` is refused, nothing is made. A webhook without a secret gets a new token. */
  'watcher.create': returns<Watcher>()(
    z.intersection(
      z.object({
        name: watcherName,
        secret,
        start: z.boolean().default(false),
      }),
      watcherSource,
    ),
  ),
  /** Changes the settings that are given, which are those of `watcher.create`. */
  'watcher.set': returns<Watcher>()(named.extend({ secret, settings: z.record(z.string(), z.unknown()) })),
  /** Answers after the first attempt. A taken port or a refused login leaves it stopped. */
  'watcher.start': returns<Watcher>()(named),
  'watcher.stop': returns<Watcher>()(named),
  /** With `force`, also the events that still wait. */
  'watcher.remove': returns<void>()(named.extend({ force: z.boolean().default(false) })),
  'watcher.list': returns<Watcher[]>()(nothing),
  /** With its latest events, newest first. */
  'watcher.status': returns<Watcher & { events: WatcherEvent[] }>()(named),
  /** Its settings, for the window to edit. */
  'watcher.source': returns<WatcherSource>()(named),
  /** A webhook's token, for the window to copy. */
  'watcher.token': returns<string>()(named),
  /** Where an event would go. With `deliver`, a test event really goes there. */
  'watcher.test': returns<RouteTrial>()(
    named.extend({ sender: sender.optional(), deliver: z.boolean().default(false) }),
  ),
  'watcher.event': returns<WatcherEvent & { body: string }>()(
    z.object({ id: z.int('must be the number of an event') }),
  ),
  /** The events that wait for the user, oldest first. */
  'watcher.waiting': returns<WatcherEvent[]>()(named.partial()),
  /** Sends waiting events to a conductor, or without one dismisses them. */
  'watcher.settle': returns<void>()(
    z.object({
      ids: z.array(z.int('must be the number of an event')).min(1).max(100_000),
      conductor: title.optional(),
    }),
  ),
  'watcher.routes': returns<{ file: string; routes: Route[] }>()(nothing),
  /** Adds or changes a route, and tells how many waiting events that has sent on. */
  'watcher.route': returns<{ released: number }>()(
    z.object({ sender, conductor: title, group: group.optional(), name: line(200).optional() }),
  ),
  'watcher.unroute': returns<void>()(z.object({ sender })),
  /** Takes the routes of a clients.json or a channels.json, for the senders that have none. */
  'watcher.importRoutes': returns<{ added: Route[]; kept: number }>()(z.object({ path: folder })),
  'watcher.installSkill': returns<Skill>()(nothing),
};
