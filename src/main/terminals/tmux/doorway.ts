import type { Writable } from 'node:stream';
import { Serial } from '../../system/serial.ts';

// A tmux server crashes, and every program in it ends, if it has a notice for its control clients while one of
// them is in its handshake. A client that leaves causes a notice, as does a command that makes or ends a session.
// So clients come and go one at a time, and commands wait for the few milliseconds that an arrival takes.

const turns = new Serial();
/** Each client's command stream, with its server's socket. */
const streams = new Map<Writable, string>();

export function holdWhileAdmitting(socket: string, commands: Writable): void {
  streams.set(commands, socket);
  commands.once('close', () => streams.delete(commands));
}

/** `arrive` starts a client, and settles when its handshake is over. */
export function admit(socket: string, arrive: () => Promise<void>): Promise<void> {
  return turns.run(socket, async () => {
    const held = [...streams.keys()].filter((stream) => streams.get(stream) === socket);
    for (const stream of held) stream.cork();
    try {
      await arrive();
    } finally {
      for (const stream of held) stream.uncork();
    }
  });
}

/** `leave` settles when the client's process has ended. */
export function dismiss(socket: string, leave: () => Promise<void>): Promise<void> {
  return turns.run(socket, leave);
}

/** Resolves when the clients that are waiting to come or go have done so. */
export function untilQueuePassed(socket: string): Promise<void> {
  return turns.run(socket, () => {});
}
