import { create } from 'zustand';
import type { Layout } from '../../../shared/layout.ts';
import { call } from '../../bridge.ts';
import { attempt } from '../overlays/toast-store.ts';
import { closePage } from '../pages/store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { activeTab, allPanes, firstLayout, focusedPane, keepSessions, openSession } from './operations.ts';

type Operation = (layout: Layout) => Layout;

export const useLayout = create<Layout>(firstLayout);

/** Changes the layout without saving it, as during a drag. */
export function previewLayout(operation: Operation): void {
  useLayout.setState(operation, true);
}

/** Saves at once, with no delay in which quitting could lose the change. */
export function saveLayout(): void {
  attempt(call('layout.save', { layout: useLayout.getState() }));
}

export function changeLayout(operation: Operation): void {
  previewLayout(operation);
  saveLayout();
}

/** Changes the layout, shows it, and hands the keyboard to the focused pane. */
export function navigate(operation: Operation): void {
  changeLayout(operation);
  closePage();
}

export function showSession(sessionId: string): void {
  navigate((layout) => openSession(layout, sessionId));
}

export function focusedSessionId(layout: Layout): string | null {
  return focusedPane(activeTab(layout)).sessionId;
}

/** Takes up the saved layout, and from then on closes the pane of a session that is removed. */
export function restoreLayout(): void {
  const { layout: saved, byId } = useWorkspace.getState();
  if (saved) previewLayout(() => keepSessions(saved, (id) => byId.has(id)));
  useWorkspace.subscribe((now, before) => {
    if (now.placements === before.placements) return;
    // A session that was just added may have its pane before its patch arrives.
    const removed = (id: string | null): boolean => id !== null && before.byId.has(id) && !now.byId.has(id);
    if (allPanes(useLayout.getState()).some((pane) => removed(pane.sessionId))) {
      changeLayout((layout) => keepSessions(layout, (id) => !removed(id)));
    }
  });
}
