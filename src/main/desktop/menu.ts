import { Menu } from 'electron';
import { menuTemplate } from './menu-template.ts';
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
  if (process.platform === 'darwin') return;

  // Electron's own auto-hide gives the menu the focus at every tap of Alt, and the keys after it with that.
  native.webContents.on('before-input-event', (event, { type, key, control, shift }) => {
    if (type !== 'keyDown' || key !== 'F10' || !control || !shift) return;
    event.preventDefault();
    barIsShown = !barIsShown;
    native.setMenuBarVisibility(barIsShown);
  });
}
