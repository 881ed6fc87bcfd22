import { lstatSync } from 'node:fs';
import type { Socket } from 'node:net';
import { messageOf, MusterError } from '../shared/errors.ts';
import { connectIfListening } from './connect.ts';
import type { HomePaths } from './home.ts';

/** Long enough for a cold start on a machine that is swapping. */
const DEFAULT_DEADLINE_MS = 30_000;
const RETRY_MS = 15;
/** After a lost connection, an opening app or the supervisor is usually about to listen. */
const SUCCESSOR_GRACE_MS = 500;
/** The pause before another start, when the last one found the home taken. */
const RESTART_PAUSE_MS = 250;

export interface ReachOptions {
  /**
   * Called when nothing listens. Settles when its attempt is over, and rejects if another would not help.
   * `waitEnded` resolves once nobody waits for it any more. Without this option, a missing engine is an error.
   */
  startEngine?(waitEnded: Promise<void>): Promise<void>;
  deadlineMs?: number;
}

export function unusableHome(paths: HomePaths, error: unknown): MusterError {
  return new MusterError(
    'STORAGE_FAILED',
    `Cannot use ${paths.root} as Muster's home (${messageOf(error)}). Fix that, or set MUSTER_HOME to another folder.`,
  );
}

function socketFolderOwner(paths: HomePaths): number | undefined {
  try {
    return lstatSync(paths.sockets, { throwIfNoEntry: false })?.uid;
  } catch (error) {
    throw unusableHome(paths, error);
  }
}

/** Whoever owns the folder could stand in for the engine, and would be told every task. */
export function assertOwnFolder(paths: HomePaths): void {
  const owner = socketFolderOwner(paths);
  if (owner !== undefined && owner !== process.getuid?.()) {
    throw new MusterError(
      'ENGINE_UNAVAILABLE',
      `${paths.sockets} belongs to another user, so Muster will not use it. Run muster as that user, or set MUSTER_HOME to a folder of your own.`,
    );
  }
}

/** Resolves to undefined when no engine listens. */
export async function openSocket(paths: HomePaths): Promise<Socket | undefined> {
  assertOwnFolder(paths);
  return connectIfListening(paths.engineSocket).catch(({ code, message }: NodeJS.ErrnoException) => {
    // Its queue is full.
    if (code === 'EAGAIN') return undefined;
    const next = code === 'EPERM' ? " Inside an agent's sandbox, use the muster MCP tools." : '';
    throw new MusterError('ENGINE_UNAVAILABLE', `Cannot reach the engine: ${message}.${next}`);
  });
}

export async function isEngineRunning(paths: HomePaths): Promise<boolean> {
  const socket = await openSocket(paths);
  socket?.destroy();
  return socket !== undefined;
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Connects to the engine, starting one if need be. */
export async function reachEngine(
  paths: HomePaths,
  options: ReachOptions & { afterLoss: boolean; isCancelled(): boolean },
): Promise<Socket> {
  const { startEngine, deadlineMs = DEFAULT_DEADLINE_MS } = options;
  let nextStart = options.afterLoss ? performance.now() + SUCCESSOR_GRACE_MS : 0;
  let failure: unknown;
  let endWait = (): void => {};
  const waitEnded = new Promise<void>((resolve) => (endWait = resolve));
  try {
    // Counted in tries, since a start may first have to download Electron.
    for (let waitedMs = 0; !options.isCancelled(); waitedMs += RETRY_MS) {
      const socket = await openSocket(paths);
      if (socket) return socket;
      if (failure) throw failure;
      if (!startEngine) throw new MusterError('ENGINE_UNAVAILABLE', 'No engine is running.');
      if (waitedMs >= deadlineMs) break;
      if (performance.now() >= nextStart) {
        nextStart = Infinity;
        startEngine(waitEnded).then(
          () => (nextStart = performance.now() + RESTART_PAUSE_MS),
          (error: unknown) => (failure = error),
        );
      }
      await pause(RETRY_MS);
    }
  } finally {
    endWait();
  }
  throw new MusterError(
    'ENGINE_UNAVAILABLE',
    `No engine answered within ${deadlineMs / 1000} s. Run "muster serve" to watch it start; its logs are in ${paths.logs}.`,
  );
}
