import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeMarkup, escapeMenuLabel, oneLine } from './text.ts';

test('any text becomes one well-formed line within the limit', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: 'binary', maxLength: 60 }),
      fc.integer({ min: 1, max: 30 }),
      (text, limit) => {
        const line = oneLine(text, limit);
        expect([...line].length).toBeLessThanOrEqual(limit);
        expect(line).not.toMatch(/\p{Cc}/u);
        expect(line.isWellFormed()).toBe(true);
      },
    ),
    { seed: 1 },
  );
});

test('only text past the limit is cut', () => {
  expect(oneLine(' two\r\n\tlines ', 9)).toBe('two lines');
  expect(oneLine('🙂🙂🙂', 3)).toBe('🙂🙂🙂');
  expect(oneLine('🙂🙂🙂🙂', 3)).toBe('🙂🙂…');
});

test('markup and mnemonics are escaped', () => {
  expect(escapeMarkup('<a href="x">&amp;</a>')).toBe('&lt;a href="x"&gt;&amp;amp;&lt;/a&gt;');
  expect(escapeMenuLabel('make && R&D')).toBe('make &&&& R&&D');
});
