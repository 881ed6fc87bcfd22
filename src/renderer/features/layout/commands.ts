import {
  ArrowDown,
  ArrowLeft,
  ArrowRight,
  ArrowUp,
  ChevronLeft,
  ChevronRight,
  Columns2,
  Maximize2,
  Pencil,
  Plus,
  Rows2,
  Search,
  X,
} from 'lucide-react';
import type { Layout } from '../../../shared/layout.ts';
import { type Command, shortcut } from '../commands/command.ts';
import { setEdit } from '../overlays/keyboard.ts';
import { openOverlay } from '../overlays/store.ts';
import {
  activeTab,
  addTab,
  closePane,
  closeTab,
  focusNumber,
  focusPane,
  focusSide,
  splitPane,
  stepTab,
  toggleZoom,
} from './operations.ts';
import { navigate, useLayout } from './store.ts';

/** An action on the target's pane, or else the focused one. */
function onPane(
  operation: (layout: Layout, paneId: string) => Layout,
  applies: (layout: Layout) => boolean = () => true,
): Command['action'] {
  return ({ paneId }) =>
    applies(useLayout.getState())
      ? () => navigate((layout) => operation(layout, paneId ?? activeTab(layout).focusedPaneId))
      : undefined;
}

const isSplit = (layout: Layout): boolean => activeTab(layout).root.type === 'split';
const hasTabs = (layout: Layout): boolean => layout.tabs.length > 1;

export const SIDES = [
  { side: 'left', key: 'Left', where: 'to the left', icon: ArrowLeft },
  { side: 'right', key: 'Right', where: 'to the right', icon: ArrowRight },
  { side: 'up', key: 'Up', where: 'above', icon: ArrowUp },
  { side: 'down', key: 'Down', where: 'below', icon: ArrowDown },
] as const;

export const layoutCommands = [
  {
    id: 'pane.splitRight',
    label: 'Split right',
    icon: Columns2,
    menu: 'Window',
    keys: shortcut('D'),
    action: onPane((layout, paneId) => splitPane(layout, paneId, 'right')),
  },
  {
    id: 'pane.splitDown',
    label: 'Split down',
    icon: Rows2,
    menu: 'Window',
    keys: shortcut('S', 'Shift+D'),
    action: onPane((layout, paneId) => splitPane(layout, paneId, 'down')),
  },
  {
    id: 'pane.pick',
    label: 'Show a session in this pane…',
    icon: Search,
    menu: 'Window',
    keys: shortcut('O'),
    action: () => () => openOverlay({ kind: 'palette', sessionsOnly: true }),
  },
  {
    id: 'pane.zoom',
    label: 'Zoom pane',
    icon: Maximize2,
    menu: 'Window',
    keys: shortcut('Enter', 'Shift+Enter'),
    action: onPane((layout, paneId) => toggleZoom(focusPane(layout, paneId)), isSplit),
  },
  {
    id: 'pane.close',
    label: 'Close pane',
    icon: X,
    menu: 'Window',
    keys: shortcut('W'),
    action: onPane(closePane),
  },
  // Not Ctrl+Alt with an arrow, which many desktops take for switching workspaces.
  ...SIDES.map(({ side, key, where, icon }) => ({
    id: `pane.focus${key}` as const,
    label: `Focus pane ${where}`,
    icon,
    menu: 'Window' as const,
    keys: shortcut(key, `Alt+${key}`),
    action: onPane((layout) => focusSide(layout, side), isSplit),
  })),
  ...([1, 2, 3, 4, 5, 6, 7, 8, 9] as const).map((number) => ({
    id: `pane.focus${number}` as const,
    label: `Focus pane ${number}`,
    menu: 'Window' as const,
    keys: shortcut(String(number)),
    unlisted: true,
    action: onPane((layout) => focusNumber(layout, number)),
  })),
  {
    id: 'tab.new',
    label: 'New tab',
    icon: Plus,
    menu: 'Window',
    keys: shortcut('T'),
    action: onPane((layout) => addTab(layout)),
  },
  {
    id: 'tab.next',
    label: 'Next tab',
    icon: ChevronRight,
    menu: 'Window',
    keys: shortcut(']', 'Shift+]'),
    action: onPane((layout) => stepTab(layout, 1), hasTabs),
  },
  {
    id: 'tab.previous',
    label: 'Previous tab',
    icon: ChevronLeft,
    menu: 'Window',
    keys: shortcut('[', 'Shift+['),
    action: onPane((layout) => stepTab(layout, -1), hasTabs),
  },
  {
    id: 'tab.rename',
    label: 'Rename tab',
    icon: Pencil,
    menu: 'Window',
    action: ({ tabId }) => (tabId ? () => setEdit({ kind: 'tab', id: tabId }) : undefined),
  },
  {
    id: 'tab.close',
    label: 'Close tab',
    icon: X,
    menu: 'Window',
    action: ({ tabId }) => (tabId ? () => navigate((layout) => closeTab(layout, tabId)) : undefined),
  },
] as const satisfies Command[];
