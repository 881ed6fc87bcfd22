import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { conversations } from './conversations.ts';

const folder = mkdtempSync(join(tmpdir(), 'muster-codex-'));
const day = join(folder, 'sessions', '2027', '01', '02');
mkdirSync(day, { recursive: true });
afterAll(() => rmSync(folder, { recursive: true }));

const pathOf = (id: string) => join(day, `rollout-2027-01-02T10-00-00-${id}.jsonl`);
const line = (type: string, payload: object) => `${JSON.stringify({ type, payload })}\n`;
const meta = (id: string, more = {}) => line('session_meta', { id, cwd: '/', timestamp: '', ...more });
const tokens = (responses: number) => ({
  input_tokens: 100 * responses,
  cached_input_tokens: 30 * responses,
  output_tokens: 5 * responses,
});
const count = (responses: number) =>
  line('event_msg', {
    type: 'token_count',
    info: { total_token_usage: tokens(responses), last_token_usage: tokens(1) },
  });

async function usageOf(id: string, from = 0) {
  const { entries, cursor } = await (await conversations.open({ id, folder }))!.read(from);
  return { usage: entries.filter((entry) => entry.kind === 'usage'), cursor };
}

test('each response counts once, with or without a record of its own, wherever reading stops', async () => {
  const response = fc.record({
    hasRecord: fc.boolean(),
    repeats: fc.nat(2),
    model: fc.constantFrom('a', 'b'),
  });
  const property = fc.asyncProperty(
    fc.array(response, { maxLength: 4 }),
    fc.integer({ min: 1, max: 4 }),
    async (responses, stride) => {
      const lines = responses.flatMap(({ hasRecord, repeats, model }, index) => [
        line('turn_context', { model }),
        ...(hasRecord
          ? [line('token_usage_record', { response_id: `${index}`, model, usage: tokens(1) })]
          : []),
        ...Array.from({ length: repeats + 1 }, () => count(index + 1)),
      ]);
      writeFileSync(pathOf('mixed'), meta('mixed'));
      const found = [];
      for (let cursor = 0; lines.length > 0;) {
        appendFileSync(pathOf('mixed'), lines.splice(0, stride).join(''));
        const batch = await usageOf('mixed', cursor);
        found.push(...batch.usage);
        cursor = batch.cursor;
      }
      expect(found).toMatchObject(
        responses.map(({ model }) => ({ model, input: 70, cacheRead: 30, output: 5 })),
      );
      expect(new Set(found.map(({ id }) => id)).size).toBe(responses.length);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test('totals that a fork has copied keep their ids, and equal totals elsewhere do not share them', async () => {
  writeFileSync(pathOf('first'), meta('first') + count(1));
  writeFileSync(pathOf('fork'), meta('fork', { forked_from_id: 'first' }) + count(1) + count(2));
  writeFileSync(pathOf('again'), meta('again', { forked_from_id: 'fork' }) + count(1) + count(2) + count(3));
  writeFileSync(pathOf('other'), meta('other') + count(1));
  const all = await Promise.all(['first', 'fork', 'again', 'other'].map((id) => usageOf(id)));
  expect(new Set(all.flatMap(({ usage }) => usage.map(({ id }) => id))).size).toBe(4);
});
