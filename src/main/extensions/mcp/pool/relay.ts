import { randomUUID } from 'node:crypto';
import {
  ErrorCode,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
} from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../../../shared/errors.ts';
import { holdHttpServer } from './client.ts';
import type { ServerSpec } from './protocol.ts';
import { explain, linesOver, openUpstream, type Upstream } from './upstream.ts';

const INITIALIZED = 'notifications/initialized';
const HANDSHAKE_DEADLINE_MS = 30_000;

/** The specification says 404, and many servers answer 400. Either way the request has had no effect. */
function isSessionUnknown(error: unknown): boolean {
  const { code } = error as { code?: unknown };
  return code === 404 || (code === 400 && /session|not initialized/i.test(messageOf(error)));
}

const isRefused = (error: unknown): boolean =>
  (error as { cause?: { code?: unknown } }).cause?.code === 'ECONNREFUSED';

/** Offers a remote server on stdio, so that its credentials need not pass through the agent. */
export async function relay(program: string, spec: ServerSpec): Promise<void> {
  const agent = linesOver(process.stdin, process.stdout);
  const describe = (error: unknown): string => `${spec.name}: ${explain(error, spec.server)}`;
  let hello: JSONRPCRequest | undefined;
  let renewal: Promise<void> | undefined;
  let ready: Promise<unknown> = Promise.resolve();

  async function open(receive: (message: JSONRPCMessage) => unknown): Promise<Upstream> {
    const upstream = openUpstream(spec);
    upstream.transport.onmessage = (message) => {
      const agreed = 'result' in message && message.result.serverInfo && message.result.protocolVersion;
      if (typeof agreed === 'string') upstream.transport.setProtocolVersion?.(agreed);
      receive(message);
    };
    await upstream.transport.start();
    return upstream;
  }

  function giveUp(error: unknown): never {
    throw new Error(describe(error));
  }

  let hold = await holdHttpServer(program, spec).catch(giveUp);
  let remote = await open((message) => agent.send(message)).catch(giveUp);

  /** Starts its own server again if that has died. A refused connection has had no effect. */
  async function deliver(transport: Upstream['transport'], message: JSONRPCMessage): Promise<void> {
    try {
      await transport.send(message);
    } catch (error) {
      if (!hold || !isRefused(error)) throw error;
      const fresh = await holdHttpServer(program, spec);
      hold?.destroy();
      hold = fresh;
      await transport.send(message);
    }
  }

  /** An agent on stdio never shakes hands twice, so this does it for a server that has restarted or timed it out. */
  async function renew(request: JSONRPCRequest): Promise<void> {
    const id = randomUUID();
    const answered = Promise.withResolvers<void>();
    const fresh = await open((message) =>
      'id' in message && message.id === id ? answered.resolve() : agent.send(message),
    );
    await fresh.transport.send({ ...request, id });
    setTimeout(() => answered.reject(new Error('it did not answer in time')), HANDSHAKE_DEADLINE_MS).unref();
    await answered.promise;
    await fresh.transport.send({ jsonrpc: '2.0', method: INITIALIZED });
    // The old connection is not closed, which would fail the other requests that are about to be refused on it.
    remote = fresh;
  }

  async function send(message: JSONRPCMessage): Promise<void> {
    const { transport } = remote;
    try {
      await deliver(transport, message);
    } catch (error) {
      if (!hello || !transport.sessionId || !isJSONRPCRequest(message) || !isSessionUnknown(error))
        throw error;
      if (transport === remote.transport)
        await (renewal ??= renew(hello).finally(() => (renewal = undefined)));
      await remote.transport.send(message);
    }
  }

  agent.onmessage = (message) => {
    if (isJSONRPCRequest(message) && message.method === 'initialize') hello = message;
    const sent = ready
      .then(() => send(message))
      .catch((cause) => {
        if (!isJSONRPCRequest(message)) return;
        const error = { code: ErrorCode.InternalError, message: describe(cause) };
        return agent.send({ jsonrpc: '2.0', id: message.id, error });
      });
    // Requests run side by side, but none may overtake the end of the handshake.
    if ('method' in message && message.method === INITIALIZED) ready = sent;
  };
  agent.onclose = () => void remote.close().finally(() => process.exit());
  process.stdin.once('end', () => void agent.close());
  await agent.start();
}
