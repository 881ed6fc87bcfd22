import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readScreen } from './screen.ts';

const fixture = (name: string) =>
  readFileSync(new URL(`../../../../test/fixtures/opencode/${name}.txt`, import.meta.url), 'utf8');
const read = (text: string) =>
  readScreen({ lines: text.split('\n').slice(0, -1), title: '', cursor: { row: 0, col: 0 } });
const widths = (name: string) => [name, `${name}-narrow`, `${name}-wide`];

test.each([...widths('busy'), 'retry-narrow'])('%s is busy', (name) => {
  expect(read(fixture(name))).toEqual({ phase: 'busy' });
});

test.each(widths('permission'))('%s names its command', (name) => {
  expect(read(fixture(name))?.question).toMatchObject({ kind: 'permission', detail: 'touch made.txt' });
});

test.each(widths('question'))('%s has its options', (name) => {
  expect(read(fixture(name))?.question).toMatchObject({
    summary: 'Which colour?',
    options: ['Red', 'Blue', 'Type your own answer'],
  });
});

test.each([
  ['home', { phase: 'idle', isBlank: true, draft: '' }],
  ['idle', { phase: 'idle', isBlank: false, outcome: undefined }],
  ['error-wide', { phase: 'idle', draft: '' }],
  ['interrupted', { phase: 'idle', outcome: { kind: 'interrupted' } }],
  ['palette', { phase: 'waiting', question: { kind: 'dialog', summary: 'Commands' } }],
  ['always', { phase: 'waiting', question: { isVague: true } }],
  ['child-reject', { phase: 'waiting', question: { isVague: true } }],
])('reads %s', (name, reading) => {
  expect(read(fixture(name))).toMatchObject(reading);
});

test('a request is not read before its command is drawn', () => {
  expect(read(fixture('permission').replace('┃  $ touch made.txt', '┃'))).toBeUndefined();
});

test('an input box without its model is not ready', () => {
  expect(read(fixture('home').replace('Build · m1 mock', ''))).toBeUndefined();
});

test('a wait of hours for a retry is a usage limit', () => {
  expect(
    read(
      fixture('retry-narrow')
        .replace(/⬝You⬝have/, '⬝ You have')
        .replace('in 1s', 'in 3h 5m'),
    ),
  ).toMatchObject({
    phase: 'idle',
    outcome: { failure: { kind: 'usage-limit', message: 'You have reached your usage limit.' } },
  });
});

test('the words of any other screen change nothing in a reply or a draft', () => {
  const quotable = ['busy', 'permission', 'question', 'always', 'retry-narrow'].flatMap((name) =>
    fixture(name).split('\n'),
  );
  const property = fc.property(
    fc.array(fc.constantFrom(...quotable)),
    fc.constantFrom(...quotable),
    (reply, draft) => {
      const screen = fixture('idle')
        .replace(/^ {5}ok$/m, () => reply.map((line) => `     ${line}`).join('\n'))
        .replace(/┃\n {2}┃\n(?= {2}┃ {2}Build)/, () => `┃  ${draft}\n  ┃\n`);
      expect(read(screen)?.phase).toBe('idle');
    },
  );
  fc.assert(property, { seed: 1 });
});
