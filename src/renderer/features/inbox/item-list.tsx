import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { memo, type ReactNode, type RefObject, useEffect } from 'react';
import type { InboxItem } from '../../../shared/inbox.ts';
import { useKeptRow } from '../../ui/use-kept-row.ts';
import { openMenu } from '../commands/run.ts';
import { Age } from '../sessions/age.tsx';
import { AsideMark } from './aside-mark.tsx';
import { ItemIcon, KIND_LABELS } from './item-icon.tsx';
import { select } from './store.ts';

const ROW_PIXELS = 52;

const elementId = (item: InboxItem): string => `inbox-${item.id}`;

const RowContent = memo(function RowContent({ item }: { item: InboxItem }): ReactNode {
  return (
    <>
      <div className="flex items-center gap-2">
        <ItemIcon item={item} />
        <span className="mr-auto truncate font-medium">{item.title}</span>
        <AsideMark {...item} />
        <span className="shrink-0 text-xs text-faint tabular-nums">
          <span className="@max-3xl:sr-only">{KIND_LABELS[item.kind]} · </span>
          <Age since={item.at} />
        </span>
      </div>
      <div className="truncate pl-5.5 text-sm text-muted">{item.summary || 'Its turn ended'}</div>
    </>
  );
});

interface ItemListProps {
  scroller: RefObject<HTMLDivElement | null>;
  label: string;
  items: InboxItem[];
  /** -1 if the selected item is no longer among them. */
  selectedIndex: number;
}

export function ItemList({ scroller, label, items, selectedIndex }: ItemListProps): ReactNode {
  // oxlint-disable-next-line react/incompatible-library -- the React Compiler is not in use
  const list = useVirtualizer({
    count: items.length,
    overscan: 2,
    paddingStart: 6,
    paddingEnd: 6,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PIXELS,
    // The active descendant is always in the page.
    rangeExtractor: useKeptRow(selectedIndex),
  });
  const selected = items[selectedIndex];
  const activeId = selected && elementId(selected);
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);

  return (
    <div
      ref={scroller}
      data-autofocus
      role={items.length > 0 ? 'listbox' : 'group'}
      aria-label={label}
      aria-activedescendant={activeId}
      tabIndex={0}
      className="group/list min-h-0 flex-1 scroll-py-1.5 overflow-y-auto outline-none"
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start }) => {
          const item = items[index];
          return (
            item && (
              <div
                key={item.id}
                id={elementId(item)}
                role="option"
                aria-selected={item === selected}
                aria-posinset={index + 1}
                aria-setsize={items.length}
                data-kind={item.kind}
                style={{ top: start, height: ROW_PIXELS - 2 }}
                className={clsx(
                  'absolute inset-x-1.5 flex flex-col justify-center rounded-md px-2 -outline-offset-1 outline-accent',
                  item === selected
                    ? 'bg-selected group-focus-visible/list:outline-[1.5px]'
                    : 'hover:bg-hover',
                )}
                onClick={() => select(item)}
                onContextMenu={(event) =>
                  item.kind !== 'escalation' && openMenu(event, 'session', { sessionId: item.sessionId })
                }
              >
                <RowContent item={item} />
              </div>
            )
          );
        })}
      </div>
    </div>
  );
}
