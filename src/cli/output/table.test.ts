import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { table } from './table.ts';

test('no cell can add a line or a control sequence', () => {
  const hostile = fc.constantFrom('\x1b]52;c;', '\x9b2J', '\n', '\r', '\x07', '\u202e');
  const cell = fc.string({ unit: fc.oneof(hostile, fc.string({ unit: 'binary', maxLength: 2 })) });
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell), { minLength: 1 }), (rows) => {
      const lines = table(rows).split('\n');
      expect(lines).toHaveLength(rows.length);
      expect(lines.join('')).not.toMatch(/[\p{Cc}\u202e]/u);
    }),
    { seed: 1 },
  );
});

test('columns line up after wide and combining characters', () => {
  const rows = ['日本語', 'cafe\u0301', '🚀'].map((title) => [title, '|']);
  expect(table(rows).split('\n')).toEqual(['日本語  |', 'cafe\u0301    |', '🚀      |']);
});

test('a narrow terminal cuts only the columns that may shrink', () => {
  const { columns } = process.stdout;
  onTestFinished(() => void (process.stdout.columns = columns));
  process.stdout.columns = 30;
  const row = ['a very long title indeed', 'an-id-that-is-whole'];
  expect(table([row], { shrinkable: [0] })).toBe('a very l…  an-id-that-is-whole');
});
