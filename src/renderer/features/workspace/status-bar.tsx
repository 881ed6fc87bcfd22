import type { ReactNode } from 'react';
import { CommandButton } from '../commands/command-button.tsx';
import { runCommand } from '../commands/run.ts';
import { ProfileButton } from '../profiles/profile-button.tsx';
import { useCounts } from '../sessions/state-counts.tsx';
import { StateIcon } from '../sessions/state-icon.tsx';
import { COUNTED_STATES, STATE_LABELS } from '../sessions/states.ts';

const FILTERS = {
  blocked: 'filter.waiting',
  finished: 'filter.waiting',
  failed: 'filter.error',
  working: 'filter.running',
} as const;

export function StatusBar(): ReactNode {
  const counts = useCounts(() => true);
  return (
    <footer className="flex h-8 shrink-0 items-center gap-0.5 border-t pr-1.5 pl-3 text-sm text-muted">
      <div
        role="status"
        aria-label="Sessions by state"
        className="flex h-6 min-w-0 flex-1 flex-wrap gap-x-1 overflow-hidden leading-6 whitespace-nowrap tabular-nums"
      >
        <span className="mr-1.5 text-faint max-md:hidden">
          {counts.total || 'No'} {counts.total === 1 ? 'session' : 'sessions'}
        </span>
        {COUNTED_STATES.filter((state) => counts[state] > 0).map((state) => (
          <button
            key={state}
            type="button"
            title="Filter the sidebar"
            className="flex items-center gap-1.5 rounded-sm px-1.5 -outline-offset-2 hover:bg-selected hover:text-ink"
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => runCommand(FILTERS[state])}
          >
            <StateIcon state={state} decorative />
            {counts[state]} {STATE_LABELS[state].toLowerCase()}
          </button>
        ))}
      </div>
      <ProfileButton />
      <CommandButton id="app.shortcuts" />
      <CommandButton id="app.settings" />
    </footer>
  );
}
