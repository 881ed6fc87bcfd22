import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { format } from 'prettier';
import { expect, test, vi } from 'vitest';
import { configName, defaultKeys, resolveKeymap } from '../../src/renderer/features/commands/keymap.ts';
import { formatAccelerator } from '../../src/renderer/features/commands/keys.ts';
import { SIDEBAR_KEYS } from '../../src/renderer/features/commands/sidebar-keys.ts';
import { normalizeKeys } from '../../src/shared/keys.ts';

vi.stubGlobal('window', { muster: { platform: 'linux' } });
const { COMMANDS } = await import('../../src/renderer/features/commands/table.ts');

test.each([
  // A terminal sends nothing for Ctrl with -, = or 0.
  ['Linux', false, /^Ctrl\+((Shift|Alt)\+(?![CV]$)|[-=0]$)/],
  ['macOS', true, /^Cmd\+(?![ACHMQVXZ]$|Shift\+W$)/],
])(
  'on %s no two commands share keys, and none takes those of the terminal or the system',
  (_name, mac, allowed) => {
    const { byKeys, problems } = resolveKeymap(COMMANDS, undefined, mac);
    expect(problems).toEqual([]);
    expect([...byKeys.keys()].filter((keys) => normalizeKeys(keys) !== keys)).toEqual([]);
    const taken = [...byKeys.values()].filter(({ scope, keys }) => scope === 'window' && !allowed.test(keys));
    expect(taken).toEqual([]);
  },
);

test('each command has a name of its own for config.toml, and each key of the sidebar a command', () => {
  expect(new Set(COMMANDS.map(configName)).size).toBe(COMMANDS.length);
  expect(COMMANDS.map(({ id }) => id)).toEqual(expect.arrayContaining(Object.keys(SIDEBAR_KEYS)));
});

function table(scope) {
  const cell = (command, mac) =>
    defaultKeys(command, scope, mac)
      .map((keys) => `\`${formatAccelerator(keys, mac)}\``)
      .join(' ');
  const rows = COMMANDS.filter(
    (command) => cell(command, false) && !/^pane\.focus[2-9]/.test(command.id),
  ).map((command) => [
    command.label,
    cell(command, false),
    cell(command, true),
    `\`${configName(command)}\``,
  ]);
  return [['Command', 'Linux', 'macOS', 'Name'], ['-', '-', '-', '-'], ...rows]
    .map((row) => `| ${row.join(' | ')} |\n`)
    .join('');
}

test('docs/keys.md lists every key; "npm test -- test/window/shortcuts -u" rewrites its tables', async () => {
  const path = fileURLToPath(new URL('../../docs/keys.md', import.meta.url));
  const page = readFileSync(path, 'utf8').replace(
    /(<!-- (window|sidebar) keys, from the command table -->\n\n)(\|.*\n)*/g,
    (_all, marker, scope) => marker + table(scope),
  );
  await expect(await format(page, { parser: 'markdown' })).toMatchFileSnapshot(path);
});
