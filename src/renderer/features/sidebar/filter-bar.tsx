import { clsx } from 'clsx';
import { ListFilter } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { Button } from '../../ui/button.tsx';
import { CommandButton, useCommandHint } from '../commands/command-button.tsx';
import { runCommand } from '../commands/run.ts';
import { giveKeyboardTo, noteKeyboardIn, useKeyboardTurn } from '../overlays/keyboard.ts';
import { StateIcon } from '../sessions/state-icon.tsx';
import { useWorkspace } from '../workspace/store.ts';
import { clearFilter } from './filter-commands.ts';
import { type Filter, hasStatus, narrows, sessionsWithText, STATUS_FILTERS } from './filter.ts';
import { cursorRow, useRows, useSidebar } from './store.ts';

type ChipProps = (typeof STATUS_FILTERS)[number] & { count: number | undefined; isOn: boolean };

function Chip({ status, label, state, count, isOn }: ChipProps): ReactNode {
  return (
    <button
      type="button"
      aria-label={`${label}: ${count}`}
      aria-pressed={isOn}
      title={useCommandHint(`filter.${status}`, 'sidebar')}
      className={clsx(
        'flex h-6 min-w-0 flex-auto items-center justify-center gap-1 rounded-md border text-xs tabular-nums focus-visible:-outline-offset-1',
        isOn ? 'border-accent bg-accent/10 text-ink' : 'text-muted hover:bg-hover',
      )}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => runCommand(`filter.${status}`)}
    >
      <StateIcon state={state} decorative />
      {count}
    </button>
  );
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.nativeEvent.isComposing) return;
  if (event.key === 'Escape') clearFilter();
  else if (event.key === 'ArrowDown') giveKeyboardTo('sidebar');
  else if (event.key !== 'Enter') return;
  else if (cursorRow()?.kind === 'session') runCommand('list.open');
  event.preventDefault();
}

function Fields({ filter }: { filter: Filter }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const turn = useKeyboardTurn('filter');
  const counts = useWorkspace(
    useShallow(({ sessions }) => {
      const found = [...sessionsWithText(sessions, filter.text).values()];
      return STATUS_FILTERS.map(({ status }) => found.filter((one) => hasStatus(one, status)).length);
    }),
  );
  useEffect(() => {
    if (!turn || document.activeElement === input.current) return;
    input.current?.focus();
    input.current?.select();
  }, [turn]);

  return (
    <div role="search" aria-label="Session filter" className="mx-1.5 mb-1.5 flex shrink-0 flex-col gap-1">
      <div className="relative flex items-center">
        <ListFilter className="pointer-events-none absolute left-2 text-faint" />
        <input
          ref={input}
          aria-label="Filter sessions"
          placeholder="Title, group, agent, branch…"
          maxLength={200}
          spellCheck={false}
          value={filter.text}
          className="field h-7 px-7.5 text-sm"
          onFocus={() => noteKeyboardIn('filter')}
          onChange={({ target }) => useSidebar.setState({ filter: { ...filter, text: target.value } })}
          onKeyDown={onKeyDown}
        />
        <CommandButton id="filter.clear" tabIndex={-1} className="absolute right-0.5" />
      </div>
      <div className="flex gap-1">
        {STATUS_FILTERS.map((chip, index) => (
          <Chip key={chip.status} {...chip} count={counts[index]} isOn={filter.status === chip.status} />
        ))}
      </div>
    </div>
  );
}

export function FilterBar(): ReactNode {
  const filter = useSidebar((state) => state.filter);
  const isEmpty = useRows((rows) => rows.length === 0);
  if (!filter) return null;
  return (
    <>
      <Fields filter={filter} />
      {isEmpty && narrows(filter) && (
        <div role="status" className="flex shrink-0 flex-col items-center gap-3 px-4 py-6 text-sm text-muted">
          No session matches.
          <Button onClick={clearFilter}>Show all</Button>
        </div>
      )}
    </>
  );
}
