import type { KeyboardEvent } from 'react';
import { runCommand } from '../commands/run.ts';
import { giveKeyboardTo } from '../overlays/keyboard.ts';
import { openOverlay } from '../overlays/store.ts';
import { withQuestion } from '../questions/commands.ts';
import { useWorkspace } from '../workspace/store.ts';
import { planStep } from './moves.ts';
import { rowElementId } from './row-view.tsx';
import type { Row } from './rows.ts';
import { activateRow, cursorTarget, foldRow, performMove, setCursor } from './store.ts';

const PAGE_ROWS = 10;

function openRowMenu(row: Row): void {
  const box = document.getElementById(rowElementId(row.key))?.getBoundingClientRect();
  if (!box || (row.kind !== 'session' && row.kind !== 'group')) return;
  openOverlay({
    kind: 'menu',
    menu: row.kind,
    target: withQuestion(cursorTarget()),
    x: box.left + 24,
    y: box.bottom,
  });
}

/** The keys of a tree view, as WAI-ARIA lays them out. `index` is the cursor's row, or -1. */
export function onTreeKey(event: KeyboardEvent, rows: Row[], index: number): void {
  const row = rows[index];
  const goTo = (at: number): void => setCursor(rows[Math.min(Math.max(at, 0), rows.length - 1)]?.key);
  const reorder = (step: 1 | -1): void => {
    const move = row && planStep(useWorkspace.getState(), row, step);
    if (move) performMove(move);
  };
  const activate = (): void => row && activateRow(row);
  const fold = (): void => row && foldRow(row);
  const menu = (): void => row && openRowMenu(row);
  const open = row && 'open' in row ? row.open : undefined;
  const parent = (): number =>
    rows.findLastIndex((other, at) => at < index && other.depth < (row?.depth ?? 0));

  const actions: Record<string, () => void> = {
    ArrowDown: () => (event.altKey ? reorder(1) : goTo(index + 1)),
    ArrowUp: () => (event.altKey ? reorder(-1) : goTo(index - 1)),
    ArrowRight: () => (open === false ? fold() : open && goTo(index + 1)),
    ArrowLeft: () => (open ? fold() : parent() >= 0 && goTo(parent())),
    PageDown: () => goTo(index + PAGE_ROWS),
    PageUp: () => goTo(index - PAGE_ROWS),
    Home: () => goTo(0),
    End: () => goTo(rows.length),
    Enter: activate,
    ' ': activate,
    Escape: () => giveKeyboardTo('panes'),
    F2: () => runCommand(row?.kind === 'group' ? 'group.rename' : 'session.rename'),
    F10: () => event.shiftKey && menu(),
    ContextMenu: menu,
  };
  const action = actions[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}
