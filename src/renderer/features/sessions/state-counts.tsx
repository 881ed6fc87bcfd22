import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { isWithinGroup } from '../../../shared/group.ts';
import type { Session, SessionState } from '../../../shared/session.ts';
import { isArchived, useWorkspace } from '../workspace/store.ts';
import { StateIcon } from './state-icon.tsx';
import { COUNTED_STATES, STATE_LABELS } from './states.ts';

type Counts = Record<SessionState | 'total', number>;

function countsOf(sessions: Session[]): Counts {
  const counts = {
    total: 0,
    queued: 0,
    starting: 0,
    working: 0,
    blocked: 0,
    finished: 0,
    idle: 0,
    failed: 0,
    stopped: 0,
  };
  for (const session of sessions) {
    if (isArchived(session)) continue;
    counts[session.state]++;
    counts.total++;
  }
  return counts;
}

/** Counts by state the sessions that `includes` accepts, leaving out archived ones. */
export function useCounts(includes: (session: Session) => boolean): Counts {
  return useWorkspace(useShallow(({ sessions }) => countsOf(sessions.filter(includes))));
}

/** Made once for each list of sessions, so that a group's row need not walk all of them. */
const grouped = new WeakMap<Session[], [group: string, sessions: Session[]][]>();

/** The same for a group and those below it. */
export function useGroupCounts(path: string): Counts {
  return useWorkspace(
    useShallow(({ sessions }) => {
      const groups = grouped.get(sessions) ?? [...Map.groupBy(sessions, ({ group }) => group)];
      grouped.set(sessions, groups);
      return countsOf(groups.filter(([group]) => isWithinGroup(group, path)).flatMap(([, own]) => own));
    }),
  );
}

interface StateCountsProps {
  counts: Partial<Counts>;
  states?: readonly SessionState[];
}

export function StateCounts({ counts, states = COUNTED_STATES }: StateCountsProps): ReactNode {
  return (
    <span className="flex shrink-0 items-center gap-1.5 text-xs font-normal text-muted tabular-nums">
      {states
        .filter((state) => counts[state])
        .map((state) => (
          <span
            key={state}
            data-count={state}
            title={`${counts[state]} ${STATE_LABELS[state].toLowerCase()}`}
            className="flex items-center gap-0.5 [&>svg]:size-3"
          >
            <StateIcon state={state} />
            {counts[state]}
          </span>
        ))}
    </span>
  );
}
