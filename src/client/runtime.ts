import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { MusterError } from '../shared/errors.ts';
import { installRoot } from './install.ts';

/** The first Node whose node:sqlite has FTS5. */
const MIN_NODE = '22.16';

export function compareVersions(a: string, b: string): number {
  return a.localeCompare(b, 'en', { numeric: true });
}

function checkoutElectron(): string[] {
  const folder = join(installRoot, 'node_modules', 'electron');
  const pointer = join(folder, 'path.txt');
  return existsSync(pointer) ? [join(folder, 'dist', readFileSync(pointer, 'utf8'))] : [];
}

/** Newest first. */
function cachedElectrons(): string[] {
  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'muster');
  const names = existsSync(cache) ? readdirSync(cache).filter((name) => name.startsWith('electron-')) : [];
  return names.sort((a, b) => compareVersions(b, a)).map((name) => join(cache, name, 'electron'));
}

/** A program that can run the engine. A packaged Muster runs on its own Electron, which comes first. */
export function findRuntime(): string {
  if (process.versions.electron) return process.execPath;
  const electron = [...checkoutElectron(), ...cachedElectrons()].find((path) => existsSync(path));
  if (electron) return electron;
  if (compareVersions(process.versions.node, MIN_NODE) >= 0) return process.execPath;
  throw new MusterError(
    'NOT_INSTALLED',
    `The engine needs Electron, or Node ${MIN_NODE} or later, and this is Node ${process.versions.node}. Run "npm run build" in ${installRoot} to fetch Electron, or upgrade Node.`,
  );
}
