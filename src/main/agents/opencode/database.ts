import { existsSync } from 'node:fs';
import { DatabaseSync, type SQLInputValue } from 'node:sqlite';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { z } from 'zod';
import { messageOf, MusterError } from '../../../shared/errors.ts';
import { parseJson } from '../../system/files.ts';

/** Readers of a WAL database wait only while it is being recovered or closed. */
const BUSY_TIMEOUT_MS = 200;

/**
 * What the engine asks of OpenCode's database, which also holds credentials. Each query follows an index and
 * returns little, since it runs on the main thread.
 */
export const QUERIES = {
  session: 'SELECT id FROM session WHERE id = ?',
  sessionsAfter: `SELECT rowid AS position, id, parent_id AS parent, directory AS cwd, time_created AS startedAt,
    time_updated AS updatedAt FROM session WHERE rowid > ? ORDER BY rowid LIMIT 200`,
  messagesFrom: `SELECT id, time_created AS at FROM message WHERE session_id = ? AND time_created >= ?
    ORDER BY time_created, id LIMIT 64`,
  messagesBefore: `SELECT id, time_created AS at FROM message WHERE session_id = ? AND (time_created, id) < (?, ?)
    ORDER BY time_created DESC, id DESC LIMIT 64`,
  // A prompt's row carries the diffs of its whole turn, and a tool's row its images.
  message:
    "SELECT json_remove(data, '$.summary.diffs') AS data FROM message WHERE id = ? AND json_valid(data)",
  parts: `SELECT json_remove(data, '$.url', '$.state.attachments', '$.state.metadata') AS data FROM part
    WHERE message_id = ? AND json_valid(data) ORDER BY id`,
};

/** These read more, and so only the indexer's process asks them. */
const INDEXER_QUERIES = {
  // A reply grows without a change to its session's row.
  sessionStates: `SELECT id, parent_id AS parent, directory AS cwd, time_created AS startedAt, time_updated AS updatedAt,
    (SELECT count(*) FROM message WHERE session_id = session.id) AS messages,
    (SELECT id || ' ' || length(data) || ' ' || (SELECT count(*) FROM part WHERE message_id = message.id) FROM message
      WHERE session_id = session.id ORDER BY time_created DESC, id DESC LIMIT 1) AS newest FROM session ORDER BY rowid`,
  extent: `SELECT count(*) AS count, max(id) AS lastId, max(time_created) AS lastAt FROM message
    WHERE session_id = ? AND time_created <= ?`,
};
const SQL = { ...QUERIES, ...INDEXER_QUERIES };

export const jsonRow = <Data>(schema: z.ZodType<Data>): z.ZodType<Data> =>
  z
    .object({ data: z.string() })
    .transform(({ data }) => parseJson(data))
    .pipe(schema);

/** The rows that fit the schema. Other work gets a turn first, and the file is never held open. */
export async function select<Row>(
  path: string,
  query: keyof typeof SQL,
  row: z.ZodType<Row>,
  ...values: SQLInputValue[]
): Promise<Row[]> {
  await nextTurn();
  if (!existsSync(path)) return [];
  let database: DatabaseSync | undefined;
  try {
    database = new DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
    const rows = database.prepare(SQL[query]).all(...values);
    return rows.flatMap((found) => row.safeParse(found).data ?? []);
  } catch (error) {
    // OpenCode makes the file before its tables.
    if (messageOf(error).startsWith('no such table')) return [];
    throw new MusterError(
      'STORAGE_FAILED',
      `OpenCode's database ${path} cannot be read: ${messageOf(error)}. Check that "opencode session list" works.`,
    );
  } finally {
    database?.close();
  }
}
