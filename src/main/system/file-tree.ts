import { createHash } from 'node:crypto';
import { createReadStream, type Stats } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { errorCode } from './files.ts';

function unlessGone(error: unknown): undefined {
  if (errorCode(error) !== 'ENOENT') throw error;
}

/** The files and links at or below `path`, which is given, and yielded, from `top`. */
export async function* filesOf(top: string, path: string): AsyncGenerator<[string, Stats]> {
  // A running agent or server deletes files as this walks.
  const stats = await lstat(join(top, path)).catch(unlessGone);
  if (!stats) return;
  if (stats.isFile() || stats.isSymbolicLink()) yield [path, stats];
  if (!stats.isDirectory()) return;
  for (const name of (await readdir(join(top, path)).catch(unlessGone)) ?? [])
    yield* filesOf(top, join(path, name));
}

async function contentOf(file: string, stats: Stats): Promise<string> {
  if (stats.isSymbolicLink()) return `link ${await readlink(file)}`;
  const digest = createHash('sha256');
  await pipeline(createReadStream(file), digest);
  return digest.digest('hex');
}

export async function isCopyOf(file: string, stats: Stats, original: string): Promise<boolean> {
  const other = await lstat(original).catch(() => undefined);
  if (other?.size !== stats.size || other.isFile() !== stats.isFile() || other.isDirectory()) return false;
  return (await contentOf(file, stats)) === (await contentOf(original, other));
}
