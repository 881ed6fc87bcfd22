import type { ReactNode } from 'react';
import type { PastConversation } from '../../../shared/history.ts';
import { count } from '../../../shared/numbers.ts';
import { StateIcon } from '../sessions/state-icon.tsx';
import { shortPath, useSession } from '../workspace/store.ts';

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });
const DAY = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric' });
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });

/** As short as its distance from today allows. */
function shortDate(date: Date, withTime: boolean | undefined): string {
  const today = new Date();
  if (date.toDateString() === today.toDateString()) return TIME.format(date);
  const day = (date.getFullYear() === today.getFullYear() ? DAY : DATE).format(date);
  return withTime ? `${day}, ${TIME.format(date)}` : day;
}

export function When({ at, withTime }: { at: number; withTime?: boolean }): ReactNode {
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return null;
  return (
    <time
      dateTime={date.toISOString()}
      title={date.toLocaleString()}
      className="shrink-0 text-xs font-normal text-faint tabular-nums"
    >
      {shortDate(date, withTime)}
    </time>
  );
}

export const titleOf = ({ title }: PastConversation): string => title || 'Untitled conversation';

/** Its agent, folder, length and session, on one line. */
export function Facts({ conversation }: { conversation: PastConversation }): ReactNode {
  const { tool, cwd, prompts, session: owner } = conversation;
  const session = useSession(owner?.id ?? null);
  return (
    <div className="flex min-w-0 items-center gap-3 text-xs whitespace-nowrap text-faint">
      <span>{tool}</span>
      {cwd && (
        <span title={cwd} className="truncate">
          {shortPath(cwd)}
        </span>
      )}
      <span>{count(prompts, 'prompt')}</span>
      {owner && (
        <span className="flex max-w-2/5 min-w-0 items-center gap-1 text-muted">
          {session && <StateIcon state={session.state} />}
          <span className="truncate">{session?.title ?? `${owner.title}, in profile ${owner.profile}`}</span>
        </span>
      )}
    </div>
  );
}
