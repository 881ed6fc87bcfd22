import { ChevronDown, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { StateCounts, useCounts } from '../sessions/state-counts.tsx';
import type { SessionRow } from './rows.ts';
import { foldRow } from './store.ts';

export function FoldButton({ row }: { row: SessionRow }): ReactNode {
  const label = `${row.open ? 'Hide' : 'Show'} its children`;
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      tabIndex={-1}
      className="-m-1 grid place-items-center rounded-sm p-1 text-faint hover:bg-selected hover:text-ink"
      onDoubleClick={(event) => event.stopPropagation()}
      onClick={(event) => {
        event.stopPropagation();
        foldRow(row);
      }}
    >
      {row.open ? <ChevronDown /> : <ChevronRight />}
    </button>
  );
}

/** Stands in for the children that are folded away. */
export function FoldedCounts({ ids }: { ids: Set<string> }): ReactNode {
  const counts = useCounts(({ id }) => ids.has(id));
  return (
    <>
      <span title={`${ids.size} folded away`} className="shrink-0 text-xs text-faint tabular-nums">
        +{ids.size}
      </span>
      <StateCounts counts={counts} />
    </>
  );
}
