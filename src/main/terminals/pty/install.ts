import { spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { closeSync, existsSync, openSync } from 'node:fs';
import { cp, mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { onlyStreams } from '../../../client/descriptors.ts';
import { outliveLogin } from '../../system/logout.ts';

export interface PtyFolders {
  socketFolder: string;
  runtimeFolder: string;
  installRoot: string;
}

/** A host's socket and its copy of the program share this name. */
const HOST_NAME = /^pty-[0-9a-f]{12}/;

/** The sockets of the hosts of every version, running or not. */
export async function hostSockets({ socketFolder }: PtyFolders): Promise<string[]> {
  const names = existsSync(socketFolder) ? await readdir(socketFolder) : [];
  return names.filter((name) => HOST_NAME.test(name)).map((name) => join(socketFolder, name));
}

/** Changes with the host's code. */
export async function currentHostName({ installRoot }: PtyFolders): Promise<string> {
  const code = await readFile(join(installRoot, 'out', 'pty-host', 'index.cjs'));
  return `pty-${hash('sha256', code).slice(0, 12)}`;
}

export function socketOf(name: string, { socketFolder }: PtyFolders): string {
  return join(socketFolder, `${name}.sock`);
}

/** The host runs from a copy, since an update or a rebuild replaces the original under it. */
async function install(name: string, folders: PtyFolders): Promise<string> {
  const { runtimeFolder, installRoot } = folders;
  const folder = join(runtimeFolder, name);
  for (const other of await readdir(runtimeFolder)) {
    const unused = HOST_NAME.test(other) && other !== name && !existsSync(socketOf(other, folders));
    if (unused) await rm(join(runtimeFolder, other), { recursive: true, force: true });
  }
  if (existsSync(folder)) return folder;
  const partial = `${folder}.partial`;
  await cp(join(installRoot, 'out', 'pty-host'), partial, { recursive: true });
  await rename(partial, folder);
  return folder;
}

/** Resolves once the host listens. */
export async function startHost(name: string, folders: PtyFolders): Promise<void> {
  for (const folder of [folders.runtimeFolder, folders.socketFolder])
    await mkdir(folder, { recursive: true, mode: 0o700 });
  const folder = await install(name, folders);
  const logFile = join(folder, 'errors.log');
  const log = openSync(logFile, 'w', 0o600);
  const child = spawn(process.execPath, [join(folder, 'index.cjs'), socketOf(name, folders)], {
    env: { ELECTRON_RUN_AS_NODE: '1' },
    cwd: '/',
    detached: true,
    stdio: onlyStreams('ignore', 'pipe', log),
  });
  closeSync(log);
  child.unref();
  await new Promise((resolve, reject) => {
    child.stdout?.once('data', resolve);
    child.once('error', reject);
    child.once('exit', () => reject(new Error(`The terminal host could not start. ${logFile} says why.`)));
  });
  child.stdout?.destroy();
  await outliveLogin('terminals', [child.pid!]);
}
