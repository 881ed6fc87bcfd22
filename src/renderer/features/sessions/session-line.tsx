import type { ReactNode } from 'react';
import { type Session, statusLine } from '../../../shared/session.ts';
import { isArchived } from '../workspace/store.ts';
import { StateIcon } from './state-icon.tsx';
import { stateLabel } from './states.ts';

/** A session on one line of a list. */
export function SessionLine({ session }: { session: Session }): ReactNode {
  return (
    <>
      <StateIcon state={session.state} completion={session.completion} />
      <span className="max-w-3/5 shrink-0 truncate">{session.title}</span>
      <span className="min-w-0 flex-1 truncate text-sm text-faint">
        {isArchived(session) ? 'Archived' : (statusLine(session) ?? stateLabel(session))}
      </span>
      <span className="max-w-24 shrink-0 truncate text-xs text-faint">{session.tool}</span>
    </>
  );
}
