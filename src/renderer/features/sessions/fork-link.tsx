import { GitFork } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../../shared/session.ts';
import { showSession } from '../layout/store.ts';
import { useWorkspace } from '../workspace/store.ts';

/** Leads from a fork to the session that it came from, while that exists. */
export function ForkLink({ session: { forkedFrom = '' } }: { session: Session }): ReactNode {
  const title = useWorkspace((state) => state.byId.get(forkedFrom)?.title);
  if (title === undefined) return null;
  return (
    <button
      type="button"
      aria-label={`Forked from ${title}`}
      title={`Forked from ${title}`}
      className="flex h-5 max-w-32 shrink-0 items-center gap-1 rounded-sm px-1 text-faint hover:bg-selected hover:text-ink"
      onDoubleClick={(event) => event.stopPropagation()}
      onClick={(event) => {
        event.stopPropagation();
        showSession(forkedFrom);
      }}
    >
      <GitFork className="size-3" />
      <span className="truncate @max-sm:hidden">{title}</span>
    </button>
  );
}
