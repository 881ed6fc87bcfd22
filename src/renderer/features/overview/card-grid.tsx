import { useVirtualizer } from '@tanstack/react-virtual';
import {
  type ReactNode,
  type RefObject,
  useCallback,
  useEffect,
  useLayoutEffect,
  useMemo,
  useState,
} from 'react';
import { FormError } from '../../ui/form.tsx';
import { useKeptRow } from '../../ui/use-kept-row.ts';
import { StateIcon } from '../sessions/state-icon.tsx';
import { Card, CARD_PIXELS, cardElementId } from './card.tsx';
import { useFollowedLines } from './follow-lines.ts';
import { onGridKey } from './grid-keys.ts';
import { rowsOf, type Section } from './rows.ts';
import { setCursor } from './store.ts';

const MIN_CARD_WIDTH = 270;
const GAP = 12;
const HEADING_PIXELS = 36;

function useColumns(grid: RefObject<HTMLElement | null>): number {
  const [columns, setColumns] = useState(1);
  useLayoutEffect(() => {
    const element = grid.current;
    if (!element) return;
    // With the scroll bar, which comes and goes with the number of columns.
    const measure = (): void =>
      setColumns(Math.max(Math.floor((element.offsetWidth - GAP) / (MIN_CARD_WIDTH + GAP)), 1));
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [grid]);
  return columns;
}

function Heading({ section, columns }: { section: Section; columns: number }): ReactNode {
  return (
    <div
      role="rowheader"
      aria-colspan={columns}
      className="col-span-full flex h-9 items-center gap-2 px-1 text-sm font-medium"
    >
      {section.state && <StateIcon state={section.state} decorative />}
      <span className="truncate">{section.label}</span>{' '}
      <span className="font-normal text-faint tabular-nums">{section.ids.length}</span>
    </div>
  );
}

interface CardGridProps {
  grid: RefObject<HTMLDivElement | null>;
  sections: Section[];
  cursor: string;
  /** The cursor is scrolled into sight when this changes, and not when a card moves by itself. */
  arrangement: string;
}

export function CardGrid({ grid, sections, cursor, arrangement }: CardGridProps): ReactNode {
  const columns = useColumns(grid);
  const rows = useMemo(() => rowsOf(sections, columns), [sections, columns]);
  const cursorRow = rows.findIndex(({ ids }) => ids.includes(cursor));
  const [moves, setMoves] = useState(0);

  // oxlint-disable-next-line react/incompatible-library -- the React Compiler is not in use
  const list = useVirtualizer({
    count: rows.length,
    overscan: 1,
    paddingStart: 4,
    paddingEnd: 4,
    getScrollElement: () => grid.current,
    estimateSize: (index) => (rows[index]?.heading ? HEADING_PIXELS : CARD_PIXELS + GAP),
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    // The cursor's card is always in the page, as the grid's active descendant.
    rangeExtractor: useKeptRow(cursorRow),
  });
  const items = list.getVirtualItems();
  const inSight = list.range ? rows.slice(list.range.startIndex, list.range.endIndex + 1) : [];
  const problem = useFollowedLines(inSight.flatMap(({ ids }) => ids));

  const isDrawn = items.length > 0;
  useEffect(() => {
    grid.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  }, [grid, moves, arrangement, columns, isDrawn]);

  function goTo(id = cursor): void {
    setCursor(id);
    setMoves(moves + 1);
  }

  return (
    <>
      <div
        ref={grid}
        role="grid"
        aria-label="Session cards"
        aria-rowcount={rows.length}
        aria-activedescendant={isDrawn ? cardElementId(cursor) : undefined}
        tabIndex={0}
        data-autofocus
        className="group/grid min-h-0 flex-1 overflow-x-hidden overflow-y-auto outline-none"
        onKeyDown={(event) => onGridKey(event, rows, cursor, goTo)}
      >
        <div className="relative" style={{ height: list.getTotalSize() }}>
          {items.map(({ index, key, start }) => {
            const { heading, ids = [] } = rows[index] ?? {};
            return (
              <div
                key={key}
                role="row"
                aria-rowindex={index + 1}
                className="absolute inset-x-3 grid"
                style={{ top: start, gap: GAP, gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))` }}
              >
                {heading && <Heading section={heading} columns={columns} />}
                {ids.map((id) => (
                  <Card key={id} id={id} hasCursor={id === cursor} />
                ))}
              </div>
            );
          })}
        </div>
      </div>
      <FormError
        message={problem && `The last lines may be out of date, and are being asked for again. ${problem}`}
      />
    </>
  );
}
