import { clsx } from 'clsx';
import { type CSSProperties, memo, type ReactNode } from 'react';
import { type Session, statusLine } from '../../../shared/session.ts';
import { openMenu } from '../commands/run.ts';
import { showSession } from '../layout/store.ts';
import { QueueBadge } from '../messages/queue-badge.tsx';
import { useIsEditing } from '../overlays/keyboard.ts';
import { Age } from '../sessions/age.tsx';
import { startDrag } from '../sessions/drag.ts';
import { StateIcon } from '../sessions/state-icon.tsx';
import { isLive, stateLabel } from '../sessions/states.ts';
import { TitleInput } from '../sessions/title-input.tsx';
import { ToolName } from '../sessions/tool-name.tsx';
import { groupTrail } from '../sidebar/rows.ts';
import { shortPath, useSession } from '../workspace/store.ts';
import { BranchName } from '../worktrees/branch-name.tsx';
import { useLines } from './follow-lines.ts';
import { setCursor, useOverview } from './store.ts';

export const CARD_PIXELS = 188;
const MAX_HANG = 8;

export const cardElementId = (id: string): string => `card-${id}`;

function blankText(session: Session): string {
  if (isLive(session)) return 'No output yet.';
  return session.hasStarted ? 'No output was kept. Open it to start it again.' : 'Open it to start it.';
}

/** What wraps lines up with the line's first word, behind its indent and its bullet. */
function hanging(line: string): CSSProperties {
  const cells = Math.min(/^ *([^\p{L}\p{N}\s] )?/u.exec(line)?.[0].length ?? 0, MAX_HANG);
  return { paddingLeft: `${cells}ch`, textIndent: `-${cells}ch` };
}

/** New output repaints this box alone. Where lines wrap, the oldest go out at the top. */
function LastLines({ session }: { session: Session }): ReactNode {
  const lines = useLines((all) => all[session.id]);
  return (
    <div className="mx-3 flex h-28 shrink-0 flex-col justify-end overflow-hidden text-xs contain-strict">
      {lines?.length === 0 ? (
        <p className="m-auto text-sm text-faint">{blankText(session)}</p>
      ) : (
        <div
          data-lines
          className="grow font-mono whitespace-pre-wrap wrap-anywhere text-muted [font-variant-ligatures:none]"
        >
          {lines?.map((line, index) => (
            <div key={index} style={hanging(line)}>
              {line}
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

function Footer({ session }: { session: Session }): ReactNode {
  const isByState = useOverview(({ grouping }) => grouping === 'state');
  const status = statusLine(session);
  return (
    <div className="mt-auto flex h-8 shrink-0 items-center gap-3 border-t px-3 text-sm text-faint">
      <span
        title={status}
        className={clsx(
          'min-w-0 flex-1 truncate',
          session.state === 'blocked' && 'text-blocked-ink',
          session.state === 'failed' && 'text-failed',
          session.state === 'finished' && 'text-ink',
        )}
      >
        {status || shortPath(session.worktree?.repo ?? session.path)}
      </span>
      <span className="max-w-1/3 truncate text-xs">
        {isByState ? groupTrail(session.group) : stateLabel(session)}
      </span>
    </div>
  );
}

export const Card = memo(function Card({ id, hasCursor }: { id: string; hasCursor: boolean }): ReactNode {
  const session = useSession(id);
  const isEditing = useIsEditing('card', id);
  if (!session) return null;
  return (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the grid has the keys
    <div
      id={cardElementId(id)}
      role="gridcell"
      aria-selected={hasCursor}
      data-card={id}
      draggable={!isEditing}
      style={{ height: CARD_PIXELS }}
      className={clsx(
        'flex min-w-0 scroll-mt-11 scroll-mb-4 flex-col rounded-lg border bg-chrome/50 -outline-offset-1 outline-accent hover:border-line-strong',
        hasCursor && 'border-line-strong group-focus/grid:outline-2',
      )}
      onDragStart={(event) => startDrag(event, { kind: 'session', id }, session.title)}
      onClick={() => {
        setCursor(id);
        if (!isEditing) showSession(id);
      }}
      onContextMenu={(event) => {
        setCursor(id);
        openMenu(event, 'session', { sessionId: id, isCard: true });
      }}
    >
      <div className="flex h-9 shrink-0 items-center gap-2 px-3">
        <StateIcon state={session.state} completion={session.completion} />
        {isEditing ? (
          <TitleInput session={session} />
        ) : (
          <>
            <span title={session.title} className="truncate font-medium">
              {session.title}
            </span>
            <ToolName session={session} className="max-w-20 text-xs" />
            <BranchName session={session} className="max-w-32 text-xs" />
            <QueueBadge session={session} />
            <span className="ml-auto shrink-0 text-xs text-faint tabular-nums">
              <Age since={session.since} />
            </span>
          </>
        )}
      </div>
      <LastLines session={session} />
      <Footer session={session} />
    </div>
  );
});
