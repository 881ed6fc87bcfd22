import { clsx } from 'clsx';
import { Inbox, Moon } from 'lucide-react';
import type { ReactNode } from 'react';
import { needsUser } from '../../../shared/session.ts';
import { commandHint } from '../commands/command-button.tsx';
import { openPage, usePage } from '../pages/store.ts';
import { useCounts } from '../sessions/state-counts.tsx';
import { useWorkspace } from '../workspace/store.ts';

/** The sidebar's way into the inbox. */
export function NeedsYou(): ReactNode {
  const sessions = useCounts(needsUser);
  const escalated = useWorkspace(
    ({ escalations = [] }) => escalations.filter((item) => needsUser({ item })).length,
  );
  const total = sessions.total + escalated;
  const isOpen = usePage(({ page }) => page?.name === 'inbox');
  const isQuiet = useWorkspace(({ doNotDisturb }) => !!doNotDisturb);
  const tint =
    sessions.blocked + sessions.failed + escalated > 0
      ? 'bg-blocked/15 text-blocked-ink'
      : 'bg-finished/10 text-finished';
  return (
    <button
      type="button"
      data-needs-you={total}
      aria-current={isOpen && 'page'}
      title={commandHint('page.inbox')}
      className={clsx(
        'flex h-8 min-w-0 flex-1 items-center gap-2 rounded-md px-2 whitespace-nowrap',
        total > 0 ? 'font-medium' : 'text-muted',
        isOpen ? 'bg-selected' : 'hover:bg-hover',
      )}
      onClick={() => openPage({ name: 'inbox' })}
    >
      <Inbox />
      <span className="mr-auto truncate">{total ? 'Needs you' : 'Nothing needs you'}</span>
      {isQuiet && <Moon role="img" aria-label="Do not disturb" className="text-muted" />}
      {total > 0 && (
        <span className="rounded-full bg-terminal text-xs font-semibold tabular-nums">
          <span className={clsx('block min-w-5 rounded-full px-1.5 py-px', isQuiet ? 'text-muted' : tint)}>
            {total}
          </span>
        </span>
      )}
    </button>
  );
}
