import { rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import {
  ErrorCode,
  isJSONRPCRequest,
  type JSONRPCRequest,
  type Result,
} from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../../../shared/errors.ts';
import { HttpServers } from './http-servers.ts';
import { HOLD, type HttpServerSpec, JOIN, LEAVE, type ServerSpec, STOP } from './protocol.ts';
import { SharedServer } from './shared-server.ts';
import type { Member } from './messages.ts';
import { linesOver } from './upstream.ts';

/** For a session that starts the pool and dies before it connects. */
const FIRST_CLIENT_MS = 5000;
/** A session that reads nothing is dropped, as the server cannot be made to wait for it. */
const MAX_UNREAD_BYTES = 64 * 2 ** 20;

/** Runs the shared servers. Each ends with its last session, and this process with its last connection. */
export function serve(socketPath: string): void {
  const servers = new Map<string, SharedServer>();
  const httpServers = new HttpServers();
  const sockets = new Set<Socket>();

  async function exitIfUnused(): Promise<void> {
    if (sockets.size > 0) return;
    // A new pool would take an HTTP server that is still leaving for one that is up.
    await httpServers.settled();
    if (sockets.size > 0) return;
    listener.close();
    process.exit();
  }

  function accept(socket: Socket): void {
    const transport = linesOver(socket, socket);
    const member: Member = {
      send: (message) =>
        void (socket.writableLength > MAX_UNREAD_BYTES ? socket.destroy() : transport.send(message)),
      drop: () => socket.destroy(),
    };
    let joined: SharedServer | undefined;

    async function control({ method, params = {} }: JSONRPCRequest): Promise<Result> {
      if (method === HOLD) {
        const { ready, release } = httpServers.hold(params as unknown as HttpServerSpec);
        // Ahead of the check for whether the pool is still needed.
        socket.prependOnceListener('close', release);
        await ready;
        return {};
      }
      if (method === JOIN) {
        const spec = params.spec as ServerSpec;
        joined = servers.get(spec.key) ?? new SharedServer(spec);
        servers.set(spec.key, joined);
        await joined.join(member, !!params.isKeeper);
        return {};
      }
      const named = [...servers.values()].filter(({ spec }) => method !== STOP || spec.name === params.name);
      if (method === STOP) await Promise.all(named.map((server) => server.stop()));
      return { servers: named.map((server) => server.status()) };
    }

    transport.onmessage = (message) => {
      if ('method' in message && message.method === LEAVE) return void socket.end();
      if (joined) return joined.receive(member, message);
      if (!isJSONRPCRequest(message)) return;
      const reply = { jsonrpc: '2.0', id: message.id } as const;
      control(message).then(
        (result) => member.send({ ...reply, result }),
        (error) =>
          member.send({ ...reply, error: { code: ErrorCode.InternalError, message: messageOf(error) } }),
      );
    };
    transport.onclose = member.drop;
    sockets.add(socket);
    socket.setMaxListeners(0).on('close', () => {
      sockets.delete(socket);
      if (joined?.leave(member) === 0) {
        servers.delete(joined.spec.key);
        void joined.stop();
      }
      void exitIfUnused();
    });
    void transport.start();
  }

  // Every session's servers would go with this process, so a fault in one of them is only logged.
  process.on('uncaughtException', (error) =>
    console.error(error.name, error.stack?.replace(error.message, '')),
  );
  rmSync(socketPath, { force: true });
  const mask = process.umask(0o177);
  const listener = createServer(accept).listen(socketPath);
  process.umask(mask);
  setTimeout(exitIfUnused, FIRST_CLIENT_MS).unref();
}
