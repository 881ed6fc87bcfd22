import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { formatAccelerator } from '../../src/renderer/features/commands/keys.ts';

vi.stubGlobal('window', { muster: { platform: 'linux' } });
const { COMMANDS } = await import('../../src/renderer/features/commands/table.ts');
const bound = COMMANDS.filter(({ keys }) => keys);

test.each([
  ['other', /^Ctrl\+Shift\+(?![CV]$)/],
  ['mac', /^Cmd\+(?![ACHMQVXZ]$|Shift\+W$)/],
])(
  'on %s no two commands share keys, and none takes those of the terminal or the system',
  (platform, allowed) => {
    const keys = bound.map((command) => command.keys[platform]);
    expect(keys).toEqual([...new Set(keys)]);
    expect(keys.filter((accelerator) => !allowed.test(accelerator))).toEqual([]);
  },
);

test('the manual lists every shortcut', () => {
  const manual = readFileSync(new URL('../../docs/window.md', import.meta.url), 'utf8').replace(/ +/g, ' ');
  const lines = bound
    .filter(({ unlisted }) => !unlisted)
    .map(
      ({ label, keys }) =>
        `| ${label} | ${formatAccelerator(keys.other, false)} | ${formatAccelerator(keys.mac, true)} |`,
    );
  expect(lines.filter((line) => !manual.includes(line))).toEqual([]);
});
