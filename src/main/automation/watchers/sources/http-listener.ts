import { hash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf } from '../../../../shared/errors.ts';
import { errorCode } from '../../../system/files.ts';
import { isLoopback } from '../address.ts';
import { LIMITS } from '../limits.ts';
import { type Arrival, type Link, Overloaded, SetupFault, type SourceOf } from './source.ts';

const REQUEST_MS = 30_000;
const MAX_CONNECTIONS = 1024;

type Listener = SourceOf<'webhook' | 'github'>;

export interface Endpoint {
  maxBytes: number;
  /** Looks at a request before its body is read. Both throw a `Refusal`. */
  admit(request: IncomingMessage, url: URL): void;
  read(request: IncomingMessage, body: Buffer): Arrival;
}

export class Refusal extends Error {
  readonly status: number;
  readonly headers: OutgoingHttpHeaders;

  constructor(status: number, message: string, headers: OutgoingHttpHeaders = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

export function isSame(given: string, expected: string): boolean {
  return timingSafeEqual(hash('sha256', given, 'buffer'), hash('sha256', expected, 'buffer'));
}

/** Node reads a header as Latin-1, and senders write UTF-8. */
export function header(request: IncomingMessage, name: string): string | undefined {
  const [value] = request.headersDistinct[name] ?? [];
  return value ? Buffer.from(value, 'latin1').toString() : undefined;
}

/** A web page can reach loopback too, by a form or by pointing its own name here. */
function checkPlace(request: IncomingMessage, { type, allowHosts }: Listener): URL {
  const own = URL.parse(`http://${request.headers.host ?? ''}`);
  const host = own?.hostname.replace(/^\[|\]$/g, '') ?? '';
  const reachedAt = request.socket.localAddress?.replace(/^::ffff:/, '');
  if (!own || !(isLoopback(host) || host === reachedAt || allowHosts.includes(host)))
    throw new Refusal(403, 'The Host is not allowed. Name a tunnel or a proxy with --allow-host.');
  const { origin } = request.headers;
  if (origin !== undefined && origin !== own.origin)
    throw new Refusal(403, 'The Origin is foreign. Web pages may not post here.');
  const url = URL.parse(request.url ?? '', own.href);
  if (url?.pathname.replace(/\/$/, '') !== `/${type}`) throw new Refusal(404, `Post to /${type}.`);
  if (request.method !== 'POST') throw new Refusal(405, 'Only POST is taken.', { allow: 'POST' });
  if ((request.headers['content-encoding'] ?? 'identity') !== 'identity')
    throw new Refusal(415, 'The body must not be compressed.');
  return url;
}

function refusalOf(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  if (error instanceof Overloaded)
    return new Refusal(429, error.message, { 'retry-after': `${Math.ceil(error.retryInMs / 1000)}` });
  return new Refusal(503, `The event was not stored: ${messageOf(error)}.`);
}

function faultOf(error: unknown, { port, bind }: Listener): unknown {
  const cause = {
    EADDRINUSE: `Port ${port} is in use by another program or watcher`,
    EACCES: `You may not listen on port ${port}`,
    EADDRNOTAVAIL: `${bind} is not an address of this machine`,
  }[errorCode(error) ?? ''];
  return cause ? new SetupFault(cause) : error;
}

/** Takes posts, and answers each only once its event is stored. */
export async function listen(source: Listener, link: Link, endpoint: Endpoint): Promise<void> {
  const tooLarge = new Refusal(413, `The body may be at most ${endpoint.maxBytes / 2 ** 20} MB.`);
  let bytesInFlight = 0;

  async function bodyOf(request: IncomingMessage): Promise<Buffer> {
    if (Number(request.headers['content-length']) > endpoint.maxBytes) throw tooLarge;
    const chunks: Buffer[] = [];
    let bytes = 0;
    try {
      for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
        chunks.push(chunk);
        bytes += chunk.length;
        bytesInFlight += chunk.length;
        if (bytes > endpoint.maxBytes) throw tooLarge;
        if (bytesInFlight > LIMITS.bytesInFlight)
          throw new Overloaded('Too much is being sent at once.', 1000);
      }
      return Buffer.concat(chunks);
    } finally {
      bytesInFlight -= bytes;
    }
  }

  const timeouts = { requestTimeout: REQUEST_MS, headersTimeout: 10_000 };
  const server = createServer(timeouts, async (request, response) => {
    const answer = (status: number, body: object, headers: OutgoingHttpHeaders = {}): void => {
      response.writeHead(status, { 'content-type': 'application/json', ...headers });
      response.end(`${JSON.stringify(body)}\n`);
    };
    try {
      endpoint.admit(request, checkPlace(request, source));
      const { id, isRepeat } = link.store(endpoint.read(request, await bodyOf(request)));
      answer(202, { id, duplicate: isRepeat });
    } catch (error) {
      if (request.socket.destroyed) return;
      const { status, message, headers } = refusalOf(error);
      answer(status, { error: message }, headers);
      // Hanging up on a sender that is still writing would hide the answer from it.
      request.resume();
      link.refused(`${status}: ${message}`);
    }
  });
  server.maxConnections = MAX_CONNECTIONS;

  try {
    await once(server.listen(source.port, source.bind), 'listening');
    link.ready((server.address() as AddressInfo).port);
    throw (await once(server, 'error', { signal: link.signal }))[0];
  } catch (error) {
    throw faultOf(error, source);
  } finally {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  }
}
