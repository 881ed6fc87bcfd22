import { setTimeout as delay } from 'node:timers/promises';
import type { HomePaths } from '../../client/home.ts';
import { createClient } from '../../client/client.ts';
import { isEngineRunning } from '../../client/reach.ts';
import { MusterError } from '../../shared/errors.ts';
import { ensurePrivateFolder } from '../system/files.ts';
import { tryLock } from '../system/lock.ts';

const DEADLINE_MS = 20_000;
const RETRY_MS = 5;

export interface HomeLock {
  release(): void;
}

/** Resolves to false when the engine is another app's, which has then shown its window. */
async function askToYield(paths: HomePaths, signal: AbortSignal): Promise<boolean> {
  const client = createClient(paths, { deadlineMs: 0 });
  signal.addEventListener('abort', client.close);
  try {
    return (await client.call('engine.handOver', {})).yielded;
  } catch {
    // It is still starting, or already closing.
    return true;
  } finally {
    client.close();
  }
}

/** Takes the home's lock, or resolves to undefined when another engine keeps it. An app has a headless engine yield. */
export async function takeHome(paths: HomePaths, isApp: boolean): Promise<HomeLock | undefined> {
  for (const folder of [paths.root, paths.sockets, paths.logs, paths.runtime]) ensurePrivateFolder(folder);
  const signal = AbortSignal.timeout(DEADLINE_MS);
  while (!signal.aborted) {
    const lock = tryLock(paths.lock);
    if (lock) return lock;
    if (isApp ? !(await askToYield(paths, signal)) : await isEngineRunning(paths)) return undefined;
    await delay(RETRY_MS);
  }
  throw new MusterError(
    'ENGINE_UNAVAILABLE',
    `Another Muster process holds ${paths.lock} and does not answer. End that process; sessions are not affected.`,
  );
}
