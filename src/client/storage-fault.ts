import { accessSync, constants, statfsSync } from 'node:fs';
import { messageOf } from '../shared/errors.ts';

/** With less than this left, a write that failed has failed for lack of room. */
const MIN_FREE_BYTES = 1024 * 1024;
const FULL = 'The disk is full. Free some space.';
const READ_ONLY = 'is read-only. Make it writable.';
const SAYS_FULL = /ENOSPC(?!.*watchers)|EDQUOT|No space left on device|quota exceeded|disk is full/;

/**
 * What keeps a folder from being written, with the next step. It looks for itself, as SQLite and git often
 * leave the cause out. `error` may tell of another disk, or of one that has room again.
 */
export function storageFault(folder: string, error?: unknown): string | undefined {
  try {
    accessSync(folder, constants.W_OK);
    const { bavail, bsize, blocks, ffree, files } = statfsSync(folder);
    // A file system that does not count these reports a total of 0.
    if ((blocks > 0 && bavail * bsize < MIN_FREE_BYTES) || (files > 0 && ffree === 0)) return FULL;
  } catch (cause) {
    if (/^(EACCES|EPERM|EROFS)$/.test((cause as NodeJS.ErrnoException).code ?? ''))
      return `${folder} ${READ_ONLY}`;
  }
  return error !== undefined && SAYS_FULL.test(messageOf(error)) ? FULL : undefined;
}

/** An error's words, followed by the fault of the folder if it has one. */
export function withStorageFault(folder: string, error: unknown): string {
  const [message, fault] = [messageOf(error), storageFault(folder, error)];
  const isTold = [FULL, READ_ONLY].some((words) => message.includes(words));
  return !fault || isTold ? message : `${message.replace(/\.?$/, '.')} ${fault}`;
}
