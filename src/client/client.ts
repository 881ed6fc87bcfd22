import type { Socket } from 'node:net';
import type { Call } from '../shared/contract.ts';
import { MusterError } from '../shared/errors.ts';
import { lineReader } from '../shared/lines.ts';
import {
  MAX_REQUEST_BYTES,
  PROTOCOL_VERSION,
  SUBSCRIBE,
  type Caller,
  type RequestFrame,
  type ResponseFrame,
} from '../shared/wire.ts';
import type { Push } from '../shared/workspace.ts';
import { type HomePaths, profileOf } from './home.ts';
import { reachEngine, type ReachOptions } from './reach.ts';

/** An engine that ends this many connections in a row without a word is being crashed by the request. */
const MAX_SILENT_CONNECTIONS = 15;

type Origin = Pick<RequestFrame, 'id'> & Pick<Caller, 'isAgent'>;

export interface Client {
  call: Call;
  /** Makes another client's request, under that client's id. */
  forward(name: string, input: unknown, origin: Origin): Promise<unknown>;
  /** Lasts until `close`. Pushes sent between two engines are missed, so `onResumed` is the time to reread. */
  subscribe(subscriber: Subscriber): Promise<void>;
  close(): void;
}

export interface Subscriber {
  onPush(push: Push): void;
  onResumed?(): void;
  /** No engine came back. */
  onLost?(error: unknown): void;
}

export interface ClientOptions extends ReachOptions, Pick<Caller, 'isAgent'> {
  /** By default the one that the environment names, or else the home's default. Read at each request. */
  profile?: string;
}

interface Pending {
  line: string;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** Connects on first use. After a lost connection it sends each unanswered request again, under the same id. */
export function createClient(paths: HomePaths, options: ClientOptions = {}): Client {
  // Unique without node:crypto, which would add to every command's start-up.
  const clientId = `${process.pid}-${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
  const pending = new Map<string, Pending>();
  const subscribers = new Set<Subscriber>();
  let requestCount = 0;
  let silentConnections = 0;
  let socket: Socket | undefined;
  let connecting = false;
  let closed = false;

  function failAll(error: unknown): void {
    for (const { reject } of pending.values()) reject(error);
    pending.clear();
    for (const subscriber of subscribers) subscriber.onLost?.(error);
    subscribers.clear();
  }

  function receive(frame: ResponseFrame): void {
    silentConnections = 0;
    if ('push' in frame) {
      for (const subscriber of subscribers) subscriber.onPush(frame.push);
    } else if ('error' in frame) {
      const error = new MusterError(frame.error.code, frame.error.message);
      if (frame.id === null) failAll(error);
      else pending.get(frame.id)?.reject(error);
    } else {
      pending.get(frame.id)?.resolve(frame.result);
    }
    if ('id' in frame && frame.id !== null) pending.delete(frame.id);
  }

  function adopt(opened: Socket): void {
    socket = opened;
    opened.setEncoding('utf8').on(
      'data',
      lineReader((line) => receive(JSON.parse(line) as ResponseFrame)),
    );
    opened.on('close', onClose);
    opened.write([...pending.values()].map(({ line }) => line).join(''));
  }

  function onClose(): void {
    socket = undefined;
    if (closed || (pending.size === 0 && subscribers.size === 0)) return;
    if (++silentConnections >= MAX_SILENT_CONNECTIONS) {
      silentConnections = 0;
      const message = `The engine keeps ending before it answers. Its logs are in ${paths.logs}.`;
      return failAll(new MusterError('ENGINE_UNAVAILABLE', message));
    }
    connect({ afterLoss: true });
    if (subscribers.size > 0) {
      request(SUBSCRIBE, {}).then(
        () => subscribers.forEach((subscriber) => subscriber.onResumed?.()),
        failAll,
      );
    }
  }

  function connect({ afterLoss }: { afterLoss: boolean }): void {
    connecting = true;
    reachEngine(paths, { ...options, afterLoss, isCancelled: () => closed }).then(
      (opened) => {
        connecting = false;
        if (closed) opened.destroy();
        else adopt(opened);
      },
      (error: unknown) => {
        connecting = false;
        failAll(error);
      },
    );
  }

  function request(name: string, input: unknown, origin?: Origin): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const frame: RequestFrame = {
        protocol: PROTOCOL_VERSION,
        id: origin?.id ?? `${clientId}-${++requestCount}`,
        name,
        input,
        caller: {
          pid: process.pid,
          sessionId: process.env.MUSTER_SESSION_ID,
          isAgent: (origin ?? options).isAgent,
        },
        profile: options.profile ?? profileOf(),
      };
      const line = `${JSON.stringify(frame)}\n`;
      if (closed) throw new Error('The client is closed.');
      if (Buffer.byteLength(line) > MAX_REQUEST_BYTES) {
        const limit = `${MAX_REQUEST_BYTES / 1024 / 1024} MB`;
        throw new MusterError('INVALID_INPUT', `The request is over ${limit}. Put long text in a file.`);
      }
      pending.set(frame.id, { line, resolve, reject });
      if (socket) socket.write(line);
      else if (!connecting) connect({ afterLoss: false });
    });
  }

  return {
    call: ((name, input) => request(name, input)) as Call,
    forward: request,
    async subscribe(subscriber) {
      subscribers.add(subscriber);
      await request(SUBSCRIBE, {});
    },
    close() {
      closed = true;
      subscribers.clear();
      failAll(new Error('The client is closed.'));
      socket?.destroy();
    },
  };
}
