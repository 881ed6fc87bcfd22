import { existsSync, statSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { AFTER_CRASH, CANNOT_START } from '../client/headless.ts';
import { type HomePaths, homePaths } from '../client/home.ts';
import { storageFault, withStorageFault } from '../client/storage-fault.ts';
import { wasShutDownMeanwhile } from './engine/last-shutdown.ts';
import { startEngine } from './engine/start.ts';
import { takeHome } from './engine/take-home.ts';
import { STORE_OPTIONS } from './registry/store-options.ts';
import { outliveLogin } from './system/logout.ts';

const IDLE_EXIT_MS = 10 * 60_000;
const IDLE_CHECK_MS = 30_000;
const STORAGE_CHECK_MS = 500;

/** No command may come to start another engine, so this one outwaits a bad disk. False if another has listened meanwhile. */
async function outwaitStorage(paths: HomePaths): Promise<boolean> {
  const listenedAt = (): number | undefined =>
    statSync(paths.engineSocket, { throwIfNoEntry: false })?.mtimeMs;
  const before = listenedAt();
  while (storageFault(paths.root)) {
    await delay(STORAGE_CHECK_MS);
    if (listenedAt() !== before || !existsSync(paths.root)) return false;
  }
  return true;
}

async function serve(): Promise<void> {
  const paths = homePaths();
  if (process.argv.includes(AFTER_CRASH) && !(await outwaitStorage(paths))) process.exit(0);
  const stays = process.argv.includes('--stay');
  // The parent is the supervisor. An engine in the foreground belongs to its terminal or its service.
  if (!stays) await outliveLogin('engine', [process.ppid, process.pid]);
  const lock = await takeHome(paths, false);
  if (!lock) process.exit(0);
  // It would undo that shutdown. A command that still waits for an engine starts another.
  if (!stays && wasShutDownMeanwhile(paths)) process.exit(0);
  const engine = await startEngine({
    paths,
    lock,
    openStore: async ({ cwd, name }) =>
      new (await import('conf')).default({ cwd, configName: name, ...STORE_OPTIONS }),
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
  console.error(withStorageFault(homePaths().root, error));
  process.exit(CANNOT_START);
});
