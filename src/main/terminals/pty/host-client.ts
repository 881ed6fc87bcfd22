import type { Socket } from 'node:net';
import { REPLY_DEADLINE_MS } from '../errors.ts';
import { connectIfListening } from '../../../client/connect.ts';
import {
  type FromHost,
  type HostEvent,
  type InputOf,
  type Operation,
  type Operations,
  parseFrames,
  sendFrame,
} from './protocol.ts';

export interface HostListener {
  event(event: HostEvent, body: Buffer): void;
  /** The connection has ended, not by `close`. */
  lost(): void;
}

type Settle = (outcome: { value?: unknown; error?: string }) => void;

/** A connection to a pty host. */
export class HostClient {
  readonly #socket: Socket;
  readonly #pending = new Map<number, Settle>();
  #serial = 0;
  #closed = false;

  /** Resolves to nothing when no host listens there. */
  static async connect(path: string, listener: HostListener): Promise<HostClient | undefined> {
    const socket = await connectIfListening(path);
    return socket && new HostClient(socket, listener);
  }

  private constructor(socket: Socket, listener: HostListener) {
    this.#socket = socket;
    const onFrame = (message: FromHost, body: Buffer): void => {
      if (message.type === 'reply') this.#pending.get(message.serial)?.(message);
      else if (!this.#closed) listener.event(message, body);
    };
    socket.on(
      'data',
      parseFrames(onFrame, () => socket.destroy()),
    );
    socket.on('close', () => {
      if (!this.#closed) listener.lost();
      for (const settle of this.#pending.values())
        settle({ error: 'The terminal host closed the connection.' });
    });
  }

  tell<Name extends Operation>(name: Name, input: InputOf<Name>, body?: Uint8Array): void {
    sendFrame(this.#socket, { name, input }, body);
  }

  /** `onValue` is called in step with the events, which a promise is not, and even after the deadline. */
  ask<Name extends Operation, Value extends ReturnType<Operations[Name]>>(
    name: Name,
    input: InputOf<Name>,
    { body, onValue }: { body?: Uint8Array; onValue?(value: Value): void } = {},
  ): Promise<Value> {
    return new Promise((resolve, reject) => {
      if (!this.#socket.writable) throw new Error('The terminal host closed the connection.');
      const serial = ++this.#serial;
      const deadline = setTimeout(
        () => reject(new Error('The terminal host did not answer in time.')),
        REPLY_DEADLINE_MS,
      );
      this.#pending.set(serial, ({ value, error }) => {
        clearTimeout(deadline);
        this.#pending.delete(serial);
        if (error !== undefined) return reject(new Error(error));
        onValue?.(value as Value);
        resolve(value as Value);
      });
      sendFrame(this.#socket, { serial, name, input }, body);
    });
  }

  /** What was sent so far still arrives. */
  close(): void {
    this.#closed = true;
    this.#socket.end().unref();
  }
}
