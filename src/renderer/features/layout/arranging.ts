import type { Layout } from '../../../shared/layout.ts';
import { neighbour, type Zone } from './geometry.ts';
import { activeTab, addTab, focusedPane, keepSessions, placeSession } from './operations.ts';
import { evenSizes, newPane, panesOf, type Side } from './tree.ts';

/** More would leave each too small for an agent. */
export const MAX_SIDE_BY_SIDE = 12;
const MAX_IN_ONE_ROW = 3;

/** Adds a tab with these sessions in an even grid. */
export function addGrid(layout: Layout, sessionIds: string[]): Layout {
  const count = sessionIds.length;
  const rows = count <= MAX_IN_ONE_ROW ? 1 : Math.floor(Math.sqrt(count));
  const columns = Math.ceil(count / rows);
  const split = <Child>(direction: 'row' | 'column', children: Child[]) => ({
    type: 'split' as const,
    id: crypto.randomUUID(),
    direction,
    children,
    sizes: evenSizes(children.length),
  });
  const lines = Array.from({ length: rows }, (_, row) =>
    split('row', sessionIds.slice(row * columns, (row + 1) * columns).map(newPane)),
  );
  const added = addTab(layout);
  const others = keepSessions(added, (id) => !sessionIds.includes(id));
  const root = split('column', lines);
  const grid = { ...activeTab(added), root, focusedPaneId: panesOf(root)[0]?.id ?? '' };
  // Passing through `keepSessions` again takes out the splits that have one child.
  return keepSessions({ ...others, tabs: others.tabs.with(-1, grid) }, () => true);
}

/** Puts the first at the zone of a pane, and each of the others beside the one before. */
export function placeSessions(layout: Layout, sessionIds: string[], paneId: string, zone: Zone): Layout {
  const side = zone === 'left' || zone === 'right' ? 'down' : 'right';
  return sessionIds.reduce(
    (next, id, index) =>
      index === 0
        ? placeSession(next, id, paneId, zone)
        : placeSession(next, id, activeTab(next).focusedPaneId, side),
    layout,
  );
}

/** The focus stays with the session that moved. */
export function swapWithSide(layout: Layout, side: Side): Layout {
  const tab = activeTab(layout);
  const { id, sessionId } = focusedPane(tab);
  const other = neighbour(tab.root, id, side);
  return other && sessionId ? placeSession(layout, sessionId, other.id, 'centre') : layout;
}

export function moveTab(layout: Layout, tabId: string, index: number): Layout {
  const tab = layout.tabs.find(({ id }) => id === tabId);
  const others = layout.tabs.filter((other) => other !== tab);
  return tab ? { ...layout, tabs: others.toSpliced(Math.max(index, 0), 0, tab) } : layout;
}
