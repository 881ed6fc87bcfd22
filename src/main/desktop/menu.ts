import { app, Menu } from 'electron';
import { version } from '../../client/install.ts';
import { iconFile } from './icon-file.ts';
import { EDIT_ITEMS, menuTemplate } from './menu-template.ts';
import type { MainWindow } from './window.ts';

export function showMenu(window: MainWindow): void {
  const { native } = window;
  let barIsShown = false;

  function run(id: string): void {
    window.show();
    window.ask({ type: 'command', id });
  }

  function update(): void {
    Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(window.commands, process.platform, run)));
    if (process.platform !== 'darwin') native.setMenuBarVisibility(barIsShown);
  }

  window.on('ready', update);
  update();
  app.setAboutPanelOptions({
    applicationName: 'Muster',
    applicationVersion: version,
    iconPath: iconFile('app'),
  });
  // Electron gives text fields no menu. Where the page shows its own, this is not asked for.
  native.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    const items = isEditable ? EDIT_ITEMS : EDIT_ITEMS.filter(({ role }) => role === 'copy' && selectionText);
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window: native });
  });
  if (process.platform === 'darwin') return;

  // Electron's own auto-hide gives the menu the focus at every tap of Alt, and the keys after it with that.
  native.webContents.on('before-input-event', (event, { type, key, control, shift }) => {
    if (type !== 'keyDown' || key !== 'F10' || !control || !shift) return;
    event.preventDefault();
    barIsShown = !barIsShown;
    native.setMenuBarVisibility(barIsShown);
  });
}
