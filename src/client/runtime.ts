import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { MusterError } from '../shared/errors.ts';
import { electronCache, electronIn } from './electron-places.mjs';
import { compareVersions, installRoot } from './install.ts';

/** The first Node whose node:sqlite has FTS5. */
export const MIN_NODE = '22.16';

/** A packaged Muster runs on its own, which comes first. Then the checkout's, and the newest in the cache. */
function findElectron(): string | undefined {
  if (process.versions.electron) return process.execPath;
  const cache = electronCache();
  const names = existsSync(cache) ? readdirSync(cache).filter((name) => name.startsWith('electron-')) : [];
  const cached = names.sort((a, b) => compareVersions(b, a)).map((name) => join(cache, name));
  return electronIn(installRoot, cached);
}

/** Fetches Electron on first use. `need` opens the message that says why that failed. */
export function requireElectron(need: string): string {
  const present = findElectron();
  if (present) return present;
  const script = join(installRoot, 'scripts', 'fetch-electron.mjs');
  // Its words go to stderr, since stdout may be JSON.
  const { status } = spawnSync(process.execPath, [script], { stdio: ['ignore', 2, 2] });
  const fetched = !status && findElectron();
  if (fetched) return fetched;
  throw new MusterError('NOT_INSTALLED', `${need} Electron could not be fetched.`);
}

/** A program that can run the engine. */
export function findRuntime(): string {
  const { node } = process.versions;
  if (compareVersions(node, MIN_NODE) >= 0) return findElectron() ?? process.execPath;
  return requireElectron(
    `The engine needs Electron, or Node ${MIN_NODE} or later, and this is Node ${node}.`,
  );
}
