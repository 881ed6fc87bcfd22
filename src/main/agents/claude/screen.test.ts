import { expect, test } from 'vitest';
import { readScreen } from './screen.ts';

const RULE = '─'.repeat(60);
const DASHES = '╌'.repeat(60);
const read = (...lines: string[]) => readScreen({ lines, title: '', cursor: { row: 0, col: 0 } });
const box = (footer: string, ...draft: string[]) => [
  RULE,
  `❯ ${draft[0] ?? ''}`,
  ...draft.slice(1),
  RULE,
  `  ${footer}`,
];
const PERMISSION = [
  RULE,
  ' Bash command',
  ' Clean up',
  DASHES,
  ' rm -r build',
  DASHES,
  '',
  ' Do you want to proceed?',
  ' ❯ 1. Yes',
  '   2. No',
  '',
  ' esc to cancel',
];

test('old busy text above an idle prompt is not work', () => {
  expect(read('● The footer says esc to interrupt', '✻ Baked for 3s', ...box('? for shortcuts'))?.phase).toBe(
    'idle',
  );
});

test('a dialog that is quoted in a reply is not a question', () => {
  expect(read(...PERMISSION.map((line) => `  ${line}`), ...box('? for shortcuts'))?.phase).toBe('idle');
});

test('a draft that looks like a menu is not a question', () => {
  expect(read(...box('', '1. Yes', '  2. No'))?.phase).toBe('idle');
});

test('the spinner shows work when a draft hides the hint', () => {
  expect(read('✢ Cultivating… (1s)', '  ⎿  Tip: plan first', ...box('', 'and also'))?.phase).toBe('busy');
});

test('a permission dialog gives its command and options', () => {
  expect(read('● Bash(rm -r build)', ...PERMISSION)).toMatchObject({
    phase: 'waiting',
    question: {
      kind: 'permission',
      summary: 'Run rm -r build',
      detail: 'rm -r build',
      options: ['Yes', 'No'],
    },
  });
});

test('busy words in the footer of a menu still mean a question', () => {
  const menu = [
    RULE,
    '  Ask · Pick',
    '  Which one?',
    '  ❯ 1. A',
    '    2. B',
    '  enter to select · esc to interrupt',
  ];
  expect(read(...menu)).toMatchObject({
    phase: 'waiting',
    question: { kind: 'question', summary: 'Which one?' },
  });
});

test('a start-up dialog gives its options and the one that is selected', () => {
  const dialog = [
    RULE,
    '  Detected a custom API key in your environment',
    '  Do you want to use this API key?',
    '    Yes',
    '  ❯ No (recommended)',
    '  enter to confirm · esc to cancel',
  ];
  expect(read(...dialog)?.question).toMatchObject({
    kind: 'startup',
    options: ['Yes', 'No (recommended)'],
    selected: 1,
  });
});

test('an error counts only directly above the prompt', () => {
  const error = '∷ Please run /login · API Error: 401';
  expect(read('❯ hi', error, ...box(''))?.outcome).toMatchObject({ failure: { kind: 'sign-in' } });
  expect(read(error, '❯ hi', '● Hello', ...box(''))?.outcome).toBeUndefined();
});
