import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readScreen } from './screen.ts';

const RULE = '─'.repeat(60);
const read = (text: string) => readScreen({ lines: text.split('\n'), title: '', cursor: { row: 0, col: 0 } });
const screen = (above: string, box = '', top = RULE) =>
  `${above}\n\n${top}\n${box}\n${RULE}\n~/app (main)\n0.1%/128k`;
const CONFIRM =
  '\n Allow bash?\n touch a\n\n   Yes\n → No\n\n ↑↓ navigate  enter select  escape/ctrl+c cancel\n';

const SCREENS: [string, string, object][] = [
  ['a turn, with a draft', screen(' go', 'next', '── ⠴ Working ──────'), { phase: 'busy' }],
  ['a retry', screen(' ⠴ Retrying (2/3) in 4s... (escape to cancel)'), { phase: 'busy' }],
  ['Esc', screen(' go\n\n Operation aborted'), { outcome: { kind: 'interrupted' } }],
  [
    'a wrapped error',
    screen(' go\n\n Error: 401: The key\n is wrong'),
    { outcome: { failure: { kind: 'sign-in' } } },
  ],
  ['a long draft', screen(' Hi', '> quoted\nmore', '─── ↑ 3 more ───'), { phase: 'idle' }],
  [
    'a confirmation',
    screen(' go', CONFIRM),
    { question: { kind: 'permission', summary: 'Allow bash? touch a', options: ['Yes', 'No'], selected: 1 } },
  ],
  ['a dialog whose top is cut off', `${CONFIRM}\n${RULE}\n~/app`, { question: { options: ['Yes', 'No'] } }],
];

test.for(SCREENS)('reads %s', ([, text, reading]) => {
  expect(read(text)).toMatchObject(reading);
});

test('no screen that a reply quotes disturbs an idle prompt', () => {
  const quoted = fc.array(fc.constantFrom(...SCREENS.map(([, text]) => text.replace(/^/gm, ' '))));
  const property = fc.property(quoted, (replies) => {
    expect(read(screen(replies.join('\n'), 'a draft'))).toEqual({ phase: 'idle', draft: 'a draft' });
  });
  fc.assert(property, { seed: 1 });
});
