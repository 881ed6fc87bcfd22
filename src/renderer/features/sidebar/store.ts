import { create } from 'zustand';
import { call } from '../../bridge.ts';
import type { Target } from '../commands/command.ts';
import { changeSidebar } from '../layout/operations.ts';
import { changeLayout, showSession, useLayout } from '../layout/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { useWorkspace } from '../workspace/store.ts';
import type { Move } from './moves.ts';
import { buildRows, type Row } from './rows.ts';

interface SidebarState {
  /** The key of the row that the keyboard is on. */
  cursor?: string;
  archiveOpen: boolean;
}

export const useSidebar = create<SidebarState>(() => ({ archiveOpen: false }));

export function setCursor(cursor: string | undefined): void {
  useSidebar.setState({ cursor });
}

/** What the cursor is on, unless that is folded away. */
export function cursorTarget(): Target {
  const { cursor, archiveOpen } = useSidebar.getState();
  const { folded } = useLayout.getState().sidebar;
  const row = buildRows({ ...useWorkspace.getState(), archiveOpen, folded }).find(
    ({ key }) => key === cursor,
  );
  if (row?.kind === 'session') return { sessionId: row.id };
  return row?.kind === 'group' ? { group: row.path } : {};
}

/** Opens a session, or folds or unfolds a section. */
export function activateRow(row: Row): void {
  setCursor(row.key);
  if (row.kind === 'session') showSession(row.id);
  if (row.kind === 'archive') useSidebar.setState({ archiveOpen: !row.open });
  if (row.kind === 'group') attempt(call('group.update', { group: row.path, collapsed: row.open }));
}

/** Folds or unfolds a section, or a session's children. */
export function foldRow(row: Row): void {
  if (row.kind !== 'session') return activateRow(row);
  const { byId } = useWorkspace.getState();
  changeLayout((layout) => {
    const others = layout.sidebar.folded?.filter((id) => id !== row.id && byId.has(id)) ?? [];
    return changeSidebar(layout, { folded: row.open ? [...others, row.id] : others });
  });
}

export function performMove(move: Move): void {
  attempt('session' in move ? call('session.move', move.session) : call('group.move', move.group));
}
