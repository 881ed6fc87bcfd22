import { appendFileSync, mkdirSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { lastOutcome, lastReply } from '../transcript/last-turn.ts';
import { conversations } from './conversations.ts';
import { replayBackwards } from './replay.ts';
import { transcriptAt } from './transcript.ts';

const folder = mkdtempSync(join(tmpdir(), 'muster-gemini-'));
const chats = join(folder, 'tmp', 'app', 'chats');
mkdirSync(chats, { recursive: true });
afterAll(() => rmSync(folder, { recursive: true }));

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const user = (id, text) => ({ id, type: 'user', content: [{ text }] });
const reply = (id, content, more = {}) => ({ id, type: 'gemini', model: 'flash', content, ...more });
const call = (status, result?) => ({ toolCalls: [{ id: 'c', name: 'ls', args: {}, status, result }] });
const brief = (entries) => entries.map(({ kind, text }) => (text ? `${kind} ${text}` : kind));

function write(text, name = 'scratch.jsonl') {
  writeFileSync(join(chats, name), text);
  return transcriptAt(join(chats, name));
}

const TURN = [
  user('0', '<session_context>today</session_context>'),
  { ...user('1', 'look at @a and its content'), displayContent: [{ text: 'look at @a' }] },
  { $set: { lastUpdated: 'now' } },
  reply('2', 'Looking', { thoughts: [{ subject: 'Plan', description: '' }] }),
  reply('2', 'Looking', { thoughts: [{ subject: 'Plan', description: '' }], ...call('scheduled') }),
  reply('2', 'Looking', {
    thoughts: [{ subject: 'Plan', description: '' }],
    ...call('success', [{ functionResponse: { response: { output: 'a' } } }]),
  }),
  { id: '3', type: 'user', content: [{ functionResponse: { response: { output: 'a' } } }] },
  { unknown: 'record' },
  reply('4', 'Done', { tokens: { input: 100, cached: 40, output: 5, thoughts: 2 } }),
];
const ENTRIES = [
  'user look at @a',
  'reasoning Plan',
  'assistant Looking',
  'tool-call',
  'tool-result a',
  'assistant Done',
  'usage',
];

test('reads the same from either end, with a BOM, CRLF and a half-written line', async () => {
  const transcript = write(`\uFEFF${lines(TURN).replaceAll('\n', '\r\n')}{"id":"5","ty`);
  const { entries } = await transcript.read();
  expect(brief(entries)).toEqual(ENTRIES);
  expect(entries.at(-1)).toMatchObject({ input: 60, cacheRead: 40, output: 7 });
  expect((await Array.fromAsync(transcript.newestFirst())).reverse()).toEqual(entries);
});

test('gives each entry once when it is read as it grows', async () => {
  const transcript = write('');
  const seen = [];
  let cursor = 0;
  for (const record of TURN) {
    appendFileSync(transcript.path, lines([record]));
    const batch = await transcript.read(cursor);
    seen.push(...batch.entries);
    cursor = batch.cursor;
  }
  expect(brief(seen)).toEqual(ENTRIES);
});

test('a cancellation outlives the rewind that follows it, and what was rewound is no reply', async () => {
  const cancelled = { id: '7', type: 'info', content: 'Request cancelled.' };
  const transcript = write(
    lines([...TURN, user('5', 'more'), reply('6', 'Half'), cancelled, { $rewindTo: '5' }]),
  );
  expect(await lastOutcome(transcript, 0)).toEqual({ kind: 'interrupted' });
  expect(await lastReply(transcript)).toMatchObject({ text: 'Done' });
});

test('a compression neither loses nor repeats anything', async () => {
  const copy = (id, text) => ({ id, type: 'gemini', content: [{ text }] });
  const compression = [
    user('5', 'a summary'),
    copy('6', 'Got it. Thanks for the additional context!'),
    user('7', 'look at @a and its content'),
    copy('8', 'Done'),
    { $patch: { removeIds: ['1', '2', '3', '4'] } },
  ];
  expect(brief((await write(lines([...TURN, ...compression])).read()).entries)).toEqual(ENTRIES);
});

test('the last reply is found without reading the start', async () => {
  const transcript = write('');
  truncateSync(transcript.path, 2 ** 36);
  appendFileSync(transcript.path, `\n${lines(TURN)}`);
  expect(await lastReply(transcript)).toMatchObject({ text: 'Done' });
});

test('replaying backwards gives what the edits, made in order, leave', async () => {
  const edit = fc.tuple(
    fc.constantFrom('add', 'add', 'repeat', 'patch', 'remove', 'rewind', 'set'),
    fc.nat(),
  );
  const property = fc.asyncProperty(fc.array(edit, { maxLength: 30, size: 'max' }), async (edits) => {
    let standing = [];
    const log = edits.map(([kind, pick], step) => {
      const [index, content] = [pick % standing.length, `text ${step}`];
      const target = standing[index];
      if (kind === 'add' || !target) standing.push(reply(String(step), content));
      else if (kind === 'repeat') {
        // Gemini writes a message again only while it is the newest.
        if (standing.at(-1).id !== String(step - 1)) return {};
        standing.at(-1).content = content;
      } else if (kind === 'patch')
        return { $patch: { updates: [{ ...Object.assign(target, { content }) }] } };
      else if (kind === 'remove') return { $patch: { removeIds: [standing.splice(index, 1)[0].id] } };
      else if (kind === 'rewind') return { $rewindTo: standing.splice(index)[0].id };
      else return { $set: { messages: structuredClone((standing = standing.slice(index))) } };
      return { ...standing.at(-1) };
    });
    const replayed = (await Array.fromAsync(replayBackwards(log.reverse()))).reverse();
    expect(replayed.map(({ content }) => content[0].text)).toEqual(standing.map(({ content }) => content));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('finds a conversation by its whole id, and prefers the file in which something was said', async () => {
  const header = (sessionId) => ({ sessionId, startTime: '2027-01-02T10:00:00Z' });
  writeFileSync(join(chats, '..', '.project_root'), '/home/dev/app');
  write(lines([header('12345678-a'), TURN[0]]), 'session-1-12345678.jsonl');
  const real = write(lines([header('12345678-a'), ...TURN]), 'session-2-12345678.jsonl');
  write(lines([header('12345678-b'), TURN[0]]), 'session-3-12345678.jsonl');
  expect((await conversations.open({ id: '12345678-a', folder })).path).toBe(real.path);
  expect(await (await conversations.open({ id: '12345678-b', folder })).isBlank()).toBe(true);
  expect(await conversations.open({ id: '12345678-c', folder })).toBeUndefined();
  expect(await conversations.list(folder, 0)).toContainEqual(
    expect.objectContaining({ id: '12345678-a', cwd: '/home/dev/app' }),
  );
});

test('the tokens of a reply that was rewound still count', async () => {
  const denied = reply('1', 'I will delete it', { tokens: { input: 9, output: 1, tool: 2 } });
  const { entries } = await write(lines([denied, denied, { $rewindTo: '1' }])).read();
  expect(entries).toMatchObject([{ kind: 'usage', id: '1', input: 11, output: 1 }]);
});
