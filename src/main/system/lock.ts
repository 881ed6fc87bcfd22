import { dirname } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { storageFault } from '../../client/storage-fault.ts';
import { messageOf, MusterError } from '../../shared/errors.ts';
import { SQLITE_BUSY, sqliteCode } from './sqlite.ts';

/** Takes a lock that the kernel releases however the process ends. Undefined if another holds it. */
export function tryLock(path: string): { release(): void } | undefined {
  let database: DatabaseSync | undefined;
  try {
    database = new DatabaseSync(path);
    database.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return { release: () => database?.close() };
  } catch (error) {
    database?.close();
    if (sqliteCode(error) === SQLITE_BUSY) return undefined;
    const advice =
      storageFault(dirname(path), error) ??
      "It holds no data: delete it, and check its folder's permissions.";
    throw new MusterError('STORAGE_FAILED', `Could not lock ${path} (${messageOf(error)}). ${advice}`);
  }
}
