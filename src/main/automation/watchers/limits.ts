/** Each is for one watcher, and docs/watchers.md states them all. */
export const LIMITS = {
  eventsPerMinute: 1200,
  webhookBytes: 2 ** 20,
  /** GitHub's own cap. */
  githubBytes: 25 * 2 ** 20,
  /** The bodies of all the requests that are being read. */
  bytesInFlight: 64 * 2 ** 20,
  streamLineBytes: 2 ** 20,
  bodyCharacters: 64_000,
  noticeCharacters: 400,
  eventsPerMessage: 20,
  queued: 5000,
  waiting: 1000,
  /** Past this many, the other senders share one. */
  inboxItems: 5,
  /** Settled events, which is also how far back a repeat is known. */
  kept: 10_000,
  keptBodies: 1000,
};
