import { useVirtualizer } from '@tanstack/react-virtual';
import { clsx } from 'clsx';
import { type ReactNode, useEffect, useRef } from 'react';
import type { Hit, Snippet } from '../../../shared/history.ts';
import { splitAt } from '../../../shared/spans.ts';
import { Facts, titleOf, When } from './facts.tsx';
import { loadMore } from './searching.ts';
import { selectedIndex, setReading, useHistory } from './store.ts';

const ROW_HEIGHT = 76;
export const LIST_ID = 'history-hits';

const SPEAKERS: Record<Snippet['kind'], string> = {
  user: 'You',
  assistant: 'Agent',
  reasoning: 'Thinking',
  'tool-call': 'Tool',
  'tool-result': 'Output',
  error: 'Error',
  interrupted: 'Interrupted',
};

export function openHit({ conversation: { source }, snippet }: Hit): void {
  const query = useHistory.getState().found?.filters.query.trim() ?? '';
  useHistory.setState({ selected: source });
  setReading({ source, position: snippet.position, query });
}

function HitContent({ hit: { conversation, snippet } }: { hit: Hit }): ReactNode {
  return (
    <>
      <div className="flex items-baseline gap-4">
        <span className="flex-1 truncate font-medium">{titleOf(conversation)}</span>
        <When at={conversation.updatedAt} />
      </div>
      <p className="mb-0.5 truncate text-muted">
        <span className="text-faint">{SPEAKERS[snippet.kind]}: </span>
        {splitAt(snippet.text, snippet.matches).map((piece, index) =>
          index % 2 ? <mark key={index}>{piece}</mark> : piece,
        )}
      </p>
      <Facts conversation={conversation} />
    </>
  );
}

/** The search box keeps the focus, and works this list. */
export function HitList({ hits, hasMore }: { hits: Hit[]; hasMore: boolean }): ReactNode {
  const active = useHistory(selectedIndex);
  const filters = useHistory((state) => state.found?.filters);
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library
  const list = useVirtualizer({
    count: hits.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
    paddingStart: 6,
    paddingEnd: 6,
    scrollPaddingStart: 6,
    scrollPaddingEnd: 6,
  });
  const items = list.getVirtualItems();
  const isNearEnd = items.at(-1)?.index === hits.length - 1;
  useEffect(() => list.scrollToIndex(active), [active, filters, list]);
  useEffect(() => void (isNearEnd && loadMore()), [isNearEnd, hits]);

  return (
    <div
      ref={scroller}
      id={LIST_ID}
      role="listbox"
      aria-label="Conversations"
      tabIndex={-1}
      className="min-h-0 flex-1 overflow-y-auto px-1.5 outline-none"
      onMouseDown={(event) => event.preventDefault()}
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {items.map(({ index, start }) => {
          const hit = hits[index] as Hit;
          return (
            <div
              key={hit.conversation.source}
              id={index === active ? `${LIST_ID}-active` : undefined}
              role="option"
              aria-selected={index === active}
              aria-posinset={index + 1}
              aria-setsize={hasMore ? -1 : hits.length}
              className={clsx(
                'absolute inset-x-0 flex flex-col justify-center rounded-md px-2.5',
                index === active ? 'bg-selected' : 'hover:bg-hover',
              )}
              style={{ top: start, height: ROW_HEIGHT }}
              onClick={() => openHit(hit)}
            >
              <HitContent hit={hit} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
