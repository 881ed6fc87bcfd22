import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onlyStreams } from './descriptors.ts';
import { MusterError } from '../shared/errors.ts';
import type { HomePaths } from './home.ts';
import { installRoot } from './install.ts';
import { assertOwnFolder, unusableHome } from './reach.ts';
import { findRuntime } from './runtime.ts';
import { storageFault } from './storage-fault.ts';

/** The engine's exit code when a restart would not help. The reason is on its stderr. */
export const CANNOT_START = 78;
/** Given to an engine that no command waits for. */
export const AFTER_CRASH = '--after-crash';
const MAX_LOG_BYTES = 1024 * 1024;
/** How long other commands leave the start to the one that claimed it. */
const CLAIM_MS = 5000;

/**
 * Restarts the engine after a crash, and gives up after five short lives in a row. It never sleeps:
 * an engine that was shut down during the sleep would come back.
 */
const SUPERVISOR = `
crashes=0
flag=
while :; do
  began=$(command -p date +%s)
  "$@" $flag
  code=$?
  flag=${AFTER_CRASH}
  case $code in 0 | ${CANNOT_START} | 126 | 127) exit $code ;; esac
  [ $(($(command -p date +%s) - began)) -lt 10 ] || crashes=0
  crashes=$((crashes + 1))
  [ $crashes -lt 5 ] || exit $code
done`;

export interface EngineCommand {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

export function engineCommand(paths: HomePaths): EngineCommand {
  return {
    program: findRuntime(),
    // A flag, since sessions would inherit NODE_NO_WARNINGS.
    args: ['--disable-warning=ExperimentalWarning', join(installRoot, 'out', 'main', 'serve.cjs')],
    // Stopping a session ends all that carries its id, and an engine that it happened to start is not its own.
    env: { ...process.env, MUSTER_SESSION_ID: undefined, ELECTRON_RUN_AS_NODE: '1', MUSTER_HOME: paths.root },
  };
}

const stderrLog = (paths: HomePaths): string => join(paths.logs, 'headless-stderr.log');
const claimFile = (paths: HomePaths): string => join(paths.sockets, 'starting');

function makeFolders(paths: HomePaths): void {
  try {
    for (const folder of [paths.logs, paths.sockets]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw unusableHome(paths, error);
  }
  assertOwnFolder(paths);
}

/** The engine outlives its starter, so its stderr is a file and not a pipe. */
function spawnSupervisor(paths: HomePaths): { supervisor: ChildProcess; readStderr(): string } {
  const { program, args, env } = engineCommand(paths);
  const log = stderrLog(paths);
  const logBytes = statSync(log, { throwIfNoEntry: false })?.size ?? 0;
  const offset = logBytes > MAX_LOG_BYTES ? 0 : logBytes;
  if (offset < logBytes) rmSync(log, { force: true });
  const stderr = openSync(log, 'a', 0o600);
  const supervisor = spawn('/bin/sh', ['-c', SUPERVISOR, 'muster-supervisor', program, ...args], {
    cwd: '/',
    env,
    detached: true,
    stdio: onlyStreams('ignore', 'ignore', stderr),
  });
  closeSync(stderr);
  supervisor.unref();
  return { supervisor, readStderr: () => readFileSync(log).subarray(offset).toString().trim() };
}

/** Spares the machine twenty engines when twenty commands start at once. The engine's lock is what keeps it safe. */
function claimStart(paths: HomePaths): boolean {
  const file = claimFile(paths);
  const claimedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (claimedAt !== undefined && Math.abs(Date.now() - claimedAt) > CLAIM_MS) releaseStart(paths);
  try {
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

function releaseStart(paths: HomePaths): void {
  rmSync(claimFile(paths), { force: true });
}

/** For `ReachOptions.startEngine`. */
export async function attemptStart(paths: HomePaths, waitEnded: Promise<void>): Promise<void> {
  try {
    await start(paths, waitEnded);
  } catch (error) {
    // A full disk also keeps the engine's own words from the file that they are read from.
    const fault = storageFault(paths.root, error);
    throw fault
      ? new MusterError('ENGINE_UNAVAILABLE', `The engine cannot start. ${fault}`, { cause: error })
      : error;
  }
}

async function start(paths: HomePaths, waitEnded: Promise<void>): Promise<void> {
  makeFolders(paths);
  if (!claimStart(paths)) return;
  try {
    const { supervisor, readStderr } = spawnSupervisor(paths);
    const [code] = await Promise.race([once(supervisor, 'exit'), waitEnded.then(() => [0])]);
    if (code === 0) return;
    const reason =
      code === CANNOT_START
        ? readStderr()
        : `it keeps failing. Its last words, from ${stderrLog(paths)}:\n${lastLines(readStderr())}`;
    throw new MusterError('ENGINE_UNAVAILABLE', `The engine cannot start: ${reason}`);
  } finally {
    releaseStart(paths);
  }
}

function lastLines(text: string): string {
  return text.split('\n').slice(-20).join('\n');
}
