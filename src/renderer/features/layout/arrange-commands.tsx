import {
  ArrowLeftRight,
  ArrowLeftToLine,
  ArrowRightToLine,
  LayoutGrid,
  Move,
  PanelBottom,
  PanelLeft,
  PanelRight,
  PanelTop,
  UnfoldHorizontal,
} from 'lucide-react';
import type { Session } from '../../../shared/session.ts';
import type { Choice } from '../../ui/pick-list.tsx';
import { type Command, shortcut } from '../commands/command.ts';
import { openOverlay } from '../overlays/store.ts';
import { onSession } from '../sessions/commands.ts';
import { onSessions } from '../sessions/several.ts';
import { clearSelection } from '../sidebar/store.ts';
import { getSession } from '../workspace/store.ts';
import { addGrid, MAX_SIDE_BY_SIDE, moveTab, swapWithSide } from './arranging.ts';
import { SIDES } from './commands.ts';
import { neighbour } from './geometry.ts';
import { activeTab, allPanes, focusedPane, placeSession } from './operations.ts';
import { changeLayout, navigate, useLayout } from './store.ts';
import { panesOf } from './tree.ts';

const EDGES = [
  { zone: 'right', words: 'Right of', Icon: PanelRight },
  { zone: 'down', words: 'Below', Icon: PanelBottom },
  { zone: 'left', words: 'Left of', Icon: PanelLeft },
  { zone: 'up', words: 'Above', Icon: PanelTop },
] as const;

/** Every place that the session could be dragged to, those of the tab in view first. */
function placeChoices({ id }: Session): Choice[] {
  const layout = useLayout.getState();
  const isShown = allPanes(layout).some(({ sessionId }) => sessionId === id);
  const centre = {
    zone: 'centre',
    words: isShown ? 'Swap with' : 'In place of',
    Icon: ArrowLeftRight,
  } as const;
  const current = activeTab(layout);
  return [current, ...layout.tabs.filter((tab) => tab !== current)].flatMap((tab) =>
    panesOf(tab.root).flatMap((pane) => {
      if (pane.sessionId === id) return [];
      const title = getSession(pane.sessionId)?.title;
      const section = tab === current ? 'This tab' : (tab.name ?? `Tab ${layout.tabs.indexOf(tab) + 1}`);
      return (title ? [...EDGES, centre] : [{ ...centre, words: 'In' }]).map(({ zone, words, Icon }) => ({
        key: `${pane.id} ${zone}`,
        section,
        name: `${words} ${title ?? 'the empty pane'}`,
        keywords: section,
        content: (
          <>
            <Icon className="text-faint" />
            <span className="truncate">
              <span className="text-muted">{words}</span> {title ?? 'the empty pane'}
            </span>
          </>
        ),
        pick: () => navigate((now) => placeSession(now, id, pane.id, zone)),
      }));
    }),
  );
}

function shiftTab(step: 1 | -1): Command['action'] {
  return ({ tabId }) => {
    const { tabs } = useLayout.getState();
    const index = tabs.findIndex(({ id }) => id === tabId) + step;
    return tabId && tabs[index] ? () => changeLayout((layout) => moveTab(layout, tabId, index)) : undefined;
  };
}

/** Those between panes come first, as they are wanted most. */
function focusNextDivider(): void {
  const found = ['main ', ''].flatMap((within) => [
    ...document.querySelectorAll<HTMLElement>(`${within}[role=separator][tabindex]`),
  ]);
  const dividers = [...new Set(found)];
  const index = dividers.findIndex((divider) => divider === document.activeElement);
  dividers[(index + 1) % dividers.length]?.focus({ focusVisible: true });
}

const openTogether = onSessions(async (sessions) => {
  if (sessions.length > MAX_SIDE_BY_SIDE)
    throw new Error(`At most ${MAX_SIDE_BY_SIDE} sessions fit side by side. Select fewer.`);
  const ids = sessions.map(({ id }) => id);
  clearSelection();
  navigate((layout) => addGrid(layout, ids));
});

/** From the keyboard, all that dragging does to panes, dividers and tabs. */
export const arrangeCommands = [
  {
    id: 'session.openTogether',
    label: 'Open selected sessions side by side',
    short: 'Open side by side',
    icon: LayoutGrid,
    menu: 'Session',
    notInMenuBar: true,
    action: (target) => (target.sessionIds ? openTogether(target) : undefined),
  },
  {
    id: 'session.place',
    label: 'Move session to a pane or edge…',
    short: 'Move to a pane or edge…',
    icon: Move,
    menu: 'Window',
    keys: shortcut('X', 'Alt+P'),
    action: onSession(
      (session) =>
        openOverlay({
          kind: 'pick',
          title: 'Where to? Type a side or a title…',
          emptyText: 'Type left, right, above, below or swap, and the title of a pane.',
          choices: () => placeChoices(session),
        }),
      ({ id }) => allPanes(useLayout.getState()).some(({ sessionId }) => sessionId !== id),
    ),
  },
  ...SIDES.map(({ side, key, where }) => ({
    id: `pane.swap${key}` as const,
    label: `Swap with the pane ${where}`,
    icon: ArrowLeftRight,
    menu: 'Window' as const,
    notInMenuBar: true,
    action: () => {
      const tab = activeTab(useLayout.getState());
      const applies = focusedPane(tab).sessionId && neighbour(tab.root, tab.focusedPaneId, side);
      return applies ? () => navigate((layout) => swapWithSide(layout, side)) : undefined;
    },
  })),
  {
    id: 'pane.resize',
    label: 'Resize: go to the next divider',
    icon: UnfoldHorizontal,
    menu: 'Window',
    keys: shortcut('\\'),
    action: () => focusNextDivider,
  },
  {
    id: 'tab.moveLeft',
    label: 'Move tab left',
    icon: ArrowLeftToLine,
    menu: 'Window',
    keys: shortcut('PageUp', 'Shift+PageUp'),
    action: shiftTab(-1),
  },
  {
    id: 'tab.moveRight',
    label: 'Move tab right',
    icon: ArrowRightToLine,
    menu: 'Window',
    keys: shortcut('PageDown', 'Shift+PageDown'),
    action: shiftTab(1),
  },
] as const satisfies Command[];
