import { ListFilter } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { Button } from '../../ui/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { KeyCap } from '../commands/key-cap.tsx';
import { runCommand } from '../commands/run.ts';
import { showSession } from '../layout/store.ts';
import { useKeyboard } from '../overlays/keyboard.ts';
import { PageFrame } from '../pages/page-frame.tsx';
import { setPageTarget } from '../pages/store.ts';
import { useWorkspace } from '../workspace/store.ts';
import { CardGrid } from './card-grid.tsx';
import { type Section, sectionsOf } from './rows.ts';
import { setCursor, setGrouping, useOverview } from './store.ts';

const GROUPINGS = [
  ['state', 'By state'],
  ['group', 'By group'],
] as const;

/** While a name is edited the cards hold still, as one that moved would lose what was typed. */
function useSections(query: string): Section[] {
  const sessions = useWorkspace((state) => state.sessions);
  const groups = useWorkspace((state) => state.groups);
  const grouping = useOverview((state) => state.grouping);
  const isEditing = useKeyboard(({ edit }) => edit?.kind === 'card');
  const sections = useMemo(
    () => sectionsOf(sessions, groups, grouping, query),
    [sessions, groups, grouping, query],
  );
  const [held, setHeld] = useState<Section[]>();
  if (isEditing !== Boolean(held)) setHeld(isEditing ? sections : undefined);
  return held ?? sections;
}

/** The cursor stays on its session wherever that moves. If that goes, it takes the card that is now in its place. */
function useCursor(sections: Section[]): string | undefined {
  const wanted = useOverview((state) => state.cursor);
  const [place, setPlace] = useState(0);
  const order = sections.flatMap(({ ids }) => ids);
  const found = wanted ? order.indexOf(wanted) : 0;
  if (found >= 0 && found !== place) setPlace(found);
  const cursor = order[found >= 0 ? found : place] ?? order.at(-1);
  useEffect(() => {
    if (cursor && cursor !== wanted) setCursor(cursor);
    setPageTarget(cursor ? { sessionId: cursor, isCard: true } : {});
  }, [cursor, wanted]);
  return cursor;
}

export function OverviewPage(): ReactNode {
  const [query, setQuery] = useState('');
  const grouping = useOverview((state) => state.grouping);
  const sections = useSections(query);
  const cursor = useCursor(sections);
  const filter = useRef<HTMLInputElement>(null);
  const grid = useRef<HTMLDivElement>(null);

  const hasCards = cursor !== undefined;
  useEffect(() => {
    // What had the focus has gone with the last card, or with the empty page.
    if (document.activeElement === document.body) (grid.current ?? filter.current)?.focus();
  }, [hasCards]);

  function changeQuery(text: string): void {
    if (text) setCursor(undefined);
    setQuery(text);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const isInFilter = event.target === filter.current;
    if (event.nativeEvent.isComposing || (!isInFilter && event.target instanceof HTMLInputElement)) return;
    if (event.key === '/' && !isInFilter) filter.current?.select();
    else if (event.key === 'Escape' && (query || (isInFilter && hasCards))) {
      flushSync(() => changeQuery(''));
      grid.current?.focus();
    } else if (event.key === 'ArrowDown' && isInFilter) grid.current?.focus();
    else if (event.key === 'Enter' && isInFilter && cursor) showSession(cursor);
    else return;
    event.preventDefault();
  }

  const controls = (
    <>
      <label className="relative ml-auto flex w-56 min-w-24 items-center text-sm">
        <ListFilter className="pointer-events-none absolute left-2 text-faint" />
        <input
          ref={filter}
          aria-label="Filter the sessions"
          placeholder="Filter"
          spellCheck={false}
          value={query}
          className="field h-7 border-line px-7"
          onChange={(event) => changeQuery(event.target.value)}
        />
        <span className="pointer-events-none absolute right-1.5 flex text-faint">
          {!query && <KeyCap name="/" />}
        </span>
      </label>
      <Segmented
        label="Grouping"
        title="Grouping (v)"
        value={grouping}
        options={GROUPINGS}
        onChange={setGrouping}
      />
    </>
  );

  return (
    <PageFrame title="Overview" controls={controls} onKeyDown={onKeyDown}>
      {cursor ? (
        <CardGrid grid={grid} sections={sections} cursor={cursor} arrangement={`${grouping} ${query}`} />
      ) : query ? (
        <Notice title="No session matches" text="Try a title, group, agent, folder, branch or state.">
          <Button onClick={() => changeQuery('')}>Clear the filter</Button>
        </Notice>
      ) : (
        <Notice
          title="No sessions yet"
          text="Each session shows here as a card, with its last lines as they come."
        >
          <Button data-autofocus variant="primary" onClick={() => runCommand('session.new')}>
            New session…
          </Button>
        </Notice>
      )}
    </PageFrame>
  );
}
