import { expect, test } from 'vitest';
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
