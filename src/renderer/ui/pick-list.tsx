import { clsx } from 'clsx';
import { Search } from 'lucide-react';
import { Fragment, type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { search } from './search.ts';

/** More are drawn as the end comes into view. */
const PAGE = 20;
const ROW_PIXELS = 32;

export interface Choice {
  key: string;
  section: string;
  /** What the search looks at first. */
  name: string;
  /** What else finds it. */
  keywords?: string;
  content: ReactNode;
  pick(): void;
}

interface PickListProps {
  placeholder: string;
  /** Shown when nothing matches. */
  emptyText: string | ((query: string) => string);
  choices(query: string): Choice[];
  /** The start of a query that is for `choices` alone, and is not searched for. */
  prefix?: RegExp;
  onPick?(choice: Choice, withShift: boolean): void;
}

function scrollTo(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

/** A search box over a list that is worked with the arrow keys and Enter. */
export function PickList(props: PickListProps): ReactNode {
  const { placeholder, emptyText, choices, prefix, onPick = (choice) => choice.pick() } = props;
  const id = useId();
  const [query, setQuery] = useState('');
  // By key, so that a list that changes under the user does not change what Enter picks.
  const [activeKey, setActiveKey] = useState<string>();
  const [drawn, setDrawn] = useState(PAGE);
  const text = prefix ? query.replace(prefix, '') : query;
  const found = search(choices(query), text);
  const active = Math.max(
    found.findIndex((choice) => choice.key === activeKey),
    0,
  );
  const shown = found.slice(0, Math.max(drawn, active + 2));

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    const choice = shown[active];
    if (event.key === 'Enter' && choice) onPick(choice, event.shiftKey);
    else if (event.key === 'ArrowDown') setActiveKey(shown[(active + 1) % shown.length]?.key);
    else if (event.key === 'ArrowUp') setActiveKey(shown.at(active - 1)?.key);
    else return;
    event.preventDefault();
  }

  return (
    <>
      <div className="flex shrink-0 items-center gap-2.5 border-b px-4 text-faint">
        <Search />
        <input
          role="combobox"
          aria-label={placeholder}
          aria-expanded
          aria-controls={id}
          aria-activedescendant={shown.length ? `${id}-${active}` : undefined}
          placeholder={placeholder}
          maxLength={500}
          spellCheck={false}
          value={query}
          className="h-12 min-w-0 flex-1 text-lg text-ink outline-none"
          onChange={(event) => {
            setQuery(event.target.value);
            setActiveKey(undefined);
            setDrawn(PAGE);
          }}
          onKeyDown={onKeyDown}
        />
      </div>
      <div
        id={id}
        role="listbox"
        aria-label="Results"
        className="max-h-105 scroll-py-9 overflow-y-auto p-1.5 empty:hidden"
        onScroll={({ currentTarget: { scrollTop, clientHeight } }) =>
          setDrawn(Math.max(drawn, Math.ceil((scrollTop + clientHeight) / ROW_PIXELS / PAGE + 0.25) * PAGE))
        }
      >
        {shown.map((choice, index) => (
          <Fragment key={choice.key}>
            {!text.trim() && choice.section !== shown[index - 1]?.section && (
              <div aria-hidden className="px-2.5 pt-2 pb-1 text-xs font-medium text-faint">
                {choice.section}
              </div>
            )}
            <div
              id={`${id}-${index}`}
              ref={index === active ? scrollTo : undefined}
              role="option"
              aria-selected={index === active}
              className={clsx(
                'flex h-8 items-center gap-2.5 rounded-md px-2.5',
                index === active && 'bg-selected',
              )}
              onMouseMove={() => setActiveKey(choice.key)}
              onClick={({ shiftKey }) => onPick(choice, shiftKey)}
            >
              {choice.content}
            </div>
          </Fragment>
        ))}
      </div>
      {shown.length === 0 && (
        <p className="px-4 py-8 text-center text-muted">
          {typeof emptyText === 'string' ? emptyText : emptyText(query)}
        </p>
      )}
    </>
  );
}
