import type { Command } from '../commands/command.ts';
import { giveKeyboardTo } from '../overlays/keyboard.ts';
import { openOverlay } from '../overlays/store.ts';
import { withQuestion } from '../questions/commands.ts';
import { useWorkspace } from '../workspace/store.ts';
import { clearFilter } from './filter-commands.ts';
import { narrows } from './filter.ts';
import { planStep } from './moves.ts';
import { shownPlacements } from './outline.ts';
import { performMove } from './perform-move.ts';
import { type Row, rowElementId } from './rows.ts';
import { selectAll, selectUpTo, toggleSelected } from './selection.ts';
import {
  activateRow,
  clearSelection,
  cursorIndex,
  cursorRow,
  cursorTarget,
  foldRow,
  selectedIds,
  setCursor,
  useRows,
  useSidebar,
} from './store.ts';

const PAGE_ROWS = 10;

function rowAt(index: number): Row | undefined {
  const rows = useRows.getState();
  return rows[Math.min(Math.max(index, 0), rows.length - 1)];
}

const go = (step: number) => (): void => setCursor(rowAt(cursorIndex() + step)?.key);
const isOpen = (row: Row): boolean | undefined => ('open' in row ? row.open : undefined);

function onRow(act: (row: Row) => void, step = 0): () => void {
  return () => {
    const row = step ? rowAt(cursorIndex() + step) : cursorRow();
    if (row) act(row);
  };
}

function foldOrClimb(row: Row): void {
  if (isOpen(row) && !narrows(useSidebar.getState().filter)) return foldRow(row);
  const above = useRows.getState().slice(0, cursorIndex());
  setCursor((above.findLast(({ depth }) => depth < row.depth) ?? row).key);
}

function reorder(step: 1 | -1): () => void {
  return onRow((row) => {
    const lists = { groups: useWorkspace.getState().groups, placements: shownPlacements() };
    const move = planStep(lists, row, step, selectedIds());
    if (move) performMove(move);
  });
}

function openRowMenu(row: Row): void {
  const box = document.getElementById(rowElementId(row.key))?.getBoundingClientRect();
  const target = withQuestion(cursorTarget());
  const menu = target.group ? 'group' : (target.sessionId ?? target.sessionIds) ? 'session' : 'sidebar';
  if (box) openOverlay({ kind: 'menu', menu, target, x: box.left + 24, y: box.bottom });
}

function leave(): void {
  const { selected, filter } = useSidebar.getState();
  if (selected.size > 0) clearSelection();
  else if (filter) clearFilter();
  else giveKeyboardTo('panes');
}

const IN_LIST = { menu: 'View', unlisted: true, sidebarOnly: true } as const;

function step<Name extends string>(
  name: Name,
  label: string,
  run: () => void,
  repeats = false,
): Command & { id: `list.${Name}` } {
  return { id: `list.${name}`, label, ...IN_LIST, repeats, action: () => run };
}

/** One key for several commands, which runs the first of them that applies. */
export function firstOf<Name extends string>(
  name: Name,
  label: string,
  commands: Command[],
): Command & { id: `list.${Name}` } {
  return {
    id: `list.${name}`,
    label,
    ...IN_LIST,
    standsFor: commands.map(({ id }) => id),
    needs: commands[0]?.needs,
    action: (target) => commands.map((command) => command.action(target)).find(Boolean),
  };
}

/** Moving about the session list, and selecting in it. */
export const listCommands = [
  step('down', 'Next row', go(1), true),
  step('up', 'Previous row', go(-1), true),
  step('pageDown', 'Ten rows down', go(PAGE_ROWS), true),
  step('pageUp', 'Ten rows up', go(-PAGE_ROWS), true),
  step('first', 'First row', go(-Infinity)),
  step('last', 'Last row', go(Infinity)),
  step('fold', 'Fold, or go to the row above', onRow(foldOrClimb)),
  step(
    'unfold',
    'Unfold, or go inside',
    onRow((row) => (isOpen(row) === false ? foldRow(row) : isOpen(row) && go(1)())),
  ),
  step(
    'toggleFold',
    'Fold or unfold',
    onRow((row) => isOpen(row) !== undefined && foldRow(row)),
  ),
  step('open', 'Open', onRow(activateRow)),
  step('menu', 'All actions', onRow(openRowMenu)),
  step('leave', 'Clear selection or filter, or leave', leave),
  step('select', 'Select or deselect', onRow(toggleSelected)),
  step('selectDown', 'Select downwards', onRow(selectUpTo, 1), true),
  step('selectUp', 'Select upwards', onRow(selectUpTo, -1), true),
  step('selectAll', 'Select all', selectAll),
  step('moveDown', 'Move down', reorder(1), true),
  step('moveUp', 'Move up', reorder(-1), true),
];
