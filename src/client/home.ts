import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where everything of one Muster home lives. */
export interface HomePaths {
  root: string;
  config: string;
  registry: string;
  database: string;
  lock: string;
  logs: string;
  /** The last output of ended sessions. */
  output: string;
  /** Where agents' hooks drop their payloads. */
  spool: string;
  /** Files that running programs use and that must outlive this copy of the app. */
  runtime: string;
  /** Holds the sockets. Owner-only, like the root. */
  sockets: string;
  engineSocket: string;
  tmuxSocket: string;
}

/** A socket's path holds 104 bytes on macOS and 108 on Linux, the file's name included. */
const MAX_SOCKET_FOLDER_BYTES = 72;

function socketFolder(root: string): string {
  const inHome = join(root, 'run');
  if (Buffer.byteLength(inHome) <= MAX_SOCKET_FOLDER_BYTES) return inHome;
  // Loaded only here, as it would add to every command's start-up.
  const digest = process.getBuiltinModule('node:crypto').createHash('sha256').update(root).digest('hex');
  return `/tmp/muster-${process.getuid?.()}-${digest.slice(0, 16)}`;
}

export function homePaths(env: NodeJS.ProcessEnv = process.env): HomePaths {
  const root = resolve(env.MUSTER_HOME || join(env.HOME || homedir(), '.muster'));
  const sockets = socketFolder(root);
  return {
    root,
    config: join(root, 'config.toml'),
    registry: join(root, 'registry.json'),
    database: join(root, 'state.db'),
    lock: join(root, 'engine.lock'),
    logs: join(root, 'logs'),
    output: join(root, 'output'),
    spool: join(root, 'spool'),
    runtime: join(root, 'runtime'),
    sockets,
    engineSocket: join(sockets, 'engine.sock'),
    tmuxSocket: join(sockets, 'tmux.sock'),
  };
}
