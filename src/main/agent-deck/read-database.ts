import { constants, copyFile, mkdtemp, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { errorCode } from '../system/files.ts';

/** The log holds the latest changes. The `-shm` index is made again from it. */
const SUFFIXES = ['', '-wal', '-journal'];
const ATTEMPTS = 10;

async function stampOf(path: string): Promise<string> {
  const stats = await Promise.all(
    SUFFIXES.map((suffix) => stat(path + suffix, { bigint: true }).catch(() => undefined)),
  );
  return stats.map((one) => `${one?.size} ${one?.mtimeNs}`).join();
}

/** Copies until nothing was written meanwhile, so that the files belong together. */
async function copyAtRest(path: string, copy: string): Promise<void> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const before = await stampOf(path);
    for (const suffix of SUFFIXES) {
      await rm(copy + suffix, { force: true });
      await copyFile(path + suffix, copy + suffix, constants.COPYFILE_FICLONE).catch((error: unknown) => {
        if (!suffix || errorCode(error) !== 'ENOENT') throw error;
      });
    }
    if ((await stampOf(path)) === before) return;
  }
  throw new Error('agent-deck keeps writing to it; close its window and try again');
}

/** The rows of tables, read from a copy: even a read-only SQLite connection creates and changes `-shm` and `-wal`. */
export async function readTables(path: string, tables: string[], scratch: string): Promise<unknown[][]> {
  const folder = await mkdtemp(join(scratch, 'agent-deck-'));
  try {
    await copyAtRest(path, join(folder, 'state.db'));
    const database = new DatabaseSync(join(folder, 'state.db'));
    try {
      const exists = database.prepare("SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?");
      return tables.map((name) =>
        exists.get(name) ? database.prepare(`SELECT * FROM "${name}"`).all() : [],
      );
    } finally {
      database.close();
    }
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
