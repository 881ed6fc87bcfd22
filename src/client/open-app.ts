import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import type { Call } from '../shared/contract.ts';
import { MusterError } from '../shared/errors.ts';
import type { HomePaths } from './home.ts';
import { installRoot } from './install.ts';
import { pause } from './reach.ts';
import { requireElectron } from './runtime.ts';

const DEADLINE_MS = 60_000;
const RETRY_MS = 50;

/** Starts the app, and resolves once it has taken over from the headless engine that `call` reaches. */
export async function openApp(paths: HomePaths, call: Call, profile: string): Promise<void> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new MusterError(
      'INVALID_OPERATION',
      'There is no display to open a window on. "muster session attach" shows a session in this terminal.',
    );
  }
  const electron = requireElectron('The window needs Electron.');
  const log = join(paths.logs, 'app-stderr.log');
  const stderr = openSync(log, 'w', 0o600);
  // Chromium's sandbox cannot start as root.
  const app = spawn(electron, [installRoot, ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])], {
    cwd: '/',
    // Stopping a session ends all that carries its id, and the app is not its own.
    env: {
      ...process.env,
      ELECTRON_RUN_AS_NODE: undefined,
      MUSTER_SESSION_ID: undefined,
      MUSTER_HOME: paths.root,
      MUSTER_PROFILE: profile,
    },
    detached: true,
    stdio: ['ignore', 'ignore', stderr],
  });
  closeSync(stderr);
  let hasFailed = false;
  // With 0, it has left the home to an app that was opening at the same time.
  app.on('error', () => (hasFailed = true)).on('exit', (code) => (hasFailed = code !== 0));
  app.unref();

  for (const deadline = Date.now() + DEADLINE_MS; Date.now() < deadline; await pause(RETRY_MS)) {
    if ((await call('engine.info', {})).mode === 'desktop') return;
    if (hasFailed) break;
  }
  throw new MusterError('ENGINE_UNAVAILABLE', `The app did not open. What it said is in ${log}.`);
}
