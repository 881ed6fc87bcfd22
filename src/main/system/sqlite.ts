import { renameSync, rmSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';

export const SQLITE_BUSY = 5;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

export function sqliteCode(error: unknown): number | undefined {
  return (error as { errcode?: number } | undefined)?.errcode;
}

function open(path: string): DatabaseSync {
  const database = new DatabaseSync(path);
  try {
    // In WAL mode, NORMAL loses nothing when a process dies, and spares each commit an fsync.
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; SELECT 1 FROM sqlite_schema');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** Opens a database. A damaged one is set aside and replaced, and `onDamaged` gets its new path. */
export function openDatabase(path: string, onDamaged: (keptAs: string) => void): DatabaseSync {
  try {
    return open(path);
  } catch (error) {
    if (sqliteCode(error) !== SQLITE_CORRUPT && sqliteCode(error) !== SQLITE_NOTADB) throw error;
    const keptAs = `${path}.damaged-${Date.now()}`;
    renameSync(path, keptAs);
    for (const suffix of ['-wal', '-shm']) rmSync(path + suffix, { force: true });
    onDamaged(keptAs);
    return open(path);
  }
}

export function transaction<Result>(database: DatabaseSync, work: () => Result): Result {
  database.exec('BEGIN');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } catch (error) {
    // A full disk ends the transaction by itself.
    if (database.isTransaction !== false) database.exec('ROLLBACK');
    throw error;
  }
}
