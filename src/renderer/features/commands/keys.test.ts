import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normalizeKeys } from '../../../shared/keys.ts';
import { configName, keysIn, resolveKeymap } from './keymap.ts';
import { acceleratorOf, formatAccelerator } from './keys.ts';

test.each([
  ['QWERTY', 'W', 'KeyW', 'Ctrl+Shift+W'],
  ['AZERTY', 'W', 'KeyZ', 'Ctrl+Shift+W'],
  ['Russian', 'Ц', 'KeyW', 'Ctrl+Shift+W'],
  ['a shifted digit', '@', 'Digit2', 'Ctrl+Shift+2'],
  ['a shifted bracket', '}', 'BracketRight', 'Ctrl+Shift+]'],
  ['an arrow', 'ArrowLeft', 'ArrowLeft', 'Ctrl+Shift+Left'],
  ['Dvorak, with a comma where QWERTY has W', '<', 'KeyW', 'Ctrl+Shift+,'],
])('a key press is read on %s', (_layout, key, code, accelerator) => {
  expect(acceleratorOf({ key, code, ctrlKey: true, shiftKey: true })).toBe(accelerator);
});

test('shortcuts are written the way of each platform', () => {
  expect(formatAccelerator('Cmd+Shift+D', true)).toBe('⇧⌘D');
  expect(formatAccelerator('Ctrl+Shift+Left', false)).toBe('Ctrl+Shift+←');
});

test.each([
  ['a letter', { key: 'd', code: 'KeyD' }, 'd'],
  ['a letter under Caps Lock', { key: 'D', code: 'KeyD' }, 'd'],
  ['a capital', { key: 'M', code: 'KeyM', shiftKey: true }, 'M'],
  ['a Russian letter', { key: 'о', code: 'KeyJ' }, 'j'],
  ['a sign', { key: '!', code: 'Digit1', shiftKey: true }, '!'],
  ['a German slash', { key: '/', code: 'Digit7', shiftKey: true }, '/'],
  [
    'a sign behind AltGr',
    { key: '@', code: 'KeyQ', ctrlKey: true, altKey: true, getModifierState: () => true },
    '@',
  ],
  ['a plus', { key: '+', code: 'Equal', shiftKey: true }, '+'],
  ['the space bar', { key: ' ', code: 'Space' }, 'Space'],
  ['Enter on the number pad', { key: 'Enter', code: 'NumpadEnter' }, 'Enter'],
  ['Option and a letter on macOS', { key: 'Ω', code: 'KeyZ', metaKey: true, altKey: true }, 'Cmd+Alt+Z'],
  [
    'Option and a sign on macOS',
    { key: '‘', code: 'BracketRight', metaKey: true, altKey: true },
    'Cmd+Alt+]',
  ],
  ['a modifier alone', { key: 'Control', code: 'ControlLeft', ctrlKey: true }, undefined],
])('%s is read as it was meant', (_case, press, keys) => {
  expect(acceleratorOf(press)).toBe(keys);
});

test.each([
  ['shift + ctrl + n', 'Ctrl+Shift+N'],
  ['shift+m', 'M'],
  ['Shift+1', '!'],
  ['Ctrl+?', 'Ctrl+Shift+/'],
  ['Ctrl++', 'Ctrl+Shift+='],
  ['option+command+return', 'Cmd+Alt+Enter'],
  ['Ctrl+', undefined],
  ['Ctrl+Shift', undefined],
  ['Ctrl+A+B', undefined],
  ['constructor', undefined],
])('"%s" in config.toml means %s', (text, keys) => {
  expect(normalizeKeys(text)).toBe(keys);
});

test('what is written for some keys reads back as the same keys', () => {
  const word = fc.oneof(
    fc.constantFrom('ctrl', 'Shift', 'alt', 'F5', 'up', '+', ' '),
    fc.string({ maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 4 }), (words) => {
      const keys = normalizeKeys(words.join('+'));
      return keys === undefined || normalizeKeys(keys) === keys;
    }),
    { seed: 1, numRuns: 2000 },
  );
});

const split = { id: 'pane.splitRight', keys: { other: 'Ctrl+Shift+D' } };
const create = { id: 'session.new', keys: { other: 'Ctrl+Shift+N' } };
const resolve = (window, sidebar = {}) => resolveKeymap([split, create], { window, sidebar }, false);

test("a user's keys take the place of the default, and an empty list leaves none", () => {
  const keymap = resolve({ [configName(split)]: ['F6', 'Ctrl+Alt+D'], session_new: [] });
  expect(keysIn(keymap, split, 'window')).toEqual(['F6', 'Ctrl+Alt+D']);
  expect([keysIn(keymap, create, 'window'), keysIn(keymap, create, 'sidebar')]).toEqual([[], ['n']]);
  expect(keymap.problems).toEqual([]);
});

test("in a conflict the user's choice wins, and both commands are named", () => {
  const keymap = resolve({}, { session_new: ['Ctrl+Shift+D'] });
  expect(keymap.byKeys.get('Ctrl+Shift+D').command).toBe(create);
  expect(keymap.problems).toEqual([
    expect.stringMatching(/sidebar_keys.session_new and keys.pane_split_right/),
  ]);
});

test('keys that are needed for typing or by the terminal are refused, as is an unknown command', () => {
  const keymap = resolve({ session_new: ['n', 'Shift+Enter', 'Ctrl+C'], sesion_new: ['F2'] });
  expect(keysIn(keymap, create, 'window')).toEqual([]);
  expect(keymap.problems).toEqual([
    expect.stringContaining('n is needed for typing'),
    expect.stringContaining('Shift+Enter is needed for typing'),
    expect.stringContaining('Ctrl+C belongs to the terminal'),
    'keys.sesion_new: there is no such command.',
  ]);
});
