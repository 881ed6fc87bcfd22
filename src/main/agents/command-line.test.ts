import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inspectCommand, omitArguments, shellArgv, wrapCommand } from './command-line.ts';

function run([program, ...args]: string[]): string {
  return execFileSync(program, args, { encoding: 'utf8', env: { PATH: '/usr/bin:/bin' } });
}

test('arguments reach the program unchanged, with or without a wrapper', () => {
  const piece = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('$(id)', '`id`', '"', "'", '\n', ';', '*', '{command}', '\\'),
  );
  const argument = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join('').replaceAll('\0', ''));
  const property = fc.property(
    fc.array(argument, { minLength: 1, maxLength: 4 }),
    fc.constantFrom(undefined, 'env A=1 {command}', 'cd / && {command} | cat'),
    (args, wrapper) => {
      expect(
        run(shellArgv(String.raw`printf '%s\0'`, wrapper, args))
          .split('\0')
          .slice(0, -1),
      ).toEqual(args);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([
  ['claude --model "big one"', ['claude', '--model', 'big one']],
  ['DEBUG=1 $TOOLS/codex', ['/opt/codex']],
  ['cd api && claude', undefined],
  ['$(which claude)', undefined],
  ['${TOOL:-claude}', undefined],
])('finds the program and arguments of %s', (line, words) => {
  expect(inspectCommand(line, { TOOLS: '/opt' }).words).toEqual(words);
});

test.each(['nice', `bash -c '{command}'`, 'sh -c "x; {command}"', '{command}; {command}'])(
  'refuses the wrapper %s',
  (wrapper) => {
    expect(() => wrapCommand('claude', wrapper)).toThrow('once and outside quotes');
  },
);

test('omitting arguments leaves the others as they were written', () => {
  const line = `A=1 ~/bin/codex resume -c 'x="a resume b"' "--last"`;
  expect(omitArguments(line, ['-m', 'old', '--search'], [7, 4, 3, 2])).toEqual({
    line: `A=1 ~/bin/codex -c 'x="a resume b"'`,
    more: ['--search'],
  });
});
