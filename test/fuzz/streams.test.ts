import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseProgramStatus } from '../../src/main/agents/program-status.ts';
import { DONE_MARKER, findCompletion, withoutDoneLines } from '../../src/main/agents/sentinel.ts';
import { scanOutput } from '../../src/main/terminals/output-scan.ts';
import { parseFrames, sendFrame } from '../../src/main/terminals/pty/protocol.ts';
import { parseControl } from '../../src/main/terminals/tmux/control-parser.ts';
import { lineReader } from '../../src/shared/lines.ts';
import { cutsOf, inPieces } from '../terminals/pieces.ts';
import { byteDamage, FUZZ_TIMEOUT, repeated, runs } from './arbitraries.ts';
import { recordControlMode } from './tmux-sample.ts';

const framed = (...frames) => {
  const written = [];
  for (const [message, body] of frames)
    sendFrame({ writable: true, write: (bytes) => written.push(bytes) }, message, body);
  return Buffer.concat(written);
};

/** Each takes the pieces of a stream, and returns all that its parser reported. */
const READERS = {
  control(pieces) {
    const seen = [];
    const note = (...event) => seen.push(event);
    pieces.forEach(parseControl({ reply: note, output: note, notice: note }));
    return seen;
  },
  frames(pieces) {
    const seen = [];
    const note = (...event) => seen.push(event);
    pieces.forEach(parseFrames(note, () => note('fault'), 2 ** 25));
    return seen;
  },
  sequences(pieces) {
    const seen = [];
    pieces.forEach(scanOutput((kind, payload) => seen.push([kind, payload, parseProgramStatus(payload)])));
    return seen;
  },
  lines(pieces) {
    const seen = [];
    const read = lineReader((line) => seen.push(line));
    for (const piece of pieces) read(piece.toString('latin1'));
    return seen;
  },
};

const SAMPLES = {
  control: await recordControlMode(),
  frames: framed(
    [{ serial: 1, name: 'list', input: {} }],
    [{ name: 'write', input: { id: 'a' } }, Buffer.from('日本語\r')],
    [{ type: 'output' }, Buffer.alloc(300, 0x1b)],
    [{ type: 'reply', serial: 1, value: [] }],
  ),
  sequences: Buffer.from(
    'a\x1b]0;größe\x07\x1b]7501;state=blocked:kind=permission:msg=UnVu\x1b\\\x1b[31m\x1b]2;b\x07'.repeat(3),
  ),
  lines: Buffer.from('{"id":"1","result":[]}\n\n{"push":{"type":"日本"}}\r\nhalf'),
};

describe.each(Object.keys(READERS))('the reader of %s', (name) => {
  const read = READERS[name];

  test('gives the same for a damaged stream, however it is cut', FUZZ_TIMEOUT, () => {
    expect(read([SAMPLES[name]]).length).toBeGreaterThan(2);
    const damaged = fc.oneof(
      { arbitrary: byteDamage.map((damage) => damage(SAMPLES[name])), weight: 4 },
      fc.uint8Array({ size: 'medium' }).map((bytes) => Buffer.from(bytes)),
    );
    const property = fc.property(damaged, cutsOf, (bytes, cuts) => {
      expect(JSON.stringify(read(inPieces(bytes, cuts)))).toBe(JSON.stringify(read([bytes])));
    });
    fc.assert(property, runs(200));
  });
});

// At these sizes, a reader that went over what it holds at each piece would not end in time.
const LONG = 16_000_000;
test.for([
  ['control', 'one line', () => `%output %1 ${repeated('x', LONG)}\n`, 1],
  ['control', 'one reply', () => `%begin 1 1 1\n${repeated('%end 1 2 1\n', 2_000_000)}%end 1 1 1\n`, 1],
  ['frames', 'one frame', () => framed([{}, Buffer.alloc(LONG)]), 1],
  ['frames', 'many frames', () => Buffer.concat(Array(100_000).fill(framed([{}]))), 100_000],
  ['sequences', 'a sequence with no end', () => `\x1b]7501;${repeated('x', LONG)}\x07\x1b]0;a\x07`, 1],
  ['sequences', 'only openers', () => `${repeated('\x1b]0;', 400_000)}\x07`, 100_000],
  ['lines', 'one line', () => `${repeated('x', LONG)}\n`, 1],
])('the reader of %s keeps up with %s, in small pieces or whole', ([name, , make, count]) => {
  const bytes = Buffer.from(make());
  expect([READERS[name](inPieces(bytes, [128])).length, READERS[name]([bytes]).length]).toEqual([
    count,
    count,
  ]);
});

test('a frame that is too long, or no JSON object, ends the stream', () => {
  const good = framed([{ name: 'list' }]);
  for (const bad of [Buffer.from('GET / HTTP/1.1'), framed([null]), framed([{}]).fill('x', 8)])
    expect(READERS.frames([good, bad, good])).toEqual([[{ name: 'list' }, Buffer.alloc(0)], ['fault']]);
});

test('a frame whose handler throws is not handled again', () => {
  const seen = [];
  const parse = parseFrames(({ name }) => seen.push(name) && JSON.parse(name), expect.unreachable);
  expect(() => parse(framed([{ name: 'bad' }], [{ name: '1' }]))).toThrow(SyntaxError);
  parse(framed([{ name: '2' }]));
  expect(seen).toEqual(['bad', '1', '2']);
});

test('a long status report is read', () => {
  for (const unit of ['x', ':', '=', 'a=:'])
    expect(parseProgramStatus(`${repeated(unit)}:state=idle`)).toMatchObject({ state: 'idle' });
});

describe('the DONE line', () => {
  const piece = fc.oneof(
    fc.constantFrom(DONE_MARKER, `\n${DONE_MARKER} status=ok `, ' status=', 'fail ', ' summary=', '\n', '\t'),
    fc.string({ unit: 'binary', maxLength: 4 }).map((text) => text.replaceAll('\r', '')),
  );

  test('reads the same with CRLF, is one line, and is gone once removed', FUZZ_TIMEOUT, () => {
    const property = fc.property(fc.array(piece, { size: 'medium' }), (pieces) => {
      const reply = pieces.join('');
      const completion = findCompletion(reply);
      expect(findCompletion(reply.replaceAll('\n', '\r\n'))).toEqual(completion);
      expect(completion?.summary ?? '').not.toContain('\n');
      expect(findCompletion(withoutDoneLines(reply))).toBeUndefined();
      expect(withoutDoneLines(reply) === reply).toBe(completion === undefined);
    });
    fc.assert(property, runs(200));
  });

  test.for([DONE_MARKER, `${DONE_MARKER} status=\n`, '=', ' ', '\r', '\n'])(
    'is found after much of %j',
    (unit) => {
      const reply = `${repeated(unit)}\n${DONE_MARKER} status=ok summary=a${repeated(' ')}b`;
      expect(findCompletion(reply)?.summary).toHaveLength(500_002);
    },
  );
});
