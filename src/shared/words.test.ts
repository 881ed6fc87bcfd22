import fc from 'fast-check';
import { expect, test } from 'vitest';
import { joinWords, splitWords } from './words.ts';

test('quotes group words, and nothing is expanded', () => {
  expect(splitWords(` --a=1  "b c" 'd "e'f g\\ h "" $HOME * "x\\"y\\n" `)).toEqual([
    '--a=1',
    'b c',
    'd "ef',
    'g h',
    '',
    '$HOME',
    '*',
    'x"y\\n',
  ]);
  expect(() => splitWords(`--say it's`)).toThrow('not closed');
});

test('any list survives being shown as a line', () => {
  const words = fc.array(fc.string({ unit: fc.constantFrom(...'a \'"\\$\n=é') }));
  fc.assert(
    fc.property(words, (list) => void expect(splitWords(joinWords(list))).toEqual(list)),
    { seed: 1 },
  );
});
