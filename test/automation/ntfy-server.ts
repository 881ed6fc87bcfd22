import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

const now = () => Math.floor(Date.now() / 1000);

/** ntfy's JSON stream, after docs.ntfy.sh/subscribe/api: `open`, the cached messages since a time, then live ones. */
export async function startNtfy({ token = '' } = {}) {
  const cache: { topic: string; time: number }[] = [];
  const streams = new Map<ServerResponse, string>();
  const failures: number[] = [];
  const lineOf = (topic: string, fields: object) => ({
    id: randomBytes(6).toString('hex'),
    time: now(),
    topic,
    ...fields,
  });
  const write = (topic: string, text: string) => {
    for (const [stream, its] of streams) if (its === topic) stream.write(text);
  };

  const server = createServer((request, response) => {
    const url = new URL(request.url ?? '', 'http://ntfy');
    const [, topic] = /^\/([\w-]{1,64})\/json$/.exec(url.pathname) ?? [];
    const isAllowed = !token || request.headers.authorization === `Bearer ${token}`;
    const status = failures.shift() ?? (!topic ? 404 : isAllowed ? 200 : 403);
    response.writeHead(status, {
      'content-type': 'application/x-ndjson',
      ...(status === 429 && { 'retry-after': 1 }),
    });
    if (!topic || status !== 200)
      return void response.end(JSON.stringify({ http: status, error: 'refused' }));
    const since = Number(url.searchParams.get('since') ?? Infinity);
    const cached = cache.filter((message) => message.topic === topic && message.time >= since);
    for (const line of [lineOf(topic, { event: 'open' }), ...cached])
      response.write(`${JSON.stringify(line)}\n`);
    streams.set(response, topic);
    response.on('close', () => streams.delete(response));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    write,
    publish(topic: string, message: string, fields: object = {}) {
      const line = lineOf(topic, { event: 'message', message, ...fields });
      cache.push(line);
      write(topic, `${JSON.stringify(lineOf(topic, { event: 'keepalive' }))}\n${JSON.stringify(line)}\n`);
    },
    /** Cuts every stream, and answers the next requests with these statuses. */
    fail(...statuses: number[]) {
      failures.push(...statuses);
      server.closeAllConnections();
    },
    close() {
      server.close().closeAllConnections();
    },
  };
}
