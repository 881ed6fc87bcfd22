// Plain JavaScript, as the scripts that fetch Electron run before anything is built.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PROGRAM = process.platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : 'electron';

export const electronCache = () => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'muster');

export const electronIn = (root, cachedFolders) =>
  [join(root, 'node_modules', 'electron', 'dist'), ...cachedFolders]
    .map((folder) => join(folder, PROGRAM))
    .find(existsSync);
