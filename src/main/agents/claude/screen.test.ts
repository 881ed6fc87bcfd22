import { expect, test } from 'vitest';
import { dialogs } from './dialogs.ts';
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

test('a dialog that is held back is not work, which would withdraw its request', () => {
  const held = ['● Bash(touch a)', '  ⎿  Waiting…', '', '  Waiting for permission…'];
  expect(read(...held, ...box('esc to interrupt'))).toBeUndefined();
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

test('a command of several lines is read without its gutter', () => {
  const lines = PERMISSION.flatMap((line) => (line === ' rm -r build' ? [' │ cd app', ' │ make'] : line));
  expect(read(...lines)?.question?.detail).toBe('cd app\nmake');
});

test('a question with checkboxes is answered with just the options that are named', () => {
  const options = ['  ❯ 1. [ ] Auth', '    2. [✔] Logs', '    3. [ ] Mail', '    4. [ ] Type something else'];
  const question = read(RULE, '  Ask  Extras   Submit', '  Which?', ...options, '  esc to cancel')!.question!;
  expect(question.options).toEqual(['Auth', 'Logs', 'Mail', 'Type something else']);
  expect(dialogs.choose(question, 1)).toEqual([{ keys: '\x1b[C' }]);
  expect(dialogs.write!(question, 'auth, 3')).toEqual(['1', '2', '3', '\x1b[C'].map((keys) => ({ keys })));
});

test('"always" accepts edits, and never turns on auto mode', () => {
  expect('Yes, and switch to accept edits (auto-approve file edits)').toMatch(dialogs.approves.always!);
  expect('Yes, and switch to auto mode').not.toMatch(dialogs.approves.always!);
});
