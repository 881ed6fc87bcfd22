import { accessSync, constants, existsSync, renameSync, rmSync } from 'node:fs';
import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { newerFormat } from './files.ts';

const DATABASE_FORMAT = 1;

export const SQLITE_BUSY = 5;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;
/** READONLY, IOERR, FULL and CANTOPEN. */
const WRITE_FAILURES = new Set([8, 10, 13, 14]);

export function sqliteCode(error: unknown): number | undefined {
  return (error as { errcode?: number } | undefined)?.errcode;
}

/** Whether SQLite could not write, as on a disk that is full or read-only. */
export function isWriteFailure(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  // The low byte is the primary code.
  return WRITE_FAILURES.has((sqliteCode(error) ?? 0) & 0xff) || isWriteFailure(error.cause);
}

function open(path: string): DatabaseSync {
  // SQLite would open it for reading without a word, and keep to that after it is writable again.
  for (const file of [path, `${path}-wal`, `${path}-shm`])
    if (existsSync(file)) accessSync(file, constants.W_OK);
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

/** Prepares each statement at its first use. */
export function statementsOf(database: DatabaseSync): (sql: string) => StatementSync {
  const prepared = new Map<string, StatementSync>();
  return (sql) => {
    const statement = prepared.get(sql) ?? database.prepare(sql);
    prepared.set(sql, statement);
    return statement;
  };
}

/** For each database that is in a transaction. */
const undos = new WeakMap<DatabaseSync, (() => void)[]>();

/** Takes back a change in memory if the transaction that is under way fails. On a full disk it is the commit that does. */
export function onRollback(database: DatabaseSync, undo: () => void): void {
  undos.get(database)?.push(undo);
}

/** Does all of the work or none. It may be part of a larger transaction. */
export function transaction<Result>(database: DatabaseSync, work: () => Result): Result {
  database.exec('SAVEPOINT work');
  const [outer, own] = [undos.get(database), [] as (() => void)[]];
  undos.set(database, own);
  try {
    const result = work();
    database.exec('RELEASE work');
    for (const undo of own) outer?.push(undo);
    return result;
  } catch (error) {
    try {
      database.exec('ROLLBACK TO work; RELEASE work');
    } catch {
      // A full disk has ended the transaction by itself.
    }
    for (const undo of own.toReversed()) undo();
    throw error;
  } finally {
    if (outer) undos.set(database, outer);
    else undos.delete(database);
  }
}
