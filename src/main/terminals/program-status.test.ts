import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cutsOf, inPieces } from '../../../test/terminals/pieces.ts';
import { scanProgramStatus } from './program-status.ts';

const sequence = fc.record({
  before: fc.constantFrom('', 'text 日本', '\x1b]2;title\x07', '\x1b]750;x\x07', '\x1b[31m', ']7501;'),
  payload: fc.string({ unit: 'grapheme' }),
  end: fc.constantFrom('\x07', '\x1b\\'),
});

test('each status sequence is reported once, however the output is cut', () => {
  fc.assert(
    fc.property(fc.array(sequence), cutsOf, (sequences, cuts) => {
      const seen = [];
      const output = sequences
        .map(({ before, payload, end }) => `${before}\x1b]7501;${payload}${end}`)
        .join('');
      inPieces(Buffer.from(output), cuts).forEach(scanProgramStatus((payload) => seen.push(payload)));
      expect(seen).toEqual(sequences.map(({ payload }) => payload));
    }),
    { seed: 1 },
  );
});

test('a sequence that never ends is dropped, and the next one is still seen', () => {
  const seen = [];
  const scan = scanProgramStatus((payload) => seen.push(payload));
  for (const text of ['\x1b]7501;', 'x'.repeat(20_000), '\x07\x1b]7501;state=idle\x07'])
    scan(Buffer.from(text));
  expect(seen).toEqual(['state=idle']);
});
