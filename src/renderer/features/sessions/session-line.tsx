import type { ReactNode } from 'react';
import { DEFAULT_GROUP } from '../../../shared/group.ts';
import { type Session, statusLine } from '../../../shared/session.ts';
import { groupTrail } from '../sidebar/rows.ts';
import { isArchived } from '../workspace/store.ts';
import { StateIcon } from './state-icon.tsx';
import { stateLabel } from './states.ts';
import { ToolName } from './tool-name.tsx';

/** A session on one line of a list. */
export function SessionLine({ session, withGroup }: { session: Session; withGroup?: boolean }): ReactNode {
  return (
    <>
      <StateIcon state={session.state} completion={session.completion} />
      {/* With no room for a few words, the status wraps out of sight. */}
      <span className="flex h-5 min-w-0 flex-1 flex-wrap items-baseline gap-x-2.5 overflow-hidden leading-5">
        <span className="truncate">{session.title}</span>
        <span className="min-w-0 flex-1 basis-16 truncate text-sm text-faint">
          {isArchived(session) ? 'Archived' : (statusLine(session) ?? stateLabel(session))}
        </span>
      </span>
      {withGroup && session.group !== DEFAULT_GROUP && (
        <span className="max-w-32 shrink-0 truncate text-xs text-faint">{groupTrail(session.group)}</span>
      )}
      <ToolName session={session} className="max-w-24 text-xs" />
    </>
  );
}
