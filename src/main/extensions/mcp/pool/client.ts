import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { onlyStreams } from '../../../../client/descriptors.ts';
import { connectIfListening } from '../../../../client/connect.ts';
import type { PoolAddress } from './install.ts';
import { HOLD, JOIN, type ServerSpec } from './protocol.ts';

const START_DEADLINE_MS = 30_000;
const POLL_MS = 25;
/** A pool that loses the lock to one that is just leaving exits too. */
const RESPAWN_MS = 2000;

/** Sends one request. Resolves to nothing if the pool goes away first. */
export function ask<Value>(socket: Socket, method: string, params: object = {}): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    let received = '';
    const read = (chunk: Buffer): void => {
      received += chunk.toString('latin1');
      if (!received.endsWith('\n')) return;
      socket.off('data', read);
      const { result, error } = JSON.parse(Buffer.from(received, 'latin1').toString());
      if (error) reject(new Error(error.message));
      else resolve(result);
    };
    socket.on('data', read).once('close', () => resolve(undefined));
    socket.write(`${JSON.stringify({ jsonrpc: '2.0', id: 0, method, params })}\n`);
  });
}

/** By way of a shell that exits at once, so that the pool is nobody's child and outlives the session that started it. */
function startPool({ program, socket }: PoolAddress): void {
  const args = [
    '-c',
    '"$@" 2>>"$0" &',
    `${program}.log`,
    process.execPath,
    '--no-warnings',
    program,
    'host',
    socket,
  ];
  spawn('/bin/sh', args, {
    env: { ELECTRON_RUN_AS_NODE: '1' },
    cwd: '/',
    detached: true,
    stdio: onlyStreams('ignore', 'ignore', 'ignore'),
  }).unref();
}

/** Connects to a shared server. A keeper is not a session, and waits for the server. */
export const joinPool = (address: PoolAddress, spec: ServerSpec, isKeeper = false): Promise<Socket> =>
  enterPool(address, JOIN, { spec, isKeeper });

/** Has the pool keep up the process behind an address, if it has one, for as long as the socket is open. */
export async function holdHttpServer(program: string, { starter }: ServerSpec): Promise<Socket | undefined> {
  return starter && (await enterPool({ program, socket: starter.socket }, HOLD, starter)).resume();
}

/** Starts the pool if none runs. */
async function enterPool(address: PoolAddress, method: string, params: object): Promise<Socket> {
  let startedAt = 0;
  for (const deadline = Date.now() + START_DEADLINE_MS; Date.now() < deadline; await delay(POLL_MS)) {
    const socket = await connectIfListening(address.socket).catch(() => undefined);
    try {
      if (socket && (await ask(socket, method, params))) return socket;
    } catch (error) {
      socket?.destroy();
      throw error;
    }
    if (Date.now() - startedAt < RESPAWN_MS) continue;
    startedAt = Date.now();
    startPool(address);
  }
  throw new Error(`The pool of MCP servers did not start. ${address.program}.log may say why.`);
}
