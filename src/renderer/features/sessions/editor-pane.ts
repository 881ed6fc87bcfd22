import { call } from '../../bridge.ts';
import { activeTab, focusedPane, placeSession } from '../layout/operations.ts';
import { navigate } from '../layout/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { getSession, useWorkspace } from '../workspace/store.ts';

/** An editor that was quit leaves no session behind. One that failed stays, to show why. */
function removeWhenQuit(id: string): void {
  const stop = useWorkspace.subscribe((now, before) => {
    const editor = now.byId.get(id);
    const hasQuit = editor?.state === 'stopped' && editor.exitCode === 0;
    if (hasQuit || (!editor && before.byId.has(id))) stop();
    if (hasQuit) attempt(call('session.remove', { session: id }));
  });
}

/** Runs an editor that needs a terminal below the focused pane, in the folder and group of a session. */
export async function showEditor({ command }: { command?: string }, sessionId: string): Promise<void> {
  if (!command) return;
  const { path, group } = getSession(sessionId) ?? {};
  const { id } = await call('session.add', { command, path, group, start: true });
  removeWhenQuit(id);
  navigate((layout) => placeSession(layout, id, focusedPane(activeTab(layout)).id, 'down'));
}
