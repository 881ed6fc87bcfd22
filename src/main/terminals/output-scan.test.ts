import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '../../../test/fuzz/arbitraries.ts';
import { cutsOf, inPieces } from '../../../test/terminals/pieces.ts';
import { scanOutput } from './output-scan.ts';

const sequence = fc.record({
  before: fc.constantFrom('', 'text 日本', '\x1b]1;icon\x07', '\x1b]750;x\x07', '\x1b[31m', ']7501;'),
  code: fc.constantFrom(0, 2, 7501),
  payload: fc.string({ unit: 'grapheme' }),
  end: fc.constantFrom('\x07', '\x1b\\'),
});

test('each status sequence and title is reported once, however the output is cut', () => {
  fc.assert(
    fc.property(fc.array(sequence), cutsOf, (sequences, cuts) => {
      const seen = [];
      const output = sequences
        .map(({ before, code, payload, end }) => `${before}\x1b]${code};${payload}${end}`)
        .join('');
      inPieces(Buffer.from(output), cuts).forEach(scanOutput((...report) => seen.push(report)));
      expect(seen).toEqual(
        sequences.map(({ code, payload }) => [code === 7501 ? 'status' : 'title', payload]),
      );
    }),
    runs(100),
  );
});

test('a sequence that never ends is dropped, and the next one is still seen', () => {
  const seen = [];
  const scan = scanOutput((_kind, payload) => seen.push(payload));
  for (const text of ['\x1b]7501;', 'x'.repeat(20_000), '\x07\x1b]7501;state=idle\x07'])
    scan(Buffer.from(text));
  expect(seen).toEqual(['state=idle']);
});
