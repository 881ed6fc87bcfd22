import type { Layout } from '../../../shared/layout.ts';
import { changeLayout, useLayout } from '../layout/store.ts';
import { giveKeyboardTo, useKeyboard } from '../overlays/keyboard.ts';

type PanelLayout = NonNullable<Layout['changes']>;

export const PANEL_WIDTH = { least: 340, usual: 540, most: 2400 };
const FIRST: PanelLayout = { visible: false, width: PANEL_WIDTH.usual, split: false, scope: 'base' };

export const panelOf = (layout: Layout): PanelLayout => layout.changes ?? FIRST;

export function withPanel(change: Partial<PanelLayout>): (layout: Layout) => Layout {
  return (layout) => ({ ...layout, changes: { ...panelOf(layout), ...change } });
}

export function openPanel(): void {
  changeLayout(withPanel({ visible: true }));
  giveKeyboardTo('changes');
}

export function closePanel(): void {
  changeLayout(withPanel({ visible: false }));
  giveKeyboardTo('panes');
}

/** An open panel first takes the keyboard, so that one key goes to it from a terminal. */
export function togglePanel(): void {
  if (panelOf(useLayout.getState()).visible && useKeyboard.getState().area === 'changes') closePanel();
  else openPanel();
}
