import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dialogs } from './dialogs.ts';
import { readScreen } from './screen.ts';

const fixture = (name) =>
  readFileSync(new URL(`../../../../test/fixtures/gemini/${name}.txt`, import.meta.url), 'utf8');
const read = (text) => readScreen({ lines: text.split('\n'), title: '', cursor: { row: 0, col: 0 } });
const asks = (question) => ({ phase: 'waiting', question });

const SCREENS = {
  idle: { phase: 'idle', outcome: undefined, isBlank: false, draft: '' },
  busy: { phase: 'busy' },
  denied: { phase: 'idle', outcome: { kind: 'interrupted' } },
  'sign-in': { outcome: { failure: { kind: 'sign-in', message: 'The API key is not valid. (401)' } } },
  shell: asks({ kind: 'permission', detail: 'env | grep -i "gemini\\|pager" > variables.md' }),
  edit: asks({ summary: 'WriteFile Writing to a.txt', options: expect.objectContaining({ length: 4 }) }),
  question: asks({ summary: 'Which colour?', options: ['Red', 'Blue', 'Enter a custom value'] }),
  'usage-limit': asks({ kind: 'dialog', options: ['Keep trying', 'Stop'] }),
  model: asks({ kind: 'dialog', summary: 'Select Model', selected: 1 }),
  resume: asks({ kind: 'dialog' }),
  'shell-mode': asks({ summary: 'Shell mode is on' }),
};

test.for(Object.entries(SCREENS))('reads the %s screen, whatever is in the history', ([name, expected]) => {
  for (const history of ['', fixture('edit')]) expect(read(history + fixture(name))).toMatchObject(expected);
});

test('a spinner or a dialog that a reply quotes is not live', () => {
  const quoted = ['⠏ Thinking... (esc to cancel, 3s)', '╭──╮', '│ ● 1. Allow once │', '╰──╯'].join('\n  ');
  expect(read(fixture('idle').replace('  bye', `  ${quoted}`)).phase).toBe('idle');
});

test('a draft of several lines is read, and does not change the phase', () => {
  for (const phase of ['idle', 'busy']) {
    const screen = fixture(phase).replace(/ {2}Type your message.*/, 'first\n   > second\n   ✦ third');
    expect(read(screen)).toMatchObject(
      phase === 'idle' ? { phase, draft: 'first\n> second\n✦ third' } : { phase },
    );
  }
});

test('a prompt in the history is not the input', () => {
  expect(read(fixture('busy').split('✦ Hi there')[0])).toBeUndefined();
});

test('the input alone, as it is drawn before a conversation loads, is blank', () => {
  const input = fixture('idle').split('  bye\n')[1];
  expect(read(input)).toMatchObject({ phase: 'idle', isBlank: true });
  expect(read(`  the end of a long reply\n${input}`)).toMatchObject({ isBlank: false });
});

test('the usage-limit dialog, which Esc leaves up, is denied by its option', () => {
  expect(dialogs.deny(read(fixture('usage-limit')).question)).toEqual([{ keys: '\x1b[B' }, { keys: '\r' }]);
});
