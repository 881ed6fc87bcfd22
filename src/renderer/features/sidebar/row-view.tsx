import { clsx } from 'clsx';
import { type DragEvent, memo, type MouseEvent, type ReactNode } from 'react';
import { groupLabel } from '../../../shared/group.ts';
import { statusLine } from '../../../shared/session.ts';
import type { Target } from '../commands/command.ts';
import { openMenu, runCommand } from '../commands/run.ts';
import { isHostGroup, STATE_LABELS, useLostHost } from '../hosts/store.ts';
import { focusedSessionId, useLayout } from '../layout/store.ts';
import { giveKeyboardTo, useIsEditing, useKeyboard } from '../overlays/keyboard.ts';
import { useOverlay } from '../overlays/store.ts';
import { cssColor } from '../sessions/colors.ts';
import { startDrag } from '../sessions/drag.ts';
import { stateLabel } from '../sessions/states.ts';
import { useSession } from '../workspace/store.ts';
import type { Place } from './moves.ts';
import { ArchiveContent, GroupContent, NewGroupContent, SessionContent } from './row-content.tsx';
import { type Row, rowElementId } from './rows.ts';
import { selectUpTo, toggleSelected } from './selection.ts';
import { activateRow, clearSelection, cursorTarget, setCursor, useSidebar } from './store.ts';

const INDENT_PIXELS = 12;
const GUIDE_PIXELS = 11;
const MAX_GUIDES = 4;
/** Deeper rows are indented no further, so that their text keeps some room. */
const MAX_INDENT_LEVELS = 6;

export const rowHeight = (row: Row | undefined): number => (row?.kind === 'session' ? 46 : 30);

interface RowViewProps {
  row: Row;
  top: number;
  hasCursor: boolean;
  /** Where a drop would land, relative to this row. */
  drop: Place | undefined;
}

export const RowView = memo(function RowView({ row, top, hasCursor, drop }: RowViewProps): ReactNode {
  const session = useSession(row.kind === 'session' ? row.id : null);
  const group = row.kind === 'group' ? row.path : undefined;
  const isShown = useLayout((layout) => focusedSessionId(layout) === session?.id);
  const isPicked = useSidebar(({ selected }) => selected.has(session?.id ?? ''));
  const isSelected = useSidebar(({ selected }) => isPicked || (isShown && selected.size === 0));
  const hasKeys = useKeyboard(({ area }) => hasCursor && (area === 'sidebar' || area === 'filter'));
  const editing = useIsEditing(session ? 'session' : 'group', session?.id ?? group ?? '');
  const hasMenu = useOverlay((overlay) => hasCursor && overlay?.kind === 'menu' && overlay.menu === row.kind);
  const lost = useLostHost(group && isHostGroup(group) ? groupLabel(group) : undefined);
  const target = { sessionId: session?.id, group };
  const label =
    session?.title ?? (group ? groupLabel(group) : row.kind === 'archive' ? 'Archived' : 'New group');
  const generation = row.kind === 'session' ? row.generation : 0;
  // A child steps in by half as much again, to clear the line that leads down from its parent.
  const indentOf = (level: number): number =>
    8 + Math.min(row.depth - generation + level * 1.5, MAX_INDENT_LEVELS) * INDENT_PIXELS;
  const indent = indentOf(generation);

  function onClick(event: MouseEvent): void {
    if (session && event.altKey) return runCommand('session.openRight', target);
    if (!(event.shiftKey || event.ctrlKey || event.metaKey)) return activateRow(row);
    // After any other click the keyboard goes back to the panes.
    event.stopPropagation();
    (event.shiftKey ? selectUpTo : toggleSelected)(row);
    giveKeyboardTo('sidebar');
  }

  /** A row outside the selection is taken by itself. */
  function take(): Target {
    if (!isPicked) clearSelection();
    setCursor(row.key);
    return cursorTarget();
  }

  function onContextMenu(event: MouseEvent): void {
    if (row.kind === 'session' || row.kind === 'group') openMenu(event, row.kind, take());
  }

  function onDragStart(event: DragEvent): void {
    // The cursor's row stays in the page while the list scrolls, as a drag's source must.
    const { sessionIds: ids } = take();
    if (session)
      startDrag(event, { kind: 'session', id: session.id, ids }, ids ? `${ids.length} sessions` : label);
    if (group) startDrag(event, { kind: 'group', path: group }, label);
  }

  return (
    <div
      id={rowElementId(row.key)}
      role="treeitem"
      aria-label={label}
      aria-description={
        session
          ? [stateLabel(session), session.tool, statusLine(session)].filter(Boolean).join(', ')
          : lost && STATE_LABELS[lost.state]
      }
      aria-level={row.depth + 1}
      aria-selected={isSelected}
      aria-current={isShown}
      aria-expanded={'open' in row ? row.open : undefined}
      data-row={row.kind}
      data-session-id={session?.id}
      data-state={session?.state}
      data-group={group}
      data-in-group={session?.group}
      data-drop={drop}
      draggable={Boolean(session ?? group) && !editing}
      style={{ top, height: rowHeight(row) - 1, paddingLeft: indent }}
      className={clsx(
        'group absolute inset-x-1.5 flex items-center gap-1.5 rounded-md pr-2 -outline-offset-1 outline-accent contain-layout contain-size',
        !session && 'text-sm font-medium text-muted',
        drop === 'into' || isPicked ? 'bg-accent/12' : isSelected ? 'bg-selected' : 'hover:bg-hover',
        (drop === 'into' || hasMenu) && 'outline-[1.5px]',
        hasKeys && 'in-[nav:has([role=tree]:focus,input:focus)]:outline-[1.5px]',
      )}
      onClick={onClick}
      onAuxClick={({ button }) => button === 1 && runCommand('session.openRight', target)}
      onDoubleClick={({ shiftKey, ctrlKey, metaKey }) =>
        !(shiftKey || ctrlKey || metaKey) && runCommand('session.rename', target)
      }
      onContextMenu={onContextMenu}
      onDragStart={onDragStart}
    >
      {session && row.kind === 'session' && <SessionContent row={row} session={session} editing={editing} />}
      {session?.color && (
        <span
          data-color
          style={{ background: cssColor(session.color) }}
          className="absolute inset-y-2 left-1 w-[3px] rounded-full"
        />
      )}
      {Array.from({ length: Math.min(generation, MAX_GUIDES) }, (_, level) => (
        <span
          key={level}
          style={{ left: indentOf(level + 1) - GUIDE_PIXELS }}
          className="absolute -top-px bottom-0 border-l border-line-strong"
        />
      ))}
      {row.kind === 'group' && <GroupContent path={row.path} open={row.open} editing={editing} />}
      {row.kind === 'new-group' && <NewGroupContent parent={row.parent} />}
      {row.kind === 'archive' && <ArchiveContent open={row.open} count={row.count} />}
      {drop && drop !== 'into' && <DropLine left={indent} top={drop === 'before' ? 0 : rowHeight(row)} />}
    </div>
  );
});

export function DropLine({ left, top }: { left: number; top: number }): ReactNode {
  return (
    <div
      style={{ left, top }}
      className="pointer-events-none absolute right-1 z-10 -mt-px h-0.5 rounded-full bg-accent"
    >
      <div className="-mt-0.5 -ml-1 size-1.5 rounded-full bg-accent" />
    </div>
  );
}
