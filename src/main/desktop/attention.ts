import { app, Notification } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import type { Engine } from '../engine/engine-api.ts';
import { Announcer } from './announcer.ts';
import type { LiveWorkspace } from './follow-workspace.ts';
import { iconFile } from './icon-file.ts';
import type { Notice } from './notice.ts';
import { escapeMarkup } from './text.ts';
import { createTray } from './tray.ts';
import type { MainWindow } from './window.ts';

function notify({ title, body, sessionId }: Notice, window: MainWindow): () => void {
  const notification = new Notification(
    process.platform === 'linux'
      ? { title, body: escapeMarkup(body), icon: iconFile('app') }
      : { title, body },
  );
  notification.on('click', () => window.show(sessionId));
  notification.show();
  // This reference also keeps the notification from being collected, and its click from being lost.
  return () => notification.close();
}

/** Tells the user who needs them: in the tray, on the dock and with notifications. */
export function callForAttention(engine: Engine, workspace: LiveWorkspace, window: MainWindow): void {
  const updateTray = createTray((sessionId) => window.show(sessionId));
  let quitting = false;
  const announcer = new Announcer({
    async take() {
      if (quitting) return [];
      // Taken even when switched off, or they would all appear when switched on again.
      const events = await engine.call('event.takeUnannounced', {});
      return workspace.current.settings.desktopNotifications ? events : [];
    },
    show: (notice) => notify(notice, window),
  });
  const wake = (): void =>
    void announcer.wake().catch((error: unknown) => console.error(`Cannot notify: ${messageOf(error)}`));

  workspace.observe(({ sessions }, patch) => {
    updateTray(sessions);
    if (patch.profile) wake();
    for (const session of patch.sessions ?? []) announcer.changed(session.id, session);
    for (const id of announcer.sessionIds()) {
      if (patch.order && !patch.order.includes(id)) announcer.changed(id, undefined);
    }
  });
  window.on('watch', (sessionId) => sessionId && announcer.seen(sessionId));
  engine.subscribe((push) => push.type === 'event' && wake());
  wake();

  app.on('before-quit', () => {
    quitting = true;
    // A click on one could no longer open anything.
    announcer.closeAll();
  });
}
