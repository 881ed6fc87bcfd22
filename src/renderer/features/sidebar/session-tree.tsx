import { useVirtualizer } from '@tanstack/react-virtual';
import { type DragEvent, type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import { useKeptRow } from '../../ui/use-kept-row.ts';
import { onSidebarKey, openMenu } from '../commands/run.ts';
import { noteKeyboardIn, useKeyboard, useKeyboardTurn } from '../overlays/keyboard.ts';
import { type Dragged, dropTarget, useDragged } from '../sessions/drag.ts';
import { useWorkspace } from '../workspace/store.ts';
import { narrows } from './filter.ts';
import { type Move, planDrop } from './moves.ts';
import { performMove } from './perform-move.ts';
import { DropLine, rowHeight, RowView } from './row-view.tsx';
import { groupTrail, type Row, rowElementId } from './rows.ts';
import { cursorRow, setCursor, useRows, useSidebar } from './store.ts';

/** Room below the last row, to drop a group at the top level. */
const END_PIXELS = 28;

/** Names the group of the top row, once the group's own row has scrolled out of view. */
function Whereabouts({ row }: { row: Row | undefined }): ReactNode {
  return (
    <div aria-hidden className="sticky top-0 z-10 h-0">
      {row?.kind === 'session' && (
        <div className="truncate border-b bg-chrome px-3.5 py-1 text-xs font-medium text-faint">
          {row.archived ? 'Archived' : groupTrail(row.group)}
        </div>
      )}
    </div>
  );
}

export function SessionTree(): ReactNode {
  const tree = useRef<HTMLDivElement>(null);
  const rows = useRows();
  const cursor = useSidebar((state) => state.cursor);
  const filter = useSidebar((state) => state.filter);
  // Every step of a scroll renders, and must not walk the whole list.
  const cursorIndex = useMemo(() => {
    const naming = rows.findIndex((row) => row.kind === 'new-group');
    return naming >= 0 ? naming : rows.findIndex((row) => row.key === cursor);
  }, [rows, cursor]);
  const cursorKey = rows[cursorIndex]?.key;
  const dragging = useDragged(Boolean);
  const [hovered, setHovered] = useState<Move>();
  const drop = dragging ? hovered : undefined;
  const turn = useKeyboardTurn('sidebar');
  // A row that the keyboard moves is kept in view. One that other rows push along is not.
  const followedIndex = useKeyboard(({ area }) => (area === 'sidebar' ? cursorIndex : -1));

  // oxlint-disable-next-line react/incompatible-library -- the React Compiler is not in use
  const list = useVirtualizer({
    count: rows.length,
    overscan: 6,
    paddingStart: 2,
    paddingEnd: END_PIXELS,
    getScrollElement: () => tree.current,
    estimateSize: (index) => rowHeight(rows[index]),
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    // The cursor's row is always in the page: it may be the active descendant, hold an input or be dragged.
    rangeExtractor: useKeptRow(cursorIndex),
  });
  const items = list.getVirtualItems();
  // At the launch there are no rows to scroll to until the list has been measured.
  const isDrawn = items.length > 0;

  useEffect(() => {
    if (!turn) return;
    tree.current?.focus();
    if (!cursorRow()) setCursor(useRows.getState()[0]?.key);
  }, [turn]);
  useEffect(() => {
    if (narrows(filter)) tree.current?.scrollTo(0, 0);
  }, [filter]);
  useEffect(() => {
    if (cursorKey) document.getElementById(rowElementId(cursorKey))?.scrollIntoView({ block: 'nearest' });
  }, [cursorKey, followedIndex, isDrawn]);

  function plan(dragged: Dragged, { currentTarget, clientY }: DragEvent): Move | undefined {
    const y = clientY - currentTarget.getBoundingClientRect().top + currentTarget.scrollTop;
    const item = items.find(({ end }) => y < end);
    return planDrop(
      useWorkspace.getState(),
      dragged,
      item && rows[item.index],
      item ? (y - item.start) / item.size : 0,
    );
  }

  function preview(move: Move | undefined): void {
    setHovered((old) => (old?.key === move?.key && old?.place === move?.place ? old : move));
  }

  return (
    <div
      ref={tree}
      role="tree"
      aria-label="Sessions"
      aria-multiselectable
      aria-activedescendant={cursorKey && rowElementId(cursorKey)}
      tabIndex={0}
      className="min-h-0 flex-1 scroll-pt-7 overflow-x-hidden overflow-y-auto outline-none"
      onFocus={({ target }) => target.matches(':focus-visible') && noteKeyboardIn('sidebar')}
      onKeyDown={(event) => {
        noteKeyboardIn('sidebar');
        onSidebarKey(event);
      }}
      onContextMenu={(event) => openMenu(event, 'sidebar', {})}
      {...dropTarget(plan, preview, performMove)}
    >
      <Whereabouts row={rows[list.range?.startIndex ?? 0]} />
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const row = rows[index];
          return (
            row && (
              <RowView
                key={row.key}
                row={row}
                top={start}
                hasCursor={index === cursorIndex}
                drop={drop?.key === row.key ? drop.place : undefined}
              />
            )
          );
        })}
        {drop?.key === '' && <DropLine left={14} top={list.getTotalSize() - END_PIXELS} />}
      </div>
    </div>
  );
}
