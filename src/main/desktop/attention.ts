import { app, Notification } from 'electron';
import { messageOf, toWindowError } from '../../shared/errors.ts';
import { isSetAside } from '../../shared/inbox.ts';
import type { Engine } from '../engine/engine-api.ts';
import { Announcer } from './announcer.ts';
import type { LiveWorkspace } from './follow-workspace.ts';
import { iconFile } from './icon-file.ts';
import type { Notice } from './notice.ts';
import { escapeMarkup } from './text.ts';
import { createTray, type TrayActions } from './tray.ts';
import type { MainWindow } from './window.ts';

function notify({ title, body }: Notice, onClick: () => void): () => void {
  // The sound is Muster's own, and optional.
  const notification = new Notification(
    process.platform === 'linux'
      ? { title, body: escapeMarkup(body), icon: iconFile('app'), silent: true }
      : { title, body, silent: true },
  );
  notification.on('click', onClick);
  notification.show();
  // This reference also keeps the notification from being collected, and its click from being lost.
  return () => notification.close();
}

function openInbox(window: MainWindow, itemId?: string): void {
  window.ask({ type: 'inbox', itemId });
  window.show();
}

function trayActions(engine: Engine, window: MainWindow): TrayActions {
  const showInbox = (): void => openInbox(window);
  const failed = (title: string) => (error: unknown) =>
    notify({ title, body: toWindowError(error).message }, showInbox);
  return {
    showInbox,
    showItem: (itemId) => openInbox(window, itemId),
    show: (sessionId) => window.show(sessionId),
    answer: (input) => void engine.call('session.answer', input).catch(failed('The answer was not taken')),
    setQuiet: (on) =>
      void engine.call('inbox.doNotDisturb', { on }).catch(failed('Do not disturb was not changed')),
  };
}

/** Tells the user who needs them: in the tray, on the dock and with notifications. */
export function callForAttention(engine: Engine, workspace: LiveWorkspace, window: MainWindow): void {
  const updateTray = createTray(trayActions(engine, window));
  let quitting = false;
  const announcer = new Announcer({
    async take() {
      if (quitting) return [];
      // Taken even when switched off, or they would all appear when switched on again.
      const events = await engine.call('event.takeUnannounced', {});
      const { desktopNotifications, notificationSound } = workspace.current.settings;
      if (notificationSound && events.length > 0) window.send({ type: 'chime' });
      return desktopNotifications ? events : [];
    },
    show: (notice) =>
      notify(notice, () =>
        notice.escalationId ? openInbox(window, notice.escalationId) : window.show(notice.sessionId),
      ),
  });
  const wake = (): void =>
    void announcer.wake().catch((error: unknown) => console.error(`Cannot notify: ${messageOf(error)}`));

  workspace.observe((current, patch) => {
    updateTray(current);
    if (patch.doNotDisturb) announcer.closeAll();
    if (patch.profile) wake();
    if (patch.escalations)
      announcer.keepEscalations(patch.escalations.flatMap((item) => (isSetAside(item) ? [] : item.id)));
    for (const session of patch.sessions ?? []) announcer.changed(session.id, session);
    for (const id of announcer.sessionIds()) {
      if (patch.order && !patch.order.includes(id)) announcer.changed(id, undefined);
    }
  });
  window.on('watch', (sessionId) => sessionId && announcer.seen(sessionId));
  engine.subscribe((push) => (push.type === 'event' || push.type === 'reminder') && wake());
  wake();

  app.on('before-quit', () => {
    quitting = true;
    // A click on one could no longer open anything.
    announcer.closeAll();
  });
}
