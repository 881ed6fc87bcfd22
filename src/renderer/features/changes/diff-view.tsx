import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { UnfoldVertical } from 'lucide-react';
import { type CSSProperties, type ReactNode, useCallback, useEffect, useMemo, useRef } from 'react';
import { useShallow } from 'zustand/shallow';
import { count } from '../../../shared/numbers.ts';
import { useLayout } from '../layout/store.ts';
import { useColours } from './colours.ts';
import { CommentCard } from './comment-card.tsx';
import { DiffLine } from './diff-line.tsx';
import { keyOf, type Row } from './diff-rows.ts';
import { activate, moveTo } from './keys.ts';
import { OtherContent } from './other-content.tsx';
import { panelOf } from './panel-layout.ts';
import { isSplit, rowsOf, selectionOf, type Shown, useReview } from './store.ts';
import './diff.css';

const HEIGHTS = { same: 18, changed: 18, gap: 24, comment: 74 };

/** One file's lines and comments. Only the rows in view exist. */
export function DiffView({ shown }: { shown: Shown }): ReactNode {
  useColours();
  useLayout((layout) => panelOf(layout).split);
  const { rows, cursor, anchor, side } = useReview(
    useShallow((review) => ({
      rows: rowsOf(review),
      cursor: review.cursor,
      anchor: review.anchor,
      side: review.side,
    })),
  );
  const { at, from, to } = useMemo(() => selectionOf(rows, { cursor, anchor }), [rows, cursor, anchor]);
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => HEIGHTS[(rows[index] as Row).kind],
    getItemKey: useCallback((index: number) => keyOf(rows[index] as Row), [rows]),
    overscan: 10,
    scrollPaddingStart: 40,
    scrollPaddingEnd: 60,
  });
  // The view follows the cursor's moves, and stays put while the agent changes the file.
  useEffect(() => {
    const review = useReview.getState();
    if (cursor) list.scrollToIndex(selectionOf(rowsOf(review), review).at);
  }, [cursor, list]);

  function content(row: Row, index: number): ReactNode {
    const isSelected = index >= from && index <= to;
    if (row.kind === 'comment') return <CommentCard comment={row.comment} isSelected={index === at} />;
    if (row.kind !== 'gap')
      return (
        <DiffLine
          shown={shown}
          row={row}
          index={index}
          split={isSplit(shown)}
          side={side}
          isSelected={isSelected}
        />
      );
    return (
      <button
        type="button"
        tabIndex={-1}
        className={clsx(
          'flex h-6 w-full items-center gap-2 border-l-2 bg-hover px-2.5 font-sans text-xs text-faint hover:bg-selected',
          isSelected ? 'border-accent' : 'border-transparent',
        )}
        onClick={() => (moveTo(index), activate())}
      >
        <UnfoldVertical className="size-3!" /> {count(row.count, 'unchanged line')}
      </button>
    );
  }

  const digits = String(Math.max(shown.lines.old.length, shown.lines.new.length, 10)).length;
  return (
    <div
      ref={scroller}
      role="region"
      aria-label={`Diff of ${shown.file.path}`}
      tabIndex={-1}
      style={{ '--gutter': `${digits + 1.5}ch` } as CSSProperties}
      className="diff min-h-0 flex-1 overflow-y-auto bg-terminal font-mono text-sm/[18px] outline-none"
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ key, index, start }) => (
          <div
            key={key}
            ref={list.measureElement}
            data-index={index}
            className="absolute inset-x-0"
            style={{ top: start }}
          >
            {content(rows[index] as Row, index)}
          </div>
        ))}
      </div>
      <OtherContent shown={shown} />
    </div>
  );
}
