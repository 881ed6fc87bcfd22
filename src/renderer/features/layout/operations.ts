import type { Layout, LayoutNode, Pane, Tab } from '../../../shared/layout.ts';
import { neighbour, type Zone } from './geometry.ts';
import { beside, evenSizes, mapPanes, newPane, panesOf, type Side, withSizes } from './tree.ts';

// Every operation keeps these true: there is a tab, one tab is active, each tab has a focused pane,
// and a session shows in at most one pane.

export const SIDEBAR_WIDTH = { least: 208, usual: 280, most: 520 };

function newTab(pane: Pane = newPane()): Tab {
  return { id: crypto.randomUUID(), root: pane, focusedPaneId: pane.id, zoomed: false };
}

export function firstLayout(): Layout {
  const tab = newTab();
  return { tabs: [tab], activeTabId: tab.id, sidebar: { width: SIDEBAR_WIDTH.usual, visible: true } };
}

export function activeTab(layout: Layout): Tab {
  const tab = layout.tabs.find(({ id }) => id === layout.activeTabId);
  if (!tab) throw new Error('The layout has no active tab.');
  return tab;
}

export function allPanes(layout: Layout): Pane[] {
  return layout.tabs.flatMap((tab) => panesOf(tab.root));
}

export function focusedPane(tab: Tab): Pane {
  const pane = panesOf(tab.root).find(({ id }) => id === tab.focusedPaneId);
  if (!pane) throw new Error('The tab has no focused pane.');
  return pane;
}

function paneShowing(layout: Layout, sessionId: string): Pane | undefined {
  return allPanes(layout).find((pane) => pane.sessionId === sessionId);
}

function changeTab(layout: Layout, tabId: string | null, change: (tab: Tab) => Partial<Tab>): Layout {
  return { ...layout, tabs: layout.tabs.map((tab) => (tab.id === tabId ? { ...tab, ...change(tab) } : tab)) };
}

/** Of those that are left, the one that was the last or took the place of `id`. */
function successor<Item extends { id: string }>(
  before: Item[],
  left: Item[],
  id: string | null,
): Item | undefined {
  const index = before.findIndex((item) => item.id === id);
  return left.find((item) => item.id === id) ?? left[Math.max(index - 1, 0)] ?? left.at(-1);
}

function withTabs(layout: Layout, tabs: Tab[]): Layout {
  const active = successor(layout.tabs, tabs, layout.activeTabId);
  return active
    ? { ...layout, tabs, activeTabId: active.id }
    : { ...firstLayout(), sidebar: layout.sidebar, changes: layout.changes };
}

/** Replaces or removes panes in every tab. A tab that loses its last pane closes. */
function changePanes(layout: Layout, replace: (pane: Pane) => LayoutNode | null): Layout {
  const tabs = layout.tabs.flatMap((tab) => {
    const root = mapPanes(tab.root, replace);
    const [before, left] = [panesOf(tab.root), root ? panesOf(root) : []];
    const focused = successor(before, left, tab.focusedPaneId);
    if (!root || !focused) return [];
    const zoomed =
      tab.zoomed && left.length > 1 && left.length <= before.length && focused.id === tab.focusedPaneId;
    return [{ ...tab, root, focusedPaneId: focused.id, zoomed }];
  });
  return withTabs(layout, tabs);
}

/** Closes the panes of sessions that are gone, and mends whatever else a saved layout may have wrong. */
export function keepSessions(layout: Layout, keeps: (sessionId: string) => boolean): Layout {
  const seen = new Set<string>();
  return changePanes(layout, (pane) => {
    if (pane.sessionId === null) return pane;
    if (!keeps(pane.sessionId) || seen.has(pane.sessionId)) return null;
    seen.add(pane.sessionId);
    return pane;
  });
}

export function focusPane(layout: Layout, paneId: string): Layout {
  const tab = layout.tabs.find(({ root }) => panesOf(root).some(({ id }) => id === paneId));
  return tab ? changeTab(selectTab(layout, tab.id), tab.id, () => ({ focusedPaneId: paneId })) : layout;
}

export function focusSide(layout: Layout, side: Side): Layout {
  const { root, focusedPaneId } = activeTab(layout);
  return focusPane(layout, neighbour(root, focusedPaneId, side)?.id ?? focusedPaneId);
}

