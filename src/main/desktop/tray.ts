import { isDeepStrictEqual } from 'node:util';
import { app, Menu, Tray } from 'electron';
import type { Session } from '../../shared/session.ts';
import { iconFile } from './icon-file.ts';
import { escapeMenuLabel } from './text.ts';
import { type TrayContent, trayContent } from './tray-content.ts';

type Show = (sessionId?: string) => void;

const isMac = process.platform === 'darwin';

function trayMenu({ count, headline, items }: TrayContent, show: Show): Menu {
  const unlisted = count - items.length;
  return Menu.buildFromTemplate([
    { label: headline, enabled: false },
    ...items.map(({ sessionId, label }) => ({ label: escapeMenuLabel(label), click: () => show(sessionId) })),
    ...(unlisted > 0 ? [{ label: `${unlisted} more…`, click: () => show() }] : []),
    { type: 'separator' },
    { label: 'Open Muster', click: () => show() },
    { label: 'Quit Muster', click: () => app.quit() },
  ]);
}

/** The menu bar of macOS tints a template to suit itself and writes the count beside it. */
function trayIcon({ icon }: TrayContent): string {
  if (!isMac) return iconFile(icon);
  return iconFile(icon.startsWith('tray-blocked') ? 'menubar-blocked' : 'menubarTemplate');
}

/** Returns the function that keeps the tray and the dock in step with the sessions. */
export function createTray(show: Show): (sessions: Session[]) => void {
  let tray: Tray | undefined;
  let shown: TrayContent | undefined;

  return (sessions) => {
    const content = trayContent(sessions);
    if (isDeepStrictEqual(content, shown)) return;
    if (!tray) {
      tray = new Tray(trayIcon(content));
      // On macOS a click opens the menu.
      if (!isMac) tray.on('click', () => show());
    } else if (content.icon !== shown?.icon) {
      tray.setImage(trayIcon(content));
    }
    shown = content;
    tray.setToolTip(`Muster: ${content.headline.toLowerCase()}`);
    tray.setContextMenu(trayMenu(content, show));
    app.setBadgeCount(content.count);
    if (isMac) {
      tray.setTitle(content.count > 0 ? String(content.count) : '', { fontType: 'monospacedDigit' });
    }
  };
}
