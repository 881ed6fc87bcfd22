import { addAbortListener, once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { z } from 'zod';
import { toErrorData } from '../../shared/errors.ts';
import { PROTOCOL_VERSION, type RequestFrame, type ResponseFrame, SUBSCRIBE } from '../../shared/wire.ts';
import { parseJson } from '../system/files.ts';
import { readRequests } from './request-lines.ts';
import type { RunningProfile } from './run-profile.ts';

/** A subscriber that has stopped reading is dropped; it reconnects and asks for the whole state. */
const MAX_BACKLOG_BYTES = 64 * 1024 * 1024;
const GOODBYE_MS = 1000;
/** These keep their shape in every version, so that an engine can always be replaced. */
const ANY_VERSION = new Set(['engine.info', 'engine.handOver', 'engine.shutdown']);

const frameSchema: z.ZodType<RequestFrame> = z.object({
  protocol: z.int(),
  id: z.string().max(100),
  name: z.string().max(100),
  input: z.unknown().default({}),
  caller: z
    .object({ pid: z.int(), sessionId: z.string().optional(), isAgent: z.boolean().optional() })
    .optional(),
  profile: z.string().max(1000).optional(),
});

export interface SocketServer {
  lastClientAt(): number;
  /** Takes no more requests. Their senders try again with the next engine. */
  stopAccepting(): void;
  /** Sends what is still to be sent, and hangs up. */
  close(): Promise<void>;
}

/** The profile that runs an operation. Throws if there is none such. */
type Route = (operation: string, profile: string | undefined) => RunningProfile;

/** Call only while holding the engine's lock: a socket file that is in the way is removed. */
export async function listen(path: string, route: Route): Promise<SocketServer> {
  const sockets = new Set<Socket>();
  let lastLeftAt = 0;

  function serve(socket: Socket): void {
    const hangUp = new AbortController();
    let unsubscribe: (() => void) | undefined;
    const send = (frame: ResponseFrame): void => {
      if (socket.writableLength > MAX_BACKLOG_BYTES) socket.destroy();
      else if (socket.writable) socket.write(`${JSON.stringify(frame)}\n`);
    };
    const refuse = (id: string | null, message: string): void =>
      send({ id, error: { code: 'INVALID_INPUT', message } });

    async function run({ id, name, input, caller, profile: named }: RequestFrame): Promise<unknown> {
      const profile = route(name, named);
      if (name !== SUBSCRIBE)
        return profile.dispatch(name, input, { requestId: id, caller, hungUp: hangUp.signal });
      unsubscribe ??= subscribe(profile);
      return undefined;
    }

    function subscribe(profile: RunningProfile): () => void {
      const leave = profile.subscribe((push) => send({ push }));
      // The subscriber to a profile that is deleted reconnects, and is then told.
      const abort = addAbortListener(profile.parts.closing, () => server.listening && socket.end());
      return () => {
        leave();
        abort[Symbol.dispose]();
      };
    }

    function take(line: string): string | undefined {
      const frame = frameSchema.safeParse(parseJson(line)).data;
      if (!frame) return 'A request is one line of JSON with protocol, id, name and input.';
      if (server.listening) answer(frame);
      return undefined;
    }

    function answer(frame: RequestFrame): void {
      const { id, name, protocol } = frame;
      if (protocol !== PROTOCOL_VERSION && !ANY_VERSION.has(name)) {
        return refuse(
          id,
          'Another version of Muster is running. Run "muster shutdown", which keeps sessions alive, and try again.',
        );
      }
      run(frame).then(
        (result) => send({ id, result }),
        // A request that a closing engine or profile did not run is left unanswered, for its sender to repeat.
        (error) => {
          if (toErrorData(error).code !== 'ENGINE_UNAVAILABLE') send({ id, error: toErrorData(error) });
          else if (server.listening) socket.end();
        },
      );
    }

    sockets.add(socket);
    socket.on('error', () => {});
    socket.on('close', () => {
      sockets.delete(socket);
      lastLeftAt = performance.now();
      unsubscribe?.();
      hangUp.abort();
    });
    readRequests(socket, take, (complaint) => {
      refuse(null, complaint);
      socket.end();
    });
  }

  const server = createServer(serve);
  rmSync(path, { force: true });
  await once(server.listen(path), 'listening');
  chmodSync(path, 0o600);

  return {
    lastClientAt: () => (sockets.size > 0 ? performance.now() : lastLeftAt),
    stopAccepting: () => void server.close(),
    async close() {
      const signal = AbortSignal.timeout(GOODBYE_MS);
      await Promise.allSettled(
        [...sockets].map((socket) => socket.writableFinished || once(socket.end(), 'finish', { signal })),
      );
      for (const socket of sockets) socket.destroy();
    },
  };
}
