import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readScreen } from './screen.ts';

const fixture = (name: string) => readFileSync(`test/fixtures/codex/${name}.txt`, 'utf8');
const read = (text: string) => readScreen({ lines: text.split('\n'), title: '', cursor: { row: 0, col: 0 } });
const box = (draft = 'Ask Codex to do anything') =>
  `\n\n› ${draft}\n\n  gpt default · ~/app\n  ? for shortcuts`;

const SCREENS: [string, object][] = [
  ['replied', { phase: 'idle', outcome: undefined, draft: '' }],
  ['streaming-draft', { phase: 'busy' }],
  ['interrupted', { outcome: { kind: 'interrupted' } }],
  ['error', { outcome: { failure: { kind: 'api', message: 'The mock model refused the request.' } } }],
  ['usage-limit', { outcome: { failure: { kind: 'usage-limit' } } }],
  ['sign-in', { outcome: { failure: { kind: 'sign-in' } } }],
  [
    'question',
    {
      question: { kind: 'question', summary: 'Which colour?', options: ['Red', 'Blue', 'None of the above'] },
    },
  ],
  ['permission', { question: { kind: 'permission', detail: 'touch sub', selected: 0 } }],
  ['model-picker', { question: { kind: 'dialog', isUnreported: true } }],
];

test.for(SCREENS)('reads the %s screen, framed or shaded, and in a short pane', ([name, reading]) => {
  const text = fixture(name);
  expect(read(text)).toMatchObject(reading);
  expect(read(text.replaceAll('─', ''))).toMatchObject(reading);
  expect(
    read(
      text
        .trimEnd()
        .replace(/\n{3,}/g, '\n\n')
        .split('\n')
        .slice(-16)
        .join('\n'),
    ),
  ).toMatchObject(reading);
});

test('the status line means busy, unless a reply quotes it', () => {
  const status = '• Working (1m 2s • esc to interrupt)';
  expect(read(`${status}\n  └ Tip: try it\n\n• Queued follow-up inputs\n  ↳ next${box()}`)?.phase).toBe(
    'busy',
  );
  expect(read(`${status}\n\n  Worked for 2s • 10:00${box()}`)?.phase).toBe('idle');
});

test('a prompt that waits for the start-up is no dialog', () => {
  expect(read('› go\n\n  gpt default · ~/app\n  Waiting for startup · esc cancel')).toEqual({
    phase: 'busy',
  });
});

test('sign-in is a start-up dialog that Codex does not report', () => {
  const text =
    '  Choose how you want to use Codex.\n\n> 1. Sign in\n\n  2. Use a key\n\n  Press enter to continue';
  expect(read(text)?.question).toMatchObject({
    kind: 'startup',
    isUnreported: true,
    options: ['Sign in', 'Use a key'],
  });
});

test('no screen that a reply quotes, or a draft holds, disturbs an idle prompt', () => {
  const quoted = fc.constantFrom(...SCREENS.map(([name]) => fixture(name).replace(/^/gm, '  ')));
  const property = fc.property(quoted, quoted, (reply, draft) => {
    expect(read(`• It showed:\n${reply}${box(`1. see\n${draft}`)}`)).toEqual({
      phase: 'idle',
      draft: expect.stringMatching(/^1\. see\n/),
    });
  });
  fc.assert(property, { seed: 1 });
});
