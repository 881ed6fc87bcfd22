import { createHash } from 'node:crypto';
import { createReadStream, type Stats } from 'node:fs';
import { lstat, readdir, readlink } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { errorCode } from '../system/files.ts';
import { isRebuildable } from './files.ts';

export interface IgnoredFiles {
  /** Entries that the other checkout lacks, or has with other content. */
  unique: string[];
  rebuildable: string[];
  /** The size and time of each file in `unique`. */
  stamps: string[];
}

function unlessGone(error: unknown): undefined {
  if (errorCode(error) !== 'ENOENT') throw error;
}

async function* filesOf(top: string, path: string): AsyncGenerator<[string, Stats]> {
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

async function isCopyOf(file: string, stats: Stats, original: string): Promise<boolean> {
  const other = await lstat(original).catch(() => undefined);
  if (other?.size !== stats.size || other.isFile() !== stats.isFile() || other.isDirectory()) return false;
  return (await contentOf(file, stats)) === (await contentOf(original, other));
}

/** Sorts a checkout's ignored entries by whether they could be had again, from `elsewhere` or from a build. */
export async function sortIgnored(top: string, entries: string[], elsewhere: string): Promise<IgnoredFiles> {
  const sorted: IgnoredFiles = { unique: [], rebuildable: [], stamps: [] };
  for (const entry of entries) {
    if (entry.endsWith('/') && isRebuildable(join(top, entry))) {
      sorted.rebuildable.push(entry);
      continue;
    }
    let isUnique = false;
    const stamps: string[] = [];
    for await (const [path, stats] of filesOf(top, entry)) {
      isUnique ||= !(await isCopyOf(join(top, path), stats, join(elsewhere, path)));
      stamps.push(`${path} ${stats.size} ${stats.mtimeMs}`);
    }
    if (!isUnique) continue;
    sorted.unique.push(entry);
    sorted.stamps.push(stamps.join('\0'));
  }
  return sorted;
}
