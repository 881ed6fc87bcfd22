import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from './parse.ts';
import { commandTable } from './table.ts';

const inputOf = (...args) => parse(commandTable, args, []).input;
const seeded = { seed: 1, numRuns: 200 };
const anyText = fc.oneof(fc.string(), fc.constantFrom('-json', '--json', '-t', '--', '-h', '-v', '-cmd=x'));

test('a value arrives unchanged in every spelling of its flag, before or after the arguments', () => {
  const spellings = (value) =>
    ['-m', '--m', '-message', '--message'].flatMap((flag) => [[flag, value], [`${flag}=${value}`]]);
  fc.assert(
    fc.property(anyText, (message) => {
      for (const flag of spellings(message)) {
        expect(inputOf('session', 'start', ...flag, 'api')).toEqual({ session: 'api', message });
        expect(inputOf('session', 'start', 'api', ...flag)).toEqual({ session: 'api', message });
      }
    }),
    { ...seeded, numRuns: 50 },
  );
});

test('whatever follows -- is an argument', () => {
  fc.assert(
    fc.property(anyText, anyText, (session, title) => {
      expect(inputOf('mv', '--', session, title)).toEqual({ session, title });
    }),
    seeded,
  );
});

test('switches combine, and a switch with a --no- form is unset until given', () => {
  expect(inputOf('status', '-vq')).toEqual({ verbose: true, quiet: true });
  expect(inputOf('add').assertDone).toBeUndefined();
  expect(inputOf('add', '-assert-done').assertDone).toBe(true);
  expect(inputOf('add', '-no-assert-done').assertDone).toBe(false);
});

test('a mistyped one-dash flag is refused, and not read as a short flag with a value', () => {
  expect(() => inputOf('add', '-titel', 'api')).toThrow('Did you mean --title?');
});

test('a message that begins as a list or front matter does is no flag', () => {
  for (const text of ['- one\n- two', '---\ntitle: x']) {
    expect(inputOf('session', 'send', 'api', text, '--wait')).toEqual({ session: 'api', text, wait: true });
    expect(inputOf('ask', 'api', '-m', text)).toEqual({ target: 'api', message: text });
  }
});

test('a parent and no parent is refused', () => {
  expect(() => inputOf('launch', '-no-parent', '-p', 'lead')).toThrow('--parent or --no-parent, not both');
  expect(() => inputOf('add', '--parent', 'lead', '--no-parent')).toThrow('not both');
  expect(inputOf('add', '-p', 'one', '-p', 'two')).toEqual({ parent: 'two' });
});

test("what was left out of agent-deck's is refused with what to do in its place", () => {
  expect(() => inputOf('launch', '-idle-timeout=5m')).toThrow('muster wait SESSION --until idle');
  expect(() => inputOf('session', 'send', 'api', 'hi', '--stream')).toThrow('Use --wait');
  expect(() => inputOf('inbox', 'drain', '--json')).toThrow('muster session children');
});

test('a verb without its family is pointed to it', () => {
  expect(() => inputOf('approve', 'api')).toThrow('Did you mean "muster session approve"?');
});
