import { appendFileSync, mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { runs } from '../../../../test/fuzz/arbitraries.ts';
import { endOfRecords, readRecords, recordsFromEnd } from './json-lines.ts';

const folder = mkdtempSync(join(tmpdir(), 'muster-lines-'));
const path = join(folder, 'transcript.jsonl');
afterAll(() => rmSync(folder, { recursive: true }));

async function readOn(offset: number) {
  const records = [];
  for (;;) {
    const batch = await readRecords(path, offset);
    if (batch.offset === offset) return { records, offset };
    records.push(...batch.records);
    offset = batch.offset;
  }
}

const record = fc.record({
  text: fc.string({ unit: 'grapheme' }),
  pad: fc.constantFrom(0, 0, 0, 70_000, 1_200_000).map((length) => 'x'.repeat(length)),
});

test('a file that grows in arbitrary pieces gives each record once, forwards and backwards', async () => {
  const saved = fc.record({
    bom: fc.constantFrom('', '\uFEFF'),
    newline: fc.constantFrom('\n', '\r\n', '\n\n', '\nnot json\n'),
  });
  const cuts = fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { maxLength: 4 });
  const property = fc.asyncProperty(
    fc.array(record, { maxLength: 6 }),
    saved,
    cuts,
    async (records, { bom, newline }, shares) => {
      const bytes = Buffer.from(bom + records.map((item) => JSON.stringify(item)).join(newline));
      const ends = [
        ...shares.map((share) => Math.floor(share * bytes.length)).sort((a, b) => a - b),
        bytes.length,
      ];
      writeFileSync(path, '');
      const seen = [];
      let [offset, written] = [0, 0];
      for (const end of ends) {
        appendFileSync(path, bytes.subarray(written, end));
        written = end;
        const more = await readOn(offset);
        seen.push(...more.records);
        offset = more.offset;
        expect((await Array.fromAsync(recordsFromEnd(path))).reverse()).toEqual(seen);
        expect((await readOn(await endOfRecords(path))).records).toEqual([]);
      }
      expect(seen).toEqual(records);
    },
  );
  await fc.assert(property, runs(15));
});

test('the last record of a huge file is read without the rest', async () => {
  // Sparse, and far more than could be read within the test's time limit.
  writeFileSync(path, '');
  truncateSync(path, 2 ** 40);
  appendFileSync(path, '\n{"last":true}\n{"half');
  expect((await recordsFromEnd(path).next()).value).toEqual({ last: true });
});
