import { Search } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { MAX_QUERY_LENGTH } from '../../../shared/history.ts';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { runCommand } from '../commands/run.ts';
import { attempt } from '../overlays/toast-store.ts';
import { PageFrame } from '../pages/page-frame.tsx';
import { FilterBar } from './filter-bar.tsx';
import { IndexBanner, KeyHints } from './footer.tsx';
import { HitList, LIST_ID, openHit } from './hit-list.tsx';
import { setFilters, settledHit } from './searching.ts';
import { NO_FILTERS, selectedIndex, useHistory } from './store.ts';

const MOVES: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, PageDown: 8, PageUp: -8 };
const HINTS = [
  ['↑ ↓', 'Move'],
  ['Enter', 'Read'],
  ['Mod+Enter', 'Resume'],
  ['Alt+Enter', 'Fork'],
  ['Tab', 'Filters'],
];

function move(by: number): void {
  const state = useHistory.getState();
  const hits = state.found?.hits ?? [];
  const to = Math.max(Math.min(selectedIndex(state) + by, hits.length - 1), 0);
  useHistory.setState({ selected: hits[to]?.conversation.source });
}

async function enter({ altKey, ctrlKey, metaKey }: KeyboardEvent): Promise<void> {
  const hit = await settledHit();
  if (altKey) runCommand('history.fork');
  else if (ctrlKey || metaKey) runCommand('history.resume');
  else if (hit) openHit(hit);
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.nativeEvent.isComposing) return;
  const by = MOVES[event.key];
  if (by) move(by);
  else if (event.key === 'Enter' && !event.repeat) attempt(enter(event));
  else return;
  event.preventDefault();
}

function Results({ onCleared }: { onCleared(): void }): ReactNode {
  const { found, error, index } = useHistory();
  if (error) {
    return (
      <Notice title="The search failed" text={error}>
        <Button onClick={() => setFilters({})}>Try again</Button>
      </Notice>
    );
  }
  if (found?.hits.length) return <HitList hits={found.hits} hasMore={found.hasMore} />;
  if (!found || !index) return null;
  if (!index.isCurrent)
    return <Notice title="Nothing yet" text="Results appear here as conversations are indexed." />;
  if (!found.isWhole) return null;
  const { query, tool, project, days } = found.filters;
  if (tool || project || days) {
    return (
      <Notice title="No conversation matches" text="There is none within these filters.">
        <Button onClick={() => (setFilters(NO_FILTERS), onCleared())}>Clear filters</Button>
      </Notice>
    );
  }
  return query.trim() ? (
    <Notice
      title="No conversation matches"
      text="Try fewer words. Each is found at the start of a word, or of a part of an identifier."
    />
  ) : (
    <Notice
      title="No conversations yet"
      text="What you and your agents say can be searched here, whether or not they ran in Muster."
    >
      <Button onClick={() => runCommand('session.new')}>New session</Button>
    </Notice>
  );
}

export function SearchView(): ReactNode {
  const query = useHistory((state) => state.filters.query);
  const count = useHistory((state) => state.found?.hits.length ?? 0);
  const hasMore = useHistory((state) => state.found?.hasMore);
  const answered = useHistory((state) => state.found?.filters.query);
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => box.current?.select(), []);
  return (
    <PageFrame title="History">
      <div className="flex shrink-0 items-center gap-2.5 border-b pr-2.5 pl-4">
        <Search className="text-faint" />
        <input
          ref={box}
          data-autofocus
          role="combobox"
          aria-label="Search all conversations"
          aria-expanded={count > 0}
          aria-controls={count > 0 ? LIST_ID : undefined}
          aria-activedescendant={count > 0 ? `${LIST_ID}-active` : undefined}
          placeholder="Search all conversations"
          spellCheck={false}
          maxLength={MAX_QUERY_LENGTH}
          value={query}
          className="h-12 min-w-0 flex-1 text-lg outline-none"
          onChange={(event) => setFilters({ query: event.target.value })}
          onKeyDown={onKeyDown}
        />
        <FilterBar />
      </div>
      <IndexBanner />
      <div data-answers={answered} aria-busy={answered !== query} className="flex min-h-0 flex-1 flex-col">
        <Results onCleared={() => box.current?.focus()} />
      </div>
      <KeyHints hints={HINTS}>
        {count > 0 && `${count}${hasMore ? '+' : ''} ${count === 1 ? 'conversation' : 'conversations'}`}
      </KeyHints>
    </PageFrame>
  );
}
