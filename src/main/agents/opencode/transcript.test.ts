import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { lastOutcome, lastReply } from '../transcript/last-turn.ts';
import { QUERIES } from './database.ts';
import { conversations } from './transcript.ts';

const root = mkdtempSync(join(tmpdir(), 'muster-'));
const folder = join(root, 'opencode.db');
const database = new DatabaseSync(folder);
database.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;
  CREATE TABLE session (id text PRIMARY KEY, parent_id, directory, time_created, time_updated);
  CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, data);
  CREATE TABLE part (id text PRIMARY KEY, message_id text, data);
  CREATE INDEX by_session ON message (session_id, time_created, id);
  CREATE INDEX by_message ON part (message_id, id)`);

afterAll(() => {
  database.close();
  rmSync(root, { recursive: true });
});

let sessions = 0;
const text = (words, more = {}) => ({ type: 'text', text: words, time: { end: 1 }, ...more });
const call = (status, more = {}) => ({
  type: 'tool',
  tool: 'bash',
  callID: 'c',
  state: { status, input: {}, ...more },
});

async function begin({ parent = null, updatedAt = 1 } = {}) {
  const id = `ses_${++sessions}`;
  database.prepare("INSERT INTO session VALUES (?, ?, '/home/dev', 1, ?)").run(id, parent, updatedAt);
  const transcript = await conversations.open({ id, folder });
  function write(number, role, parts, { at = number, isDone = true, ...more } = {}) {
    const key = `${id}_${String(number).padStart(4, '0')}`;
    const data = {
      role,
      time: { created: at, completed: isDone && role === 'assistant' ? at : undefined },
      ...more,
    };
    database.prepare('REPLACE INTO message VALUES (?, ?, ?, ?)').run(key, id, at, JSON.stringify(data));
    for (const [index, part] of parts.entries())
      database
        .prepare('REPLACE INTO part VALUES (?, ?, ?)')
        .run(`${key}_${index}`, key, typeof part === 'string' ? part : JSON.stringify(part));
  }
  const followed = [];
  let cursor;
  async function follow() {
    for (;;) {
      const batch = await transcript.read(cursor);
      followed.push(...batch.entries);
      if (batch.cursor === cursor) return followed;
      cursor = batch.cursor;
    }
  }
  return { id, transcript, write, follow };
}

test('reads a turn, without injected context, summaries or records that it does not know', async () => {
  const { transcript, write, follow } = await begin();
  const tokens = { input: 5, output: 2, reasoning: 1, cache: { read: 7, write: 0 } };
  write(1, 'user', [text('Hi'), text('File contents', { synthetic: true })]);
  write(2, 'assistant', [text('Hm', { type: 'reasoning' }), call('error', { error: 'No' })], { tokens });
  write(3, 'assistant', [{ type: 'novel' }, '{"type":"te', text('Bye')]);
  write(4, 'assistant', [text('Summary')], { summary: true });
  expect(await follow()).toMatchObject([
    { kind: 'user', text: 'Hi' },
    { kind: 'reasoning' },
    { kind: 'tool-call' },
    { kind: 'tool-result', text: 'No', isError: true },
    { kind: 'usage', input: 5, output: 3, cacheRead: 7 },
    { kind: 'assistant', text: 'Bye' },
  ]);
  expect(await lastReply(transcript)).toMatchObject({ text: 'Bye' });
  write(5, 'assistant', [text('Half')], { error: { name: 'MessageAbortedError' } });
  expect(await lastOutcome(transcript, 0)).toEqual({ kind: 'interrupted' });
  expect((await transcript.read(await transcript.end())).entries).toEqual([]);
});

test('a follower gets each entry once, whenever it reads', async () => {
  const property = fc.asyncProperty(fc.infiniteStream(fc.boolean()), async (coin) => {
    const { transcript, write, follow } = await begin();
    const at = coin.next().value ? 1 : 2;
    const writes = [
      [1, 'user', []],
      [1, 'user', [text('Go')]],
      [2, 'assistant', [text('', { time: {} })], { at, isDone: false }],
      [2, 'assistant', [text('On it'), call('running')], { at, isDone: false }],
      [3, 'user', [text('Queued')]],
      [2, 'assistant', [text('On it'), call('completed', { output: 'ok' })], { at }],
      [4, 'assistant', [text('Done')]],
    ];
    for (const step of writes) {
      write(...step);
      if (coin.next().value) await follow();
    }
    const all = await Array.fromAsync(transcript.newestFirst());
    expect(all).toHaveLength(6);
    expect(await follow()).toMatchObject(all.toReversed());
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test('a long conversation is read whole, in both directions', async () => {
  const { transcript, write, follow } = await begin();
  for (let number = 1; number <= 140; number++)
    write(number, 'assistant', [text('More')], { isDone: number !== 1 });
  expect(await follow()).toHaveLength(140);
  expect(await Array.fromAsync(transcript.newestFirst())).toHaveLength(139);
});

test('a reply counts only once its message is complete', async () => {
  const { transcript, write } = await begin();
  write(1, 'assistant', [text('Hi')], { isDone: false });
  expect(await lastOutcome(transcript, 0)).toBeUndefined();
  write(1, 'assistant', [text('Hi')]);
  expect(await lastOutcome(transcript, 0)).toEqual({ kind: 'reply', text: 'Hi' });
});

test('lists recent conversations, without sub-agents', async () => {
  const { id } = await begin({ updatedAt: 9 });
  await begin({ updatedAt: 9, parent: id });
  expect(await conversations.list(folder, 9)).toEqual([{ id, cwd: '/home/dev', startedAt: 1, updatedAt: 9 }]);
});

test.each(Object.entries(QUERIES))('the query %s neither scans nor sorts', (_name, sql) => {
  const steps = database.prepare(`EXPLAIN QUERY PLAN ${sql}`).all();
  expect(steps).toMatchObject([{ detail: expect.stringMatching(/^SEARCH (session|message|part) /) }]);
});

test('a missing database has no conversations, and a damaged one is named', async () => {
  const other = join(root, 'other.db');
  expect(await conversations.open({ id: 'ses_1', folder: other })).toBeUndefined();
  writeFileSync(other, 'not a database'.repeat(20));
  await expect(conversations.open({ id: 'ses_1', folder: other })).rejects.toThrow('other.db cannot be read');
});
