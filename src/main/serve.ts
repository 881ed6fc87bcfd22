import { existsSync } from 'node:fs';
import { CANNOT_START } from '../client/headless.ts';
import { homePaths } from '../client/home.ts';
import { messageOf } from '../shared/errors.ts';
import { startEngine } from './engine/start.ts';
import { takeHome } from './engine/take-home.ts';
import { outliveLogin } from './system/logout.ts';

const IDLE_EXIT_MS = 10 * 60_000;
const IDLE_CHECK_MS = 30_000;

async function serve(): Promise<void> {
  const paths = homePaths();
  const stays = process.argv.includes('--stay');
  // The parent is the supervisor. An engine in the foreground belongs to its terminal or its service.
  if (!stays) await outliveLogin('engine', [process.ppid, process.pid]);
  const lock = await takeHome(paths, false);
  if (!lock) process.exit(0);
  const engine = await startEngine({
    paths,
    lock,
    openStore: async ({ cwd, name }) =>
      new (await import('conf')).default({ cwd, configName: name, configFileMode: 0o600 }),
    onClosed: () => process.exit(0),
  });

  const exit = (): void => void engine.close().then(() => process.exit(0));
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, exit);

  let busyAt = performance.now();
  setInterval(() => {
    if (stays || engine.hasWork()) busyAt = performance.now();
    const isIdle = performance.now() - Math.max(busyAt, engine.lastClientAt()) > IDLE_EXIT_MS;
    // With its home deleted, the engine could never be reached again.
    if (isIdle || !existsSync(paths.lock)) exit();
  }, IDLE_CHECK_MS);
}

serve().catch((error: unknown) => {
  console.error(messageOf(error));
  process.exit(CANNOT_START);
});
