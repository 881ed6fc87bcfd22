import { call, desktop } from './bridge.ts';
import { followKeySettings, useKeymap } from './features/commands/bindings.ts';
import { noteRecent, restoreRecent } from './features/commands/recent.ts';
import { invoke, listenForShortcuts, nativeMenu } from './features/commands/run.ts';
import { COMMANDS } from './features/commands/table.ts';
import { chime } from './features/inbox/chime.ts';
import { openInbox } from './features/inbox/store.ts';
import { focusedSessionId, restoreLayout, showSession, useLayout } from './features/layout/store.ts';
import { catchStrayFocus, useKeyboard } from './features/overlays/keyboard.ts';
import { attempt } from './features/overlays/toast-store.ts';
import { usePage } from './features/pages/store.ts';
import { watchDrags } from './features/sessions/drag.ts';
import { watchFolderDrops } from './features/sessions/folder-drop.tsx';
import { followOutline } from './features/sidebar/outline.ts';
import { sessionKey } from './features/sidebar/rows.ts';
import { setCursor } from './features/sidebar/store.ts';
import { afterLaunch } from './features/workspace/after-launch.ts';
import { followWorkspace } from './features/workspace/follow.ts';
import { getSession, setWorkspace } from './features/workspace/store.ts';

/** The shell and the sidebar's cursor follow the session in the focused pane. */
function followFocus(): void {
  let known: string | null | undefined;
  let unvisited: string | null = null;
  /** Not while the keyboard is in the list, where the next key must act on the row that the user went to. */
  function moveCursor(): void {
    if (!unvisited || useKeyboard.getState().area === 'sidebar') return;
    setCursor(sessionKey(unvisited));
    unvisited = null;
  }
  function report(): void {
    const sessionId = usePage.getState().page ? null : focusedSessionId(useLayout.getState());
    if (sessionId === known) return;
    known = sessionId;
    if (sessionId) noteRecent(sessionKey(sessionId));
    unvisited = sessionId;
    moveCursor();
    attempt(desktop('focusSession', { sessionId }));
  }
  report();
  useLayout.subscribe(report);
  usePage.subscribe(report);
  useKeyboard.subscribe(moveCursor);
}

/** Fills the stores from the engine and joins the window to the desktop shell. */
export async function connect(): Promise<void> {
  await followWorkspace(window.muster.subscribe, () => call('workspace.get', {}), setWorkspace);
  restoreLayout();
  followOutline();
  followFocus();
  followKeySettings();
  listenForShortcuts();
  catchStrayFocus();
  watchDrags();
  watchFolderDrops();
  window.muster.subscribe((push) => {
    if (push.type === 'reveal' && getSession(push.sessionId)) showSession(push.sessionId);
    if (push.type === 'inbox') openInbox(push.itemId);
    if (push.type === 'chime') chime();
    if (push.type === 'command') invoke(COMMANDS.find(({ id }) => id === push.id));
  });
  const sendMenu = (): void => attempt(desktop('ready', { menu: nativeMenu() }));
  sendMenu();
  useKeymap.subscribe(sendMenu);
  attempt(afterLaunch().then(restoreRecent));
}
