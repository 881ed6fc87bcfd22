import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import config from '../../../../resources/tmux.conf?raw';
import paneScript from '../../../../resources/tmux-pane.sh?raw';
import { DEFAULT_COLOURS } from '../../../shared/terminal-port.ts';
import { connectIfListening } from '../../../client/connect.ts';
import { installFile, readTextFile } from '../../system/files.ts';
import { processes } from '../../system/processes.ts';
import { commandLine, setColours } from './commands.ts';
import { type ClientEvents, ControlClient, type TmuxAddress } from './control-client.ts';
import { signalProcess } from './signal.ts';
import { endStrayClients } from './stray-clients.ts';

export interface ServerAddress extends TmuxAddress {
  runtimeFolder: string;
}

/** The command client, and the session of its own that it is attached to. */
export interface Connection {
  client: ControlClient;
  session: string;
  serverPid: number;
}

/**
 * A new name tells the engine of an end that a pane's script could not report. What a hook does raises no notice
 * unless it runs in the background. Each engine sets this, as the server may be older than it.
 */
const ANNOUNCE_DEATHS = ['set-hook', '-g', 'pane-died[1]', `run -bC "rename-window -t '#{pane_id}' ended"`];

/** A server that is on its way out still accepts a client, and then drops it. */
const ATTEMPTS = 3;
const RETRY_MS = 100;
const DISCONNECT_MS = 1000;
const PID_FILE = 'tmux.pid';

/** A server whose socket was deleted runs on, and makes a new one when asked. */
export async function restoreSocket(
  { socket, runtimeFolder }: ServerAddress,
  knownPid?: number,
): Promise<void> {
  if (existsSync(socket) || !existsSync(dirname(socket))) return;
  const serverPid = knownPid ?? Number(readTextFile(join(runtimeFolder, PID_FILE)));
  if (!serverPid) return;
  // The pid may be another program's by now, which the signal would end.
  const argv = (await processes.commandLines([serverPid])).get(serverPid);
  if (!argv?.join(' ').includes(` -S ${socket} `)) return;
  signalProcess(serverPid, 'SIGUSR1');
  for (let waits = 0; waits < 20 && !existsSync(socket); waits++) await sleep(RETRY_MS);
}

/** Lets the next engine find the server without its socket. */
export function recordServer({ runtimeFolder }: ServerAddress, serverPid: number): void {
  try {
    installFile(join(runtimeFolder, PID_FILE), `${serverPid}\n`);
  } catch {
    // A full disk must not cost the connection.
  }
}

/** What a pane runs, before the program and its arguments. */
export function paneCommand({ executable, socket, runtimeFolder }: ServerAddress): string[] {
  return ['/bin/sh', installFile(join(runtimeFolder, 'tmux-pane.sh'), paneScript), executable, socket];
}

async function startFlags({ socket, runtimeFolder }: ServerAddress): Promise<string[]> {
  await mkdir(dirname(socket), { recursive: true, mode: 0o700 });
  return [
    '-f',
    installFile(join(runtimeFolder, 'tmux.conf'), `${config}${commandLine([setColours(DEFAULT_COLOURS)])}\n`),
  ];
}

async function attach(address: TmuxAddress, flags: string[], events: ClientEvents): Promise<Connection> {
  const name = `_engine-${randomUUID()}`;
  const client = await ControlClient.attach(
    address,
    // tmux.conf ends the session when its client goes, even in a crash, and the server goes with its last session.
    [...flags, 'new-session', '-s', name, '-f', 'pause-after=5', '--', '/usr/bin/env', 'cat'],
    events,
  );
  try {
    return await client.run([['display-message', '-p', '#{pid}'], ANNOUNCE_DEATHS], ([pid]) => ({
      client,
      session: `=${name}:`,
      serverPid: Number(pid?.[0]),
    }));
  } catch (error) {
    void client.close();
    throw error;
  }
}

/** Resolves to nothing when no server runs and `start` is false. */
export async function connectToServer(
  address: ServerAddress,
  start: boolean,
  events: ClientEvents,
): Promise<Connection | undefined> {
  for (let attempt = 1; ; attempt++) {
    const probe = await connectIfListening(address.socket);
    probe?.destroy();
    if (!probe && !start) return undefined;
    try {
      if (probe) await endStrayClients(address);
      return await attach(address, probe ? ['-N'] : await startFlags(address), events);
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      await sleep(RETRY_MS);
    }
  }
}

/** The hook in tmux.conf can miss the session when a viewer's client has left it just before, and the server would stay. */
export async function disconnect({ executable, socket }: TmuxAddress, connection: Connection): Promise<void> {
  await connection.client.close();
  const args = ['-N', '-S', socket, 'kill-session', '-t', connection.session];
  // It fails where the hook was quicker, and a stalled server is not waited for.
  const killed = new Promise((resolve) => execFile(executable, args, { env: {} }, resolve));
  await Promise.race([killed, sleep(DISCONNECT_MS, undefined, { ref: false })]);
}
