import type { MenuItemConstructorOptions as Item } from 'electron';
import type { MenuEntry } from '../../shared/bridge.ts';
import { escapeMenuLabel } from './text.ts';

const SEPARATOR: Item = { type: 'separator' };

/** The menu bar. Off macOS it has no roles and no mnemonics, as they would take Ctrl and Alt keys from the terminal. */
export function menuTemplate(entries: MenuEntry[], platform: string, run: (id: string) => void): Item[] {
  const menu = (label: MenuEntry['menu'], ...extras: Item[]): Item[] => {
    const commands = entries
      .filter((entry) => entry.menu === label)
      .map((entry): Item => ({
        label: escapeMenuLabel(entry.label),
        accelerator: entry.accelerator,
        registerAccelerator: false,
        click: () => run(entry.id),
      }));
    const submenu = [
      ...commands,
      ...(commands.length > 0 && extras.length > 0 ? [SEPARATOR] : []),
      ...extras,
    ];
    return submenu.length > 0 ? [{ label, submenu }] : [];
  };

  if (platform !== 'darwin')
    return (['File', 'View', 'Session', 'Window', 'Help'] as const).flatMap((name) => menu(name));
  return [
    { role: 'appMenu' },
    ...menu('File', { role: 'close', accelerator: 'Shift+Command+W' }),
    { role: 'editMenu' },
    ...menu('View', { role: 'togglefullscreen' }),
    ...menu('Session'),
    ...menu('Window', { role: 'minimize' }, { role: 'zoom' }),
    ...menu('Help'),
  ];
}
