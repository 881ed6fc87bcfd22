import { clsx } from 'clsx';
import { Ellipsis, Minimize2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Session } from '../../../shared/session.ts';
import { IconButton } from '../../ui/button.tsx';
import { CommandButton, commandHint } from '../commands/command-button.tsx';
import { openMenu, runCommand } from '../commands/run.ts';
import { focusPane } from '../layout/operations.ts';
import { navigate } from '../layout/store.ts';
import { QueueBadge } from '../messages/queue-badge.tsx';
import { useIsEditing } from '../overlays/keyboard.ts';
import { startDrag } from '../sessions/drag.ts';
import { ForkLink } from '../sessions/fork-link.tsx';
import { NotesButton } from '../sessions/notes-button.tsx';
import { StateIcon } from '../sessions/state-icon.tsx';
import { TitleInput } from '../sessions/title-input.tsx';
import { ToolName } from '../sessions/tool-name.tsx';
import { ContextMeter } from '../usage/context-meter.tsx';
import { shortPath } from '../workspace/store.ts';
import { BranchName } from '../worktrees/branch-name.tsx';
import type { PaneProps } from './pane-view.tsx';

export function PaneHeader({
  pane,
  number,
  focused,
  zoomed,
  session,
}: PaneProps & { session?: Session }): ReactNode {
  const editing = useIsEditing('pane', pane.id);
  const target = { paneId: pane.id, sessionId: session?.id };
  return (
    <div
      data-pane-header
      draggable={Boolean(session) && !editing}
      className={clsx(
        'flex h-8 shrink-0 items-center gap-2 border-b pr-1.5 pl-3 text-sm',
        focused && number && !zoomed && 'shadow-[inset_0_2px_0_var(--color-accent)]',
      )}
      onDragStart={(event) => session && startDrag(event, { kind: 'session', id: session.id }, session.title)}
      onClick={() => navigate((layout) => focusPane(layout, pane.id))}
      onContextMenu={(event) => openMenu(event, 'pane', target)}
    >
      <div
        className="flex h-full min-w-0 flex-1 items-center gap-2"
        onDoubleClick={() => runCommand('pane.zoom', target)}
      >
        {session && <StateIcon state={session.state} completion={session.completion} />}
        {session && editing ? (
          <TitleInput session={session} />
        ) : (
          <h2 className={clsx('truncate font-medium', !focused && 'text-muted')}>
            {session?.title ?? 'Empty pane'}
          </h2>
        )}
        {session && !editing && (
          <>
            <ToolName session={session} className="max-w-24 @max-2xs:hidden" />
            <BranchName session={session} className="max-w-48" />
            <ForkLink session={session} />
            <QueueBadge session={session} />
            <NotesButton session={session} />
            <span
              title={session.path}
              className="min-w-12 flex-1 truncate text-left text-faint [direction:rtl] @max-sm:hidden"
            >
              <bdi>{shortPath(session.worktree?.repo ?? session.path)}</bdi>
            </span>
          </>
        )}
      </div>
      {(session?.conversationId || session?.host) && <ContextMeter session={session} />}
      <div className={clsx('items-center', focused ? 'flex' : 'hidden group-hover/pane:flex')}>
        <CommandButton id="pane.splitRight" target={target} className="@max-md:hidden" />
        <CommandButton id="pane.splitDown" target={target} className="@max-md:hidden" />
        {number && !zoomed && <CommandButton id="pane.zoom" target={target} className="@max-md:hidden" />}
        {zoomed && (
          <button
            type="button"
            title={commandHint('pane.zoom')}
            className="mx-1 flex h-5 items-center gap-1.5 rounded-sm bg-accent/15 px-1.5 text-xs font-medium"
            onClick={() => runCommand('pane.zoom', target)}
          >
            <Minimize2 className="size-3" /> Zoomed
          </button>
        )}
        <IconButton
          icon={Ellipsis}
          label="Pane actions"
          onClick={(event) => openMenu(event, 'pane', target)}
        />
        <CommandButton id="pane.close" target={target} />
      </div>
      {number && (
        <span title={`Pane ${number}`} className="-ml-1 w-4 text-center text-xs text-faint tabular-nums">
          {number}
        </span>
      )}
    </div>
  );
}
