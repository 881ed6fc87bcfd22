import type { MenuItemConstructorOptions as Item } from 'electron';
import type { MenuEntry } from '../../shared/bridge.ts';
import { escapeMenuLabel } from './text.ts';

const SEPARATOR: Item = { type: 'separator' };
/** On macOS it belongs in the app's own menu. */
const SETTINGS = 'app.settings';

/** By the first word of a command's id. Without them the Session menu is taller than a laptop's screen. */
const SUBMENUS = new Map([
  ['inbox', 'Inbox'],
  ['message', 'Messages'],
  ['changes', 'Changes'],
  ['worktree', 'Worktree'],
]);

const separated = (...groups: Item[][]): Item[] =>
  groups
    .filter((items) => items.length > 0)
    .flatMap((items, index) => (index ? [SEPARATOR, ...items] : items));

/** Without their usual keys, which are the terminal's. A text field takes its own. */
const keyless = (...roles: Item['role'][]): Item[] =>
  roles.map((role) => ({ role, accelerator: '', registerAccelerator: false }));

export const EDIT_ITEMS: Item[] = separated(
  keyless('undo', 'redo'),
  keyless('cut', 'copy', 'paste', 'selectAll'),
);

/** The menu bar. Off macOS it registers no keys and has no mnemonics, as they would take Ctrl and Alt keys from the terminal. */
export function menuTemplate(entries: MenuEntry[], platform: string, run: (id: string) => void): Item[] {
  const isMac = platform === 'darwin';
  const item = (entry: MenuEntry): Item => ({
    label: escapeMenuLabel(entry.label),
    accelerator: entry.accelerator,
    registerAccelerator: false,
    click: () => run(entry.id),
  });
  function menu(label: MenuEntry['menu'], ...extras: Item[]): Item {
    const own = entries.filter((entry) => entry.menu === label && !(isMac && entry.id === SETTINGS));
    // Commands about one kind of thing stand together.
    const groups = [...Map.groupBy(own, ({ id }) => id.split('.')[0] ?? '')];
    const folded = label === 'Session' ? groups.filter(([kind]) => SUBMENUS.has(kind)) : [];
    const open = groups.filter((group) => !folded.includes(group)).map(([, group]) => group.map(item));
    const sections = Map.groupBy(open, (items) => (items.length > 1 ? items : 'alone')).values();
    const submenus = folded.map(([kind, group]) => ({ label: SUBMENUS.get(kind), submenu: group.map(item) }));
    return { label, submenu: separated(...sections.map((section) => section.flat()), submenus, extras) };
  }

  if (!isMac) {
    return [
      menu('File', ...keyless('close', 'quit')),
      { label: 'Edit', submenu: EDIT_ITEMS },
      menu('View', ...keyless('togglefullscreen')),
      menu('Session'),
      menu('Window', ...keyless('minimize')),
      menu('Help', ...keyless('about')),
    ];
  }
  return [
    {
      role: 'appMenu',
      submenu: separated(
        [{ role: 'about' }],
        entries.filter(({ id }) => id === SETTINGS).map(item),
        [{ role: 'services' }],
        [{ role: 'hide' }, { role: 'hideOthers' }, { role: 'unhide' }],
        [{ role: 'quit' }],
      ),
    },
    menu('File', { role: 'close', accelerator: 'Shift+Command+W' }),
    { role: 'editMenu' },
    menu('View', { role: 'togglefullscreen' }),
    menu('Session'),
    { role: 'window', ...menu('Window', { role: 'minimize' }, { role: 'zoom' }, { role: 'front' }) },
    { role: 'help', ...menu('Help') },
  ];
}
