import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { MusterError } from '../shared/errors.ts';
import { engineCommand } from './headless.ts';
import type { HomePaths } from './home.ts';
import { isEngineRunning, pause } from './reach.ts';

/** Runs an engine that never exits for being idle, and settles when it ends. */
export async function runEngineInForeground(
  paths: HomePaths,
  onReady: (pid?: number) => void,
): Promise<void> {
  const { program, args, env } = engineCommand(paths);
  const engine = spawn(program, [...args, '--stay'], {
    cwd: '/',
    env,
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => engine.kill('SIGTERM'));
  const exit = once(engine, 'exit');

  const hasEnded = (): boolean => engine.exitCode !== null || engine.signalCode !== null;
  while (!hasEnded() && !(await isEngineRunning(paths))) await Promise.race([pause(25), exit]);
  if (!hasEnded()) onReady(engine.pid);

  const [code, signal] = await exit;
  if (code === 0 || engine.killed) return;
  const cause = signal ?? `exit code ${code}`;
  throw new MusterError(
    'ENGINE_UNAVAILABLE',
    `The engine ended with ${cause}. Its logs are in ${paths.logs}.`,
  );
}
