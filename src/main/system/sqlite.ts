import { renameSync, rmSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import { newerFormat } from './files.ts';

const DATABASE_FORMAT = 1;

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
    const format = Number(database.prepare('PRAGMA user_version').get()?.user_version);
    if (format > DATABASE_FORMAT) throw newerFormat(path, format, DATABASE_FORMAT);
    if (format < DATABASE_FORMAT) database.exec(`PRAGMA user_version = ${DATABASE_FORMAT}`);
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

/** Does all of the work or none. It may be part of a larger transaction. */
export function transaction<Result>(database: DatabaseSync, work: () => Result): Result {
  database.exec('SAVEPOINT work');
  try {
    const result = work();
    database.exec('RELEASE work');
    return result;
  } catch (error) {
    try {
      database.exec('ROLLBACK TO work; RELEASE work');
    } catch {
      // A full disk has ended the transaction by itself.
    }
    throw error;
  }
}
