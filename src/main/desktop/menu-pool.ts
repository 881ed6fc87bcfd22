import { Menu, MenuItem, type MenuItemConstructorOptions } from 'electron';

const spare: Menu[] = [];

/** For a menu that is made anew many times. Hand it to `releaseMenu` once it has been replaced. */
export function buildMenu(template: MenuItemConstructorOptions[]): Menu {
  const menu = spare.pop() ?? new Menu();
  for (const { submenu, ...item } of template)
    menu.append(new MenuItem(Array.isArray(submenu) ? { ...item, submenu: buildMenu(submenu) } : item));
  return menu;
}

/** Electron 41.1 never frees a menu that was not opened, so there it is emptied, by its private methods, and used again. */
export function releaseMenu(menu: Menu | undefined): void {
  if (!menu || !process.versions.electron.startsWith('41.1.')) return;
  const { items } = menu;
  const own = menu as Menu & { clear(): void; _init(): void };
  own.clear();
  own._init();
  for (const { submenu } of items) releaseMenu(submenu);
  spare.push(menu);
}
