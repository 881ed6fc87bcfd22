import fc from 'fast-check';
import { expect, test } from 'vitest';
import { KeyReader } from './keys.ts';
import { ScreenWriter } from './screen.ts';

test('output is the same wherever it is split, and holds no query or switch of screen', () => {
  const output = 'a\x1b[6n\x1b[31mb\x1b]11;?\x1b\\\x1b[?1049;1000h\x1b[c\x1b[3J\x1b]0;why?\x07\x1b[?2004lc';
  fc.assert(
    fc.property(fc.nat(output.length), fc.nat(output.length), (a, b) => {
      const screen = new ScreenWriter();
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      const pieces = [output.slice(0, from), output.slice(from, to), output.slice(to)];
      expect(pieces.map((piece) => screen.output(piece)).join('')).toBe(
        'a\x1b[31mb\x1b[?1000h\x1b[2J\x1b]0;why?\x07c',
      );
    }),
    { seed: 1 },
  );
});

test('a paste arrives whole wherever it is split, and Ctrl+Q in it does not detach', () => {
  const input = '\x1b[200~one\r\x11two\x1b[201~';
  for (let at = 2; at <= input.length; at++) {
    const reader = new KeyReader();
    expect([...reader.read(input.slice(0, at)), ...reader.read(input.slice(at))]).toEqual([
      { paste: 'one\r\x11two' },
    ]);
  }
});

test('Ctrl+Q detaches in each keyboard protocol, and Esc is not held back', () => {
  for (const key of ['\x11', '\x1b[113;5u', '\x1b[27;5;113~'])
    expect(new KeyReader().read(`ls${key}rest`)).toEqual([{ keys: 'ls' }, { detach: true }]);
  expect(new KeyReader().read('\x1b')).toEqual([{ keys: '\x1b' }]);
});
