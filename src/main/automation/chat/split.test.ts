import fc from 'fast-check';
import { expect, test } from 'vitest';
import { split } from './split.ts';

const pieces = fc.constantFrom('a', 'word', ' ', '\n', '\n\n', '😀', '👩‍👩‍👧', 'é', 'e\u0301', '\u0301', '語');

test('parts are within the limit, hold whole characters, and add up to the text', () => {
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 200 }), fc.integer({ min: 2, max: 60 }), (all, limit) => {
      const parts = split(all.join(''), limit);
      expect(parts.join('')).toBe(all.join(''));
      expect(parts.filter((part) => part.length > limit || !part.isWellFormed())).toEqual([]);
    }),
    { seed: 8 },
  );
});

test('a text is cut after a paragraph, else a line, else a word, and not within an emoji', () => {
  expect(split('one two\n\nthree\nfour five', 16)).toEqual(['one two\n\nthree\n', 'four five']);
  expect(split('one two three\n\nfour\nfive six', 22)).toEqual(['one two three\n\n', 'four\nfive six']);
  expect(split('one two three', 10)).toEqual(['one two ', 'three']);
  expect(split('abcdef👩‍👩‍👧', 10)).toEqual(['abcdef', '👩‍👩‍👧']);
});
