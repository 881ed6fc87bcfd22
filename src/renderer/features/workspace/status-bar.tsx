import type { ReactNode } from 'react';
import { CommandButton } from '../commands/command-button.tsx';
import { ProfileButton } from '../profiles/profile-button.tsx';
import { useCounts } from '../sessions/state-counts.tsx';
import { StateIcon } from '../sessions/state-icon.tsx';
import { COUNTED_STATES, STATE_LABELS } from '../sessions/states.ts';

export function StatusBar(): ReactNode {
  const counts = useCounts(() => true);
  return (
    <footer className="flex h-8 shrink-0 items-center gap-0.5 border-t pr-1.5 pl-3 text-sm text-muted">
      <div
        role="status"
        aria-label="Sessions by state"
        className="flex h-5 min-w-0 flex-1 flex-wrap gap-x-4 overflow-hidden leading-5 whitespace-nowrap tabular-nums"
      >
        <span className="text-faint max-md:hidden">
          {counts.total || 'No'} {counts.total === 1 ? 'session' : 'sessions'}
        </span>
        {COUNTED_STATES.filter((state) => counts[state] > 0).map((state) => (
          <span key={state} className="flex items-center gap-1.5">
            <StateIcon state={state} decorative />
            {counts[state]} {STATE_LABELS[state].toLowerCase()}
          </span>
        ))}
      </div>
      <ProfileButton />
      <CommandButton id="app.shortcuts" />
      <CommandButton id="app.settings" />
    </footer>
  );
}