/** Counts from 1. */
export function focusNumber(layout: Layout, number: number): Layout {
  const pane = panesOf(activeTab(layout).root)[number - 1];
  return pane ? focusPane(layout, pane.id) : layout;
}

export function splitPane(layout: Layout, paneId: string, side: Side, added: Pane = newPane()): Layout {
  return focusPane(
    changePanes(layout, (pane) => (pane.id === paneId ? beside(pane, added, side) : pane)),
    added.id,
  );
}

export function closePane(layout: Layout, paneId: string): Layout {
  return changePanes(layout, (pane) => (pane.id === paneId ? null : pane));
}

/** Puts a session beside a pane, or in it. One that is shown elsewhere moves, and in the centre the two swap. */
export function placeSession(layout: Layout, sessionId: string, paneId: string, zone: Zone): Layout {
  const target = allPanes(layout).find(({ id }) => id === paneId);
  const source = paneShowing(layout, sessionId);
  if (!target || source === target) return focusPane(layout, paneId);
  if (zone !== 'centre') {
    return splitPane(source ? closePane(layout, source.id) : layout, paneId, zone, newPane(sessionId));
  }
  const placed = changePanes(layout, (pane) => {
    if (pane === target) return { ...pane, sessionId };
    if (pane !== source) return pane;
    return target.sessionId === null ? null : { ...pane, sessionId: target.sessionId };
  });
  return focusPane(placed, paneId);
}

/** Focuses the pane that shows a session, or else shows it in the focused pane. */
export function openSession(layout: Layout, sessionId: string): Layout {
  const paneId = paneShowing(layout, sessionId)?.id ?? activeTab(layout).focusedPaneId;
  return placeSession(layout, sessionId, paneId, 'centre');
}

export function toggleZoom(layout: Layout): Layout {
  return changeTab(layout, layout.activeTabId, (tab) => ({
    zoomed: !tab.zoomed && tab.root.type === 'split',
  }));
}

export function resizeSplit(layout: Layout, splitId: string, sizes: number[]): Layout {
  return changeTab(layout, layout.activeTabId, (tab) => ({ root: withSizes(tab.root, splitId, sizes) }));
}

/** Adds a tab at the end, empty or with a session. */
export function addTab(layout: Layout, sessionId?: string): Layout {
  const tab = newTab();
  const added = { ...layout, tabs: [...layout.tabs, tab], activeTabId: tab.id };
  return sessionId ? placeSession(added, sessionId, tab.focusedPaneId, 'centre') : added;
}

/** Adds a tab with these sessions in columns of one width. */
export function addColumns(layout: Layout, sessionIds: string[], name: string): Layout {
  const [first, ...others] = sessionIds;
  const filled = others.reduce(
    (next, id) => placeSession(next, id, activeTab(next).focusedPaneId, 'right'),
    addTab(layout, first),
  );
  const { id, root } = activeTab(filled);
  return focusNumber(renameTab(resizeSplit(filled, root.id, evenSizes(sessionIds.length)), id, name), 1);
}

export function closeTab(layout: Layout, tabId: string): Layout {
  return withTabs(
    layout,
    layout.tabs.filter(({ id }) => id !== tabId),
  );
}

export function selectTab(layout: Layout, tabId: string): Layout {
  return layout.tabs.some(({ id }) => id === tabId) ? { ...layout, activeTabId: tabId } : layout;
}

export function stepTab(layout: Layout, step: 1 | -1): Layout {
  const next = layout.tabs.at((layout.tabs.indexOf(activeTab(layout)) + step) % layout.tabs.length);
  return next ? selectTab(layout, next.id) : layout;
}

/** An empty name lets the tab name itself again. */
export function renameTab(layout: Layout, tabId: string, name: string): Layout {
  return changeTab(layout, tabId, () => ({ name: name || undefined }));
}

export function changeSidebar(layout: Layout, change: Partial<Layout['sidebar']>): Layout {
  const { width, ...rest } = { ...layout.sidebar, ...change };
  const allowed = Math.min(Math.max(Math.round(width), SIDEBAR_WIDTH.least), SIDEBAR_WIDTH.most);
  return { ...layout, sidebar: { ...rest, width: allowed } };
}
