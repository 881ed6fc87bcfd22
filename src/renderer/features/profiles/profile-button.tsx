import { ChevronsUpDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { runCommand } from '../commands/run.ts';
import { StateCounts } from '../sessions/state-counts.tsx';
import { useWorkspace } from '../workspace/store.ts';

/** Names the profile that is shown, and counts who needs the user in the others. */
export function ProfileButton(): ReactNode {
  const shown = useWorkspace((state) => state.profile);
  const others = useWorkspace((state) => state.profiles).filter(({ name }) => name !== shown);
  const total = (state: 'blocked' | 'finished'): number =>
    others.reduce((sum, other) => sum + other[state], 0);
  const counts = { blocked: total('blocked'), finished: total('finished') };
  return (
    <button
      type="button"
      aria-label={`Profile: ${shown}`}
      title="Switch profile"
      className="ml-2 flex h-6 shrink-0 items-center gap-1.5 rounded-sm px-1.5 hover:bg-selected hover:text-ink"
      onClick={() => runCommand('profile.switch')}
    >
      {counts.blocked + counts.finished > 0 && (
        <span className="mr-1 flex items-center gap-1.5 border-r pr-2.5 text-xs text-faint">
          <StateCounts counts={counts} /> elsewhere
        </span>
      )}
      <span className="max-w-32 truncate">{shown}</span>
      <ChevronsUpDown className="size-3 text-faint" />
    </button>
  );
}
