import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { DEFAULT_PROFILE } from '../shared/profile.ts';

/** What each profile has to itself. */
interface ProfilePaths {
  registry: string;
  database: string;
  /** The last output of ended sessions. */
  output: string;
  /** Where agents' hooks drop their payloads. */
  spool: string;
  /** Where each session's agent keeps its latest word on its context and rate limits. */
  gauges: string;
  /** Files that running programs use and that must outlive this copy of the app. */
  runtime: string;
  /** Holds the sockets. Owner-only, like the root. */
  sockets: string;
  tmuxSocket: string;
}

/** Where everything of one Muster home lives, as one of its profiles sees it. */
export interface HomePaths extends ProfilePaths {
  root: string;
  config: string;
  lock: string;
  logs: string;
  engineSocket: string;
  /** Holds a folder for each profile but `default`, which lives in the root. */
  profiles: string;
  deletedProfiles: string;
  /** Names the profile that is used when none is named. */
  defaultProfile: string;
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

function storedIn(folder: string): ProfilePaths {
  const sockets = socketFolder(folder);
  return {
    registry: join(folder, 'registry.json'),
    database: join(folder, 'state.db'),
    output: join(folder, 'output'),
    spool: join(folder, 'spool'),
    gauges: join(folder, 'gauges'),
    runtime: join(folder, 'runtime'),
    sockets,
    tmuxSocket: join(sockets, 'tmux.sock'),
  };
}

export function homePaths(env: NodeJS.ProcessEnv = process.env): HomePaths {
  const root = resolve(env.MUSTER_HOME || join(env.HOME || homedir(), '.muster'));
  const stored = storedIn(root);
  return {
    ...stored,
    root,
    config: join(root, 'config.toml'),
    lock: join(root, 'engine.lock'),
    logs: join(root, 'logs'),
    engineSocket: join(stored.sockets, 'engine.sock'),
    profiles: join(root, 'profiles'),
    deletedProfiles: join(root, 'deleted-profiles'),
    defaultProfile: join(root, 'default-profile'),
  };
}

export function profilePaths(home: HomePaths, profile: string): HomePaths {
  return { ...home, ...storedIn(profile === DEFAULT_PROFILE ? home.root : join(home.profiles, profile)) };
}

/** The profile that the environment names, as it does inside every session. */
export function profileOf(env: NodeJS.ProcessEnv = process.env): string | undefined {
  return env.MUSTER_PROFILE || env.AGENTDECK_PROFILE || undefined;
}
