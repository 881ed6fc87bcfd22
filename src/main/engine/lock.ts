import { DatabaseSync } from 'node:sqlite';
import { SQLITE_BUSY, sqliteCode } from '../system/sqlite.ts';

/** Takes the engine's lock, which the kernel releases however the process ends. Undefined if another holds it. */
export function tryLock(path: string): { release(): void } | undefined {
  const database = new DatabaseSync(path);
  try {
    database.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return { release: () => database.close() };
  } catch (error) {
    database.close();
    if (sqliteCode(error) === SQLITE_BUSY) return undefined;
    throw error;
  }
}
