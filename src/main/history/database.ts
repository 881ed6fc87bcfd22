import { DatabaseSync } from 'node:sqlite';

/** Raise it when the tables or the reading of transcripts change. An index of another version is built anew. */
const VERSION = 2;
const BUSY_TIMEOUT_MS = 10_000;
const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

const WORDS = `fts5(text, content = '', contentless_delete = 1, detail = none, prefix = '1 2',
  tokenize = "ascii tokenchars '_'")`;

const SCHEMA = `
  CREATE TABLE conversations (
    number INTEGER PRIMARY KEY,
    source TEXT NOT NULL UNIQUE,
    tool TEXT NOT NULL,
    folder TEXT NOT NULL,
    id TEXT,                -- null for a file that is no transcript
    parent_id TEXT,         -- set for a sub-agent, of which only the usage is kept
    cwd TEXT,
    title TEXT NOT NULL DEFAULT '',
    started_at INTEGER,
    updated_at INTEGER,
    messages INTEGER NOT NULL DEFAULT 0,
    prompts INTEGER NOT NULL DEFAULT 0,
    version TEXT,           -- of the transcript, once all of it has been read
    seal TEXT NOT NULL,
    cursor INTEGER NOT NULL DEFAULT 0
  );
  CREATE INDEX by_id ON conversations (id);
  CREATE INDEX by_recency ON conversations (updated_at, tool, cwd) WHERE messages > 0;
  CREATE TABLE pages (key INTEGER PRIMARY KEY, first INTEGER NOT NULL, messages BLOB NOT NULL);
  CREATE TABLE joints (key INTEGER PRIMARY KEY, filter BLOB NOT NULL);
  -- Apart, since a common word fills its list of hits from the first, which is much the smaller.
  CREATE VIRTUAL TABLE said_words USING ${WORDS};
  CREATE VIRTUAL TABLE other_words USING ${WORDS};
  -- Each response once. It stays when its transcript goes, as agents delete old ones.
  CREATE TABLE usage (
    tool TEXT NOT NULL,
    id TEXT NOT NULL,
    conversation TEXT NOT NULL, -- the id of the one that it was made in, or of a sub-agent's parent
    is_copy INTEGER NOT NULL,   -- with started_at, tells that conversation from the forks that repeat it
    started_at INTEGER NOT NULL,
    at INTEGER NOT NULL,
    model TEXT NOT NULL,
    input INTEGER NOT NULL,
    output INTEGER NOT NULL,
    cache_read INTEGER NOT NULL,
    cache_write INTEGER NOT NULL,
    cost REAL,
    UNIQUE (tool, id)
  );
  CREATE INDEX by_time ON usage (at);
  PRAGMA user_version = ${VERSION};`;

/** An index that was made without these gets them, and fills them at its next sweep. See `joint-blocks.ts`. */
const BLOCKS = `
  CREATE TABLE IF NOT EXISTS blocks (number INTEGER PRIMARY KEY, live INTEGER NOT NULL, keys BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS slices (place INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
  CREATE TABLE IF NOT EXISTS pages_in_blocks (key INTEGER PRIMARY KEY, block INTEGER NOT NULL);`;

/** The index cannot be used, and must be built anew. */
export class DamagedIndex extends Error {}

export function isDamage(error: unknown): boolean {
  const { errcode = 0 } = error as { errcode?: number };
  return error instanceof DamagedIndex || [SQLITE_CORRUPT, SQLITE_NOTADB].includes(errcode & 0xff);
}

/** Does all of the work or none. It takes the lock first: SQLite does not wait for a reader that turns writer. */
export function writing<Result>(database: DatabaseSync, work: () => Result): Result {
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } finally {
    if (database.isTransaction) database.exec('ROLLBACK');
  }
}

export function openIndex(path: string): DatabaseSync {
  const database = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
  const version = (): unknown => database.prepare('PRAGMA user_version').get()?.user_version;
  // The text of a deleted transcript is overwritten.
  database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 4000; PRAGMA journal_size_limit = 20000000;
    PRAGMA cache_size = -16000`);
  if (version() === 0) writing(database, () => version() === 0 && database.exec(SCHEMA));
  if (version() !== VERSION) throw new DamagedIndex('It was made by another version.');
  database.exec(BLOCKS);
  return database;
}
