import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ScreenState } from './screen-state.ts';

const piece = fc.constantFrom(
  'word ',
  '日本',
  '✅',
  'é',
  '\r\n',
  '\x1b[31m',
  '\x1b[0m',
  '\x1b[38;2;1;2;3m',
  '\x1b[2;3H',
  '\x1b[K',
  '\x1b]777;note\x07',
  '\x1b]777;日本\x1b\\',
  '\x1b(B',
);

test('a snapshot at any byte, and the output after it, add up to the same screen', () => {
  const emulate = (...outputs) => {
    const state = new ScreenState({ cols: 200, rows: 5 }, 100, () => {});
    for (const output of outputs) state.write(output);
    return state;
  };
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), fc.nat(), (pieces, at) => {
      const output = Buffer.from(pieces.join(''));
      const cut = at % (output.length + 1);
      const resumed = emulate(emulate(output.subarray(0, cut)).snapshot(true), output.subarray(cut));
      expect(resumed.screen()).toEqual(emulate(output).screen());
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.for([
  ['drawn again', '\x1b[H\x1b[2Jabcdefghijklmno', ['abcdefghij', 'klmno', '', '']],
  ['left as it was', '', ['0123456789', 'abcdefghi', 'end', '']],
])('a full-screen program that is narrowed and %s is painted as it stands', ([, redraw, lines]) => {
  const [state, copy] = [20, 10].map((cols) => new ScreenState({ cols, rows: 4 }, 100, () => {}));
  state.write(Buffer.from('\x1b[?1049h0123456789ABCDEF\r\nabcdefghi日本\r\nend'));
  state.resize({ cols: 10, rows: 4 });
  state.write(Buffer.from(redraw));
  copy.write(state.snapshot(true));
  expect(copy.screen().lines).toEqual(lines);
  expect(state.screen().lines).toEqual(lines);
});
