import { spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { unpackedRoot } from '../../client/install.ts';
import { readTextFile } from '../system/files.ts';

function replaceWithCopy(folder: string, source: string): void {
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = mkdtempSync(`${folder}-`);
  // Electron would otherwise take its archive for a folder.
  process.noAsar = true;
  try {
    cpSync(source, join(scratch, 'new'), { recursive: true, verbatimSymlinks: true });
    if (existsSync(folder)) renameSync(folder, join(scratch, 'old'));
    renameSync(join(scratch, 'new'), folder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
    process.noAsar = false;
  }
}

/**
 * An AppImage's mount goes when the app quits, and the command, the headless engine and the terminal hosts must go on.
 * So the app runs from a copy, which each other build replaces. Returns whether it has started that copy.
 */
export function leaveAppImage(): boolean {
  const { APPIMAGE, APPDIR: mount, XDG_DATA_HOME } = process.env;
  // Both are also inherited from a terminal that is an AppImage itself.
  if (!APPIMAGE || !mount || !process.execPath.startsWith(`${mount}/`)) return false;
  const copy = join(XDG_DATA_HOME || join(homedir(), '.local', 'share'), 'muster', 'app');
  const inCopy = (path: string): string => join(copy, relative(mount, path));

  // The stamp is beside the archive, as Electron would go on reading an archive that it has opened once.
  const stamp = join(unpackedRoot, 'out', 'built');
  if (readTextFile(inCopy(stamp)) !== readTextFile(stamp)) replaceWithCopy(copy, mount);

  const variables = Object.entries(process.env).map(([name, value]) => [
    name,
    value?.replaceAll(mount, () => copy),
  ]);
  spawn(inCopy(process.execPath), process.argv.slice(1), {
    cwd: '/',
    env: { ...Object.fromEntries(variables), APPIMAGE: undefined },
    detached: true,
    stdio: 'inherit',
  }).unref();
  return true;
}
