import { type WatcherSource, watcherSource } from '../../../shared/contract/watchers.ts';
import { MusterError } from '../../../shared/errors.ts';

export function parseSource(given: object): WatcherSource {
  const { data, error } = watcherSource.safeParse(given);
  if (data) return data;
  const [issue] = error.issues;
  throw new MusterError('INVALID_INPUT', `The ${issue?.path[0]?.toString()} ${issue?.message}.`);
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/.test(host);
}

/** Without the topic, which is all that it takes to publish to it. */
export function addressOf(source: WatcherSource): string {
  if (source.type === 'email') return `${source.server}/${source.folder}`;
  if ('server' in source) return source.server;
  const host = { '0.0.0.0': '127.0.0.1', '::': '::1' }[source.bind] ?? source.bind;
  return `http://${host.includes(':') ? `[${host}]` : host}:${source.port}/${source.type}`;
}

/** What a cursor is a place in. */
export function streamOf(source: WatcherSource): string {
  if (source.type === 'email') return [source.server, source.user, source.folder].join('\n');
  return 'topic' in source ? `${source.server}/${source.topic}` : '';
}

/** The sender of a topic's messages: under the watcher's name, and under the topic as agent-deck has it. */
export function topicSender(
  name: string,
  { topic, server }: { topic: string; server: string },
): { sender: string; alias: string } {
  const { host } = new URL(server);
  return { sender: `ntfy:${name}@${host}`, alias: `ntfy:${topic}@${host}` };
}
