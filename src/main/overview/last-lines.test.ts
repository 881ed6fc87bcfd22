import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AGENTS } from '../agents/tools.ts';
import { lastLines } from './last-lines.ts';

const FIXTURES = join(import.meta.dirname, '../../../test/fixtures');

function card(screen: string) {
  const rows = readFileSync(join(FIXTURES, `${screen}.txt`), 'utf8').split('\n');
  return lastLines(
    rows,
    AGENTS.find(({ name }) => screen.startsWith(name)),
  );
}

test.for([
  ['claude/busy', /Running…$/],
  ['codex/replied', /You said: \/status of things$/],
  ['codex/streaming-draft', /To begin$/],
  ['codex/permission', /\$ touch sub\n.*\(esc\)$/s],
  ['gemini/idle', /Hi there\n  bye$/],
  ['gemini/busy', /Hi there$/],
  ['gemini/shell', /^ \? Shell .*\(esc\)$/ms],
  ['opencode/idle', /\nok$/],
  ['opencode/busy-wide', /\nOnce$/],
  ['opencode/interrupted', /interrupted$/],
  ['pi/busy', /word3$/],
  ['pi/permission', /No$/],
] as const)('the card of %s ends with what happened, and not with the input box', ([screen, ending]) => {
  expect(card(screen).join('\n')).toMatch(ending);
});

test('frames, blank rows and the spacing of a wide screen are taken out, and indentation stays', () => {
  const rows = [
    '  ╭────────╮',
    '  │ if (ok) {        │',
    '',
    `  │   run()${' '.repeat(60)}2s │`,
    '  ╰────────╯',
  ];
  expect(lastLines(rows, undefined)).toEqual(['if (ok) {', '  run()    2s']);
});

test.for([
  [
    'a paragraph that an agent wrapped',
    [
      '● The key of the payment service has',
      '  expired, so that I cannot run the',
      '  tests.',
      '',
      '  Renew it.',
    ],
    ['● The key of the payment service has expired, so that I cannot run the tests.', '  Renew it.'],
  ],
  [
    'a line that the terminal broke',
    ['Error: cannot find /srv/app/node_modules', '/left-pad/index.js', '$'],
    ['Error: cannot find /srv/app/node_modules/left-pad/index.js', '$'],
  ],
  [
    'no list',
    ['- Renew the key of the payment service', '- Run the tests of the checkout again', '2. Push'],
    undefined,
  ],
  ['no short lines', ['d888349 Review more', 'a3b1d1b Look once'], undefined],
  ['no code', ['const total = price * amount + taxes;', 'return total;'], undefined],
] as const)('what is joined: %s', ([, rows, joined]) => {
  expect(lastLines([...rows], undefined, 40)).toEqual(joined ?? rows);
});

test('any screen gives a few short lines of plain text', () => {
  const pieces = fc.constantFrom(
    '─'.repeat(20),
    '❯ ',
    '› ',
    ' > ',
    '  ┃',
    '  ╹',
    '│',
    '\x1b',
    ' ',
    'x'.repeat(399),
    '😀',
  );
  const row = fc.array(fc.oneof(pieces, fc.string()), { maxLength: 4 }).map((parts) => parts.join(''));
  const property = fc.property(
    fc.array(row, { maxLength: 30 }),
    fc.constantFrom(...AGENTS),
    (rows, agent) => {
      const lines = lastLines(rows, agent, rows[0]?.length);
      expect(lines.length).toBeLessThanOrEqual(10);
      for (const line of lines) expect(line).toMatch(/^[^\p{Cc}\p{Cs}]{1,400}$/u);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});
