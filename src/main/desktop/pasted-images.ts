import { randomBytes } from 'node:crypto';
import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { HomePaths } from '../../client/home.ts';
import { ensurePrivateFolder } from '../system/files.ts';

const KEEP_MS = 7 * 24 * 60 * 60_000;
const MAX_FOLDER_BYTES = 500_000_000;
const OWN_NAME = /^image-[\da-f]{8}\.\w+$/;

const folderOf = ({ root }: HomePaths): string => join(root, 'pasted');

/** Deletes the images that are over a week old, and the oldest of those that do not fit. */
export async function prunePastedImages(paths: HomePaths): Promise<void> {
  const folder = folderOf(paths);
  const names = (await readdir(folder).catch(() => [])).filter((name) => OWN_NAME.test(name));
  const images = await Promise.all(
    names.map((name) =>
      stat(join(folder, name)).then(
        ({ size, mtimeMs }) => [{ name, size, mtimeMs }],
        () => [],
      ),
    ),
  );
  let bytes = 0;
  for (const { name, size, mtimeMs } of images.flat().sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    bytes += size;
    // One that cannot be deleted must not fail a paste, or the app's start.
    if (bytes > MAX_FOLDER_BYTES || Date.now() - mtimeMs > KEEP_MS)
      await rm(join(folder, name)).catch(() => {});
  }
}

/** Agents take an image only as a file. Returns its path. */
export async function savePastedImage(paths: HomePaths, bytes: Uint8Array, type: string): Promise<string> {
  ensurePrivateFolder(folderOf(paths));
  const file = join(folderOf(paths), `image-${randomBytes(4).toString('hex')}.${type.replace('image/', '')}`);
  await writeFile(file, bytes, { mode: 0o600, flag: 'wx' });
  await prunePastedImages(paths);
  return file;
}
