import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { conversations } from './conversations.ts';

const folder = mkdtempSync(join(tmpdir(), 'muster-codex-'));
const day = join(folder, 'sessions', '2027', '01', '02');
mkdirSync(day, { recursive: true });
afterAll(() => rmSync(folder, { recursive: true }));

const save = (id: string, text: string) =>
  writeFileSync(join(day, `rollout-2027-01-02T10-00-00-${id}.jsonl`), text);
const line = (type: string, payload: object) => `${JSON.stringify({ type, payload })}\n`;
const prompt = (message: string) => line('event_msg', { type: 'user_message', message });
const meta = (id: string, base?: object) =>
  line('session_meta', { id, cwd: '/', timestamp: '', history_base: base });

async function readAll(id: string) {
  const transcript = (await conversations.open({ id, folder }))!;
  const entries = [];
  for (let cursor = 0; cursor < (await transcript.end());) {
    const batch = await transcript.read(cursor);
    entries.push(...batch.entries);
    cursor = batch.cursor;
  }
  expect((await Array.fromAsync(transcript.newestFirst())).reverse()).toEqual(entries);
  return entries;
}

test('a recorded conversation gives each message once, however the file was saved', async () => {
  const recorded = readFileSync('test/fixtures/codex/rollout.jsonl', 'utf8');
  save('clean', recorded);
  save('resaved', `\uFEFF${recorded.replaceAll('\n', '\r\n')}{"type":"unknown"}\r\n{"type":"event_`);
  const entries = await readAll('clean');
  expect(await readAll('resaved')).toEqual(entries);
  expect(entries.filter(({ kind }) => kind !== 'usage')).toMatchObject([
    { kind: 'user', text: '/status of things' },
    { kind: 'assistant', text: 'You said: /status of things' },
    { kind: 'user', text: 'paint' },
    { kind: 'tool-call', tool: 'request_user_input' },
    { kind: 'tool-result', text: expect.stringContaining('Blue'), isError: false },
    { kind: 'tool-call' },
    { kind: 'tool-result' },
    { kind: 'assistant', text: 'Painted' },
    { kind: 'user', text: 'ramble' },
    { kind: 'interrupted' },
    { kind: 'user', text: 'e400' },
    { kind: 'error', text: 'The mock model refused the request.' },
  ]);
  expect(entries).toContainEqual(expect.objectContaining({ kind: 'usage', input: 100 }));
});

test('forks of forks inherit what was said before each fork, and nothing after', async () => {
  const prompts = fc.array(fc.string({ unit: 'grapheme' }), { maxLength: 3 });
  const generations = fc.array(fc.tuple(prompts, prompts), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(generations, async (chain) => {
    let base: object | undefined;
    for (const [index, [before, after]] of chain.entries()) {
      const inherited = meta(`g${index}`, base) + before.map(prompt).join('');
      save(`g${index}`, inherited + after.map(prompt).join(''));
      base = { thread_id: `g${index}`, end_byte_offset: Buffer.byteLength(inherited) };
    }
    save('last', meta('last', base) + prompt('own'));
    const expected = [...chain.flatMap(([before]) => before), 'own'];
    expect(await readAll('last')).toMatchObject(expected.map((text) => ({ text })));
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test.for(['gone', 'orphan'])('a fork whose parent is %s still gives its own messages', async (parent) => {
  save('orphan', meta('orphan', { thread_id: parent, end_byte_offset: 900 }) + prompt('own'));
  expect(await readAll('orphan')).toMatchObject([{ text: 'own' }]);
});

test('an id is never a pattern', async () => {
  save('any', meta('any'));
  expect(await conversations.open({ id: '*', folder })).toBeUndefined();
});
