import { isDeepStrictEqual } from 'node:util';
import { app, type Menu, type MenuItemConstructorOptions, Tray } from 'electron';
import type { Input } from '../../shared/contract.ts';
import { SETTLE_MS } from '../../shared/inbox.ts';
import type { Workspace } from '../../shared/workspace.ts';
import { iconFile } from './icon-file.ts';
import { buildMenu, releaseMenu } from './menu-pool.ts';
import { escapeMenuLabel } from './text.ts';
import { type TrayContent, trayContent, type TrayItem } from './tray-content.ts';

export interface TrayActions {
  show(sessionId?: string): void;
  showInbox(): void;
  showItem(itemId: string): void;
  answer(input: Input<'session.answer'>): void;
  setQuiet(on: boolean): void;
}

const isMac = process.platform === 'darwin';

function entryOf(
  { sessionId, escalationId, title, label, answers }: TrayItem,
  actions: TrayActions,
): MenuItemConstructorOptions {
  const open = (): void => (escalationId ? actions.showItem(escalationId) : actions.show(sessionId));
  if (!sessionId || !answers) return { label: escapeMenuLabel(label), click: open };
  const { questionId, request, choices } = answers;
  const madeAt = performance.now();
  return {
    label: escapeMenuLabel(label),
    submenu: [
      { label: escapeMenuLabel(request), enabled: false },
      ...choices.map(({ label: choice, answer }) => ({
        label: escapeMenuLabel(choice),
        // A panel redraws a menu that is open, so a click this soon was aimed at what stood here before.
        click: () =>
          performance.now() - madeAt < SETTLE_MS
            ? actions.showInbox()
            : actions.answer({ session: sessionId, questionId, answer }),
      })),
      { type: 'separator' },
      { label: escapeMenuLabel(`Open ${title}`), click: open },
    ],
  };
}

function trayMenu({ count, headline, items, isQuiet }: TrayContent, actions: TrayActions): Menu {
  const unlisted = count - items.length;
  return buildMenu([
    { label: headline, enabled: false },
    ...items.map((item) => entryOf(item, actions)),
    ...(unlisted > 0 ? [{ label: `${unlisted} more…`, click: actions.showInbox }] : []),
    { type: 'separator' },
    ...(count > 0 ? [{ label: 'Open inbox', click: actions.showInbox }] : []),
    { label: 'Do not disturb', type: 'checkbox', checked: isQuiet, click: () => actions.setQuiet(!isQuiet) },
    { label: 'Open Muster', click: () => actions.show() },
    { label: 'Quit Muster', click: () => app.quit() },
  ]);
}

/** The menu bar of macOS tints a template to suit itself and writes the count beside it. */
function trayIcon({ icon }: TrayContent): string {
  if (!isMac) return iconFile(icon);
  return iconFile(icon.startsWith('tray-blocked') ? 'menubar-blocked' : 'menubarTemplate');
}

/** Returns the function that keeps the tray and the dock in step with the inbox. */
export function createTray(actions: TrayActions): (workspace: Workspace) => void {
  let tray: Tray | undefined;
  let shown: TrayContent | undefined;
  let menu: Menu | undefined;

  return (workspace) => {
    const content = trayContent(workspace);
    if (isDeepStrictEqual(content, shown)) return;
    if (!tray) {
      tray = new Tray(trayIcon(content));
      // On macOS a click opens the menu.
      if (!isMac) tray.on('click', () => actions.show());
    } else if (content.icon !== shown?.icon) {
      tray.setImage(trayIcon(content));
    }
    shown = content;
    tray.setToolTip(`Muster: ${content.isQuiet ? 'do not disturb' : content.headline.toLowerCase()}`);
    const replaced = menu;
    menu = trayMenu(content, actions);
    tray.setContextMenu(menu);
    releaseMenu(replaced);
    app.setBadgeCount(content.badge);
    if (isMac) {
      tray.setTitle(content.badge > 0 ? String(content.badge) : '', { fontType: 'monospacedDigit' });
    }
  };
}
