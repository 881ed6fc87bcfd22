// Opens the app on a throwaway home with stand-in agents, and deletes it all afterwards.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../src/shared/errors.ts';
import { createSandbox, type Sandbox } from '../test/rig/sandbox.ts';
import { seedConversations } from './demo/conversations.ts';
import { seedDemo } from './demo/seed.ts';
import { seedUsage } from './demo/usage.ts';

const MAX_SESSIONS = 100;

/** All that the demo takes from the user's environment: the way to their screen, tray and notifications. */
const DESKTOP_VARIABLES = [
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'XAUTHORITY',
  'DBUS_SESSION_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
  'XDG_CURRENT_DESKTOP',
  'XDG_SESSION_TYPE',
];

function sessionCount(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count >= 1 && count <= MAX_SESSIONS) return count;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_SESSIONS}.`);
}

async function runApp(sandbox: Sandbox, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const desktop = Object.entries(process.env).filter(([name]) => DESKTOP_VARIABLES.includes(name));
  // Chromium's sandbox cannot start as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const app = spawn(process.execPath, [join(import.meta.dirname, '..'), ...flags], {
    env: { XAUTHORITY: join(homedir(), '.Xauthority'), ...Object.fromEntries(desktop), ...sandbox.env },
    stdio: ['ignore', 'ignore', 'pipe'],
    // Asked to quit, it would hand its sessions to a new engine, in a race with the clean-up.
    detached: true,
  });
  // Chromium complains a lot, which matters only if the app fails.
  let lastWords = '';
  app.stderr.on('data', (text) => (lastWords = (lastWords + text).slice(-2000)));
  signal.addEventListener('abort', () => app.kill('SIGKILL'));
  console.log(`The demo is open, in ${sandbox.home}. Quit the app or press Ctrl+C to end it.`);
  const [code, killedBy] = await once(app, 'exit');
  app.stderr.destroy();
  if (code !== 0) throw new Error(`The app ended with ${killedBy ?? `exit code ${code}`}:\n${lastWords}`);
}

const command = new Command('npm run demo --')
  .description('Open Muster on a throwaway home, with stand-in agents that need no API key')
  .option('--sessions <count>', 'how many sessions to start', sessionCount)
  .parse(process.argv, { from: 'node' });

if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
  command.error('There is no display to open the demo on. Run it from a desktop.');
}

const ending = new AbortController();
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => ending.abort());
// A terminal that was closed must not cut the clean-up short.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const sandbox = createSandbox();
try {
  console.log('Starting stand-in agents. They follow a script and call no model.');
  await seedDemo(sandbox, { sessions: command.opts().sessions, signal: ending.signal });
  seedConversations(sandbox.home);
  seedUsage(sandbox.home);
  await runApp(sandbox, ending.signal);
} catch (error) {
  // Ctrl+C also ends a git that is running, whose failure is seen before the signal is.
  await pause(100);
  if (!ending.signal.aborted) {
    console.error(`The demo failed. ${messageOf(error)}`);
    process.exitCode = 1;
  }
} finally {
  // A second Ctrl+C can end the first attempt.
  await sandbox.dispose().catch(sandbox.dispose);
  console.log('The demo has ended, and its folder is deleted.');
}
