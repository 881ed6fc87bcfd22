import type { ChildProcessWithoutNullStreams as Client } from 'node:child_process';
import { Serial } from '../../system/serial.ts';

// A tmux server crashes, and every program in it ends, if it has a notice for its control clients while one of
// them is in its handshake. A client that leaves causes a notice, as does a command that makes or ends a session.
// So clients come and go one at a time, and commands wait for the few milliseconds that an arrival takes.

const turns = new Serial();
/** The clients that this process runs, each with its server's socket. */
const clients = new Map<Client, string>();

export function registerClient(socket: string, client: Client): void {
  clients.set(client, socket);
  client.stdin.once('close', () => clients.delete(client));
}

export function ownClients(socket: string): Client[] {
  return [...clients.keys()].filter((client) => clients.get(client) === socket);
}

/** `arrive` starts a client, and settles when its handshake is over. */
export function admit(socket: string, arrive: () => Promise<void>): Promise<void> {
  return turns.run(socket, async () => {
    const held = ownClients(socket).map(({ stdin }) => stdin);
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
