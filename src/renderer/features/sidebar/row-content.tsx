import { clsx } from 'clsx';
import { ChevronDown, ChevronRight, Ellipsis, Pin, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { groupLabel, joinGroup } from '../../../shared/group.ts';
import { needsUser, type Session, statusLine } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import { IconButton } from '../../ui/button.tsx';
import { InlineInput } from '../../ui/inline-input.tsx';
import { ReviewMarks } from '../changes/marks.tsx';
import { CommandButton } from '../commands/command-button.tsx';
import { openMenu } from '../commands/run.ts';
import { HostState } from '../hosts/host-marks.tsx';
import { isHostGroup, useLostHost } from '../hosts/store.ts';
import { AsideMark } from '../inbox/aside-mark.tsx';
import { QueueBadge } from '../messages/queue-badge.tsx';
import { setEdit } from '../overlays/keyboard.ts';
import { attempt } from '../overlays/toast-store.ts';
import { Age } from '../sessions/age.tsx';
import { StateCounts, useGroupCounts } from '../sessions/state-counts.tsx';
import { StateIcon } from '../sessions/state-icon.tsx';
import { stateLabel } from '../sessions/states.ts';
import { TitleInput } from '../sessions/title-input.tsx';
import { ToolName } from '../sessions/tool-name.tsx';
import { shortPath, useWorkspace } from '../workspace/store.ts';
import { BranchName } from '../worktrees/branch-name.tsx';
import { FoldButton, FoldedCounts } from './family-controls.tsx';
import { groupKey, type SessionRow } from './rows.ts';
import { setCursor } from './store.ts';

const LINE_COLORS: Partial<Record<Session['state'], string>> = {
  blocked: 'text-blocked-ink',
  finished: 'text-muted',
  failed: 'text-failed',
};

/** A longer title needs its whole line, so the agent is named on the second. */
const SHORT_TITLE = 20;

export function SessionContent({
  row,
  session,
  editing,
}: {
  row: SessionRow;
  session: Session;
  editing: boolean;
}): ReactNode {
  const line =
    statusLine(session) || `${stateLabel(session)} · ${shortPath(session.worktree?.repo ?? session.path)}`;
  const isStale = !!useLostHost(session.host);
  const isShort = session.title.length <= SHORT_TITLE;
  const tool = <ToolName session={session} className="max-w-16 text-xs" />;
  return (
    <div
      className={clsx(
        'grid min-w-0 flex-1 grid-cols-[auto_minmax(0,1fr)] items-center gap-x-2',
        isStale && 'grayscale',
      )}
    >
      <StateIcon state={session.state} completion={session.completion} />
      <div className="flex items-baseline gap-1.5">
        {editing ? (
          <TitleInput session={session} />
        ) : (
          <>
            <span
              title={session.title}
              className={clsx(
                'truncate',
                needsUser(session) && 'font-semibold',
                session.state === 'stopped' && 'text-faint',
              )}
            >
              {session.title}
            </span>
            {session.pin && <Pin role="img" aria-label="Pinned" className="size-3! self-center text-faint" />}
            {isShort && tool}
            <BranchName session={session} className="max-w-24 min-w-3! shrink-100! text-xs" />
            <span className="ml-auto shrink-0 pl-1 text-xs text-faint tabular-nums">
              <Age since={session.since} />
            </span>
          </>
        )}
      </div>
      {row.open !== undefined && <FoldButton row={row} />}
      <div className="col-start-2 flex items-center gap-1.5">
        <span
          data-status-line
          title={line}
          className={clsx('flex-1 truncate text-sm', LINE_COLORS[session.state] ?? 'text-faint')}
        >
          {line}
        </span>
        <AsideMark isMuted={!!session.muted} snoozedUntil={session.item?.snoozedUntil} />
        <QueueBadge session={session} tabIndex={-1} />
        {row.hidden && <FoldedCounts ids={row.hidden} />}
        <ReviewMarks session={session} />
        {!isShort && tool}
      </div>
    </div>
  );
}

function Chevron({ open }: { open: boolean }): ReactNode {
  return open ? <ChevronDown className="text-faint" /> : <ChevronRight className="text-faint" />;
}

function GroupNameInput({
  initial,
  save,
}: {
  initial: string;
  save(name: string): Promise<{ path: string }>;
}): ReactNode {
  function finish(name: string | undefined): void {
    setEdit(null);
    if (name) attempt(save(name).then(({ path }) => setCursor(groupKey(path))));
  }
  return <InlineInput label="Group name" initial={initial} onDone={finish} />;
}

export function GroupContent({
  path,
  open,
  editing,
}: {
  path: string;
  open: boolean;
  editing: boolean;
}): ReactNode {
  const counts = useGroupCounts(path);
  const cap = useWorkspace(({ groups }) => groups.find((group) => group.path === path)?.maxConcurrent);
  const isMuted = useWorkspace(({ groups }) => groups.some((group) => group.path === path && group.isMuted));
  const target = { group: path };
  const isHost = isHostGroup(path);
  return (
    <>
      <Chevron open={open} />
      {editing ? (
        <GroupNameInput
          initial={groupLabel(path)}
          save={(name) => call('group.rename', { group: path, name })}
        />
      ) : (
        <>
          {isHost && <Server role="img" aria-label="Remote host" className="size-3.5! text-faint" />}
          <span className="truncate">{groupLabel(path)}</span>
          {isHost && <HostState name={groupLabel(path)} />}
          <AsideMark isMuted={isMuted} />
          {(!open || counts.total === 0) && (
            <span className="text-xs font-normal text-faint tabular-nums">{counts.total || 'empty'}</span>
          )}
          {!!cap && (
            <span
              title={`At most ${cap} at work at once`}
              className="shrink-0 text-xs font-normal text-faint"
            >
              max {cap}
            </span>
          )}
          <span className="ml-auto group-hover:hidden">
            <StateCounts counts={counts} />
          </span>
          <span className="-mr-1.5 ml-auto hidden group-hover:flex">
            <CommandButton id="session.new" target={target} tabIndex={-1} />
            <IconButton
              icon={Ellipsis}
              label="Group actions"
              tabIndex={-1}
              onClick={(event) => openMenu(event, 'group', target)}
            />
          </span>
        </>
      )}
    </>
  );
}

export function NewGroupContent({ parent }: { parent: string }): ReactNode {
  return (
    <>
      <Chevron open={false} />
      <GroupNameInput initial="" save={(name) => call('group.create', { group: joinGroup(parent, name) })} />
    </>
  );
}

export function ArchiveContent({ open, count }: { open: boolean; count: number }): ReactNode {
  return (
    <>
      <Chevron open={open} />
      <span className="text-faint">Archived</span>
      <span className="text-xs font-normal text-faint tabular-nums">{count}</span>
    </>
  );
}
