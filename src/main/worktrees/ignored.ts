import { join } from 'node:path';
import { filesOf, isCopyOf } from '../system/file-tree.ts';
import { isRebuildable } from './files.ts';

export interface IgnoredFiles {
  /** Entries that the other checkout lacks, or has with other content. */
  unique: string[];
  rebuildable: string[];
  /** The size and time of each file in `unique`. */
  stamps: string[];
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
