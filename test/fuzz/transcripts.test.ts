import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { errorMessageOf } from '../../src/main/agents/gemini/messages.ts';
import { conversations as codex } from '../../src/main/agents/codex/conversations.ts';
import { failureOf } from '../../src/main/agents/failures.ts';
import { entriesOf } from '../../src/main/agents/claude/transcript.ts';
import { lastReply } from '../../src/main/agents/transcript/last-turn.ts';
import { messagesOf } from '../../src/main/history/indexer/messages.ts';
import { TOOLS, transcript } from '../history/transcripts.ts';
import { repeated } from './arbitraries.ts';
import { fuzzTranscript, MARK, sampleIn } from './transcript-checks.ts';

const home = mkdtempSync(join(tmpdir(), 'muster-fuzz-'));
afterAll(() => rmSync(home, { recursive: true }));

// test/long/fuzz-real-transcripts.test.ts does the same with what each real agent writes.
describe.each(TOOLS)('a transcript of %s', (tool) => {
  let sample;
  beforeAll(async () => {
    transcript(home, tool).add({ user: `find the ${MARK}` }, { run: 'ls', output: 'a' }, { say: 'Found' });
    sample = await sampleIn(home, tool);
  });
  fuzzTranscript(() => sample, 12);
});

test('what is begun over and over and never ended takes no longer than other text', () => {
  const long = (unit) => repeated(unit, 4_000_000);
  const content = long('<pasted_content');
  expect(entriesOf({ type: 'user', message: { content } })[0].text).toHaveLength(content.length);
  for (const text of [long('"message":"a'), `"message":"a${long('\\')}`, `[API Error: ${long('a')}`])
    expect(errorMessageOf(text)).toHaveLength(text.length);
  for (const unit of ['no ', 'hit your ', '\n ', ' ']) expect(failureOf(`a${long(unit)}a`).kind).toBe('api');
  expect(messagesOf({ kind: 'user', text: long('\u0301\u0316') })).toHaveLength(1);
});

test('a reply in very many blocks is one text', async () => {
  const blocks = Array(1_000_000).fill({ kind: 'assistant', text: 'a' });
  expect((await lastReply({ newestFirst: () => blocks })).text).toHaveLength(3 * blocks.length - 2);
});

test('a long turn of Codex is read once, and not again from its start for each batch', async () => {
  const folder = join(home, 'long-turn');
  const { id, path } = transcript(home, 'codex', { folder });
  const count = (input_tokens) => ({
    type: 'event_msg',
    payload: {
      type: 'token_count',
      info: { total_token_usage: { input_tokens }, last_token_usage: { input_tokens: 1 } },
    },
    pad: repeated('x', 100_000),
  });
  const records = [
    { type: 'turn_context', payload: { model: 'm1' } },
    ...Array.from({ length: 200 }, (_, at) => count(at)),
  ];
  appendFileSync(path, records.map((record) => JSON.stringify(record)).join('\n'));
  const bytesRead = () => Number(/rchar: (\d+)/.exec(readFileSync('/proc/self/io', 'utf8'))[1]);
  const before = bytesRead();
  const { read } = await codex.open({ id, folder });
  const models = [];
  for (let batch = await read(); batch.entries.length > 0; batch = await read(batch.cursor))
    models.push(...batch.entries.map(({ model }) => model));
  expect(models).toEqual(Array(200).fill('m1'));
  expect(bytesRead() - before).toBeLessThan(2 * 200 * 100_000);
});
