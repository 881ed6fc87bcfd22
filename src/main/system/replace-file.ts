import { randomUUID } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  existsSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

/** Where a link leads, so that it stays a link when its file is replaced. */
export const targetOf = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

/**
 * Writes a file whole or not at all. It keeps its owner, and its mode unless one is given. write-file-atomic and
 * atomically both take a short write for a whole one, and so put a cut-off file in place when the disk is nearly full.
 */
export function replaceFile(
  path: string,
  content: string | Uint8Array,
  options: { mode?: number; fsync?: boolean } = {},
): void {
  const target = targetOf(path);
  const before = statSync(target, { throwIfNoEntry: false });
  const { mode = before?.mode, fsync = true } = options;
  const next = join(dirname(target), `.${randomUUID()}.tmp`);
  try {
    writeFileSync(next, content, { flag: 'wx', mode, flush: fsync });
    if (before) keepOwner(next, before);
    // The umask has had its say in the mode that it was made with.
    if (mode !== undefined) chmodSync(next, mode);
    renameSync(next, target);
  } catch (error) {
    rmSync(next, { force: true });
    // The user knows nothing of the temporary file.
    if (error instanceof Error) error.message = error.message.replace(next, target);
    throw error;
  }
}

function keepOwner(path: string, { uid, gid }: { uid: number; gid: number }): void {
  try {
    chownSync(path, uid, gid);
  } catch {
    // Only root may give a file away.
  }
}
