import { create } from 'zustand';
import { call } from '../../bridge.ts';
import type { Target } from '../commands/command.ts';
import { changeSidebar } from '../layout/operations.ts';
import { changeLayout, showSession } from '../layout/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { type Filter, narrows } from './filter.ts';
import type { Row } from './rows.ts';

interface SidebarState {
  /** The key of the row that the keyboard is on. */
  cursor?: string;
  archiveOpen: boolean;
  /** Set while the filter is shown. */
  filter?: Filter;
  /** Ids of sessions. All have a row, so that no action reaches one that the user cannot see. */
  selected: ReadonlySet<string>;
  /** Where a range begins, and what was selected before it. */
  anchor?: { key: string; kept: ReadonlySet<string> };
}

export const useSidebar = create<SidebarState>(() => ({ archiveOpen: false, selected: new Set() }));

/** The list from top to bottom. */
export const useRows = create<Row[]>(() => []);

export function setCursor(cursor: string | undefined): void {
  useSidebar.setState({ cursor, anchor: undefined });
}

export function cursorIndex(): number {
  const { cursor } = useSidebar.getState();
  return useRows.getState().findIndex(({ key }) => key === cursor);
}

export const cursorRow = (): Row | undefined => useRows.getState()[cursorIndex()];

/** In the order of the list. */
export function selectedIds(): string[] {
  const { selected } = useSidebar.getState();
  return useRows.getState().flatMap((row) => (row.kind === 'session' && selected.has(row.id) ? row.id : []));
}

/** The selection if there is one, and else what the cursor is on. */
export function cursorTarget(): Target {
  const ids = selectedIds();
  if (ids.length > 0) return ids.length > 1 ? { sessionIds: ids } : { sessionId: ids[0] };
  const row = cursorRow();
  if (row?.kind === 'session') return { sessionId: row.id };
  return row?.kind === 'group' ? { group: row.path } : {};
}

export function clearSelection(): void {
  if (useSidebar.getState().selected.size > 0)
    useSidebar.setState({ selected: new Set(), anchor: undefined });
}

export function showSidebar(): void {
  changeLayout((layout) => changeSidebar(layout, { visible: true }));
}

/** Opens a session, or folds or unfolds a section. Under a filter nothing is folded. */
export function activateRow(row: Row): void {
  setCursor(row.key);
  if (row.kind === 'session') {
    clearSelection();
    showSession(row.id);
  }
  if (narrows(useSidebar.getState().filter)) return;
  if (row.kind === 'archive') useSidebar.setState({ archiveOpen: !row.open });
  if (row.kind === 'group') attempt(call('group.update', { group: row.path, collapsed: row.open }));
}

/** Folds or unfolds a section, or a session's children. */
export function foldRow(row: Row): void {
  if (row.kind !== 'session') return activateRow(row);
  if (narrows(useSidebar.getState().filter)) return;
  const { byId } = useWorkspace.getState();
  changeLayout((layout) => {
    const others = layout.sidebar.folded?.filter((id) => id !== row.id && byId.has(id)) ?? [];
    return changeSidebar(layout, { folded: row.open ? [...others, row.id] : others });
  });
}
