import { chmodSync, lstatSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { MusterError } from '../../shared/errors.ts';
import { replaceFile } from './replace-file.ts';

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** A file's text without its byte order mark, or undefined when there is no such file. */
export function readTextFile(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Puts an owner-only file in place atomically, as running programs may be reading it. */
export function installFile(path: string, content: string, mode = 0o600): string {
  if (readTextFile(path) === content) return path;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  replaceFile(path, content, { mode, fsync: false });
  return path;
}

export function ensurePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  // In a shared place such as /tmp, someone else could have made the folder, or a link, first.
  if ([lstatSync(path), statSync(path)].some(({ uid }) => uid !== process.getuid?.())) {
    throw new MusterError(
      'STORAGE_FAILED',
      `${path} belongs to another user. Remove it, or set MUSTER_HOME.`,
    );
  }
  if (statSync(path).mode & 0o077) chmodSync(path, 0o700);
}

export function expandHome(path: string): string {
  return path === '~' || path.startsWith('~/') ? join(homedir(), path.slice(1)) : path;
}

/** JSON from another program, which may be cut short. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function newerFormat(path: string, found: number, known: number): MusterError {
  const message = `${path} was written by a newer Muster (format ${found}; this one reads ${known}). Update Muster.`;
  return new MusterError('STORAGE_FAILED', message);
}
