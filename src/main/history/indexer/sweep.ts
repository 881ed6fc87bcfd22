import { existsSync, realpathSync } from 'node:fs';
import { messageOf } from '../../../shared/errors.ts';
import { AGENTS } from '../../agents/tools.ts';
import type { Stored } from '../../agents/transcript/stored.ts';
import { errorCode } from '../../system/files.ts';
import { sqliteCode } from '../../system/sqlite.ts';
import { isDamage } from '../database.ts';
import type { DataFolder, Progress, Swept } from '../protocol.ts';
import type { Store } from './store.ts';

const PROGRESS_EVERY_MS = 100;

const nameOf = ({ tool, folder }: DataFolder): string => `${tool} ${folder}`;

/** Those that exist, each under the first of its names. */
function distinct(folders: DataFolder[]): DataFolder[] {
  const byRealName = Map.groupBy(
    folders.filter(({ folder }) => existsSync(folder)),
    ({ tool, folder }) => nameOf({ tool, folder: realpathSync.native(folder) }),
  );
  return [...byRealName.values()].flatMap((names) => names[0] ?? []);
}

/** Reads on from where the index stopped, or from the start if the transcript is no longer what was read. */
async function read(store: Store, place: DataFolder, stored: Stored, onBatch: () => void): Promise<void> {
  const seal = await stored.seal();
  const opened = await stored.open();
  const known = store.bookmark(stored.source);
  const goesOn = known && known.id === opened?.id && (await stored.continues(known.seal));
  let bookmark = goesOn ? known : store.begin(place, stored, opened, seal);
  while (opened) {
    const { entries, cursor } = await opened.transcript.read(bookmark.cursor);
    const isAtEnd = cursor === bookmark.cursor;
    const next = { ...bookmark, seal, cursor };
    if (!isAtEnd || seal !== bookmark.seal) store.append(bookmark, next, entries, stored.updatedAt);
    if (isAtEnd) break;
    bookmark = next;
    onBatch();
  }
  store.finish(bookmark, stored.version);
}

/** Brings the index in line with the transcripts, newest first. If none has changed, none is opened and nothing written. */
export async function sweep(
  store: Store,
  folders: DataFolder[],
  report: (progress: Progress) => void,
): Promise<Swept> {
  const problems: string[] = [];
  const unseen = new Map(store.versions().map((row) => [row.source, row]));
  const seen = new Set<string>();
  const unlisted = new Set<string>();
  const changed: { place: DataFolder; stored: Stored }[] = [];
  // A folder stays known after the session that led to it is removed.
  for (const place of distinct([...folders, ...store.folders()])) {
    try {
      const conversations = AGENTS.find(({ name }) => name === place.tool)?.conversations;
      for (const stored of (await conversations?.stored(place.folder)) ?? []) {
        const { source, version } = stored;
        if (!seen.has(source) && unseen.get(source)?.version !== version) changed.push({ place, stored });
        seen.add(source);
        unseen.delete(source);
      }
    } catch (error) {
      problems.push(`${place.folder} cannot be read: ${messageOf(error)}`);
      unlisted.add(nameOf(place));
    }
  }
  const gone = [...unseen.values()].filter((row) => !unlisted.has(nameOf(row)));
  for (const { source } of gone) store.remove(source);
  store.renew();
  store.arrange();

  const allBytes = changed.reduce((sum, { stored }) => sum + stored.bytes, 1);
  const progress = { done: 0, total: changed.length, share: 0 };
  let reportedAt = -Infinity;
  let hasWritten = gone.length > 0;
  function tell(): void {
    if (performance.now() - reportedAt < PROGRESS_EVERY_MS) return;
    reportedAt = performance.now();
    report(progress);
  }
  for (const { place, stored } of changed.sort((a, b) => b.stored.updatedAt - a.stored.updatedAt)) {
    try {
      await read(store, place, stored, tell);
      hasWritten = true;
      store.arrange();
    } catch (error) {
      // The index's own failures, such as a full disk, are no better for the next transcript.
      if (isDamage(error) || sqliteCode(error) !== undefined) throw error;
      if (errorCode(error) === 'ENOENT') store.remove(stored.source);
      else problems.push(`${stored.source} cannot be read: ${messageOf(error)}`);
    }
    progress.done++;
    progress.share += stored.bytes / allBytes;
  }
  return { hasWritten, problems };
}
