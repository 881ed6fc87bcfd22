import type { KeyboardEvent, ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { Notice } from '../../ui/notice.tsx';
import { Shortcut } from '../commands/command-button.tsx';
import { runCommand } from '../commands/run.ts';
import { commandById, type CommandId } from '../commands/table.ts';
import { allPanes } from '../layout/operations.ts';
import { showSession, useLayout } from '../layout/store.ts';
import { SessionLine } from '../sessions/session-line.tsx';
import { Welcome } from '../setup/welcome.tsx';
import { isArchived, useWorkspace } from '../workspace/store.ts';

const MAX_SUGGESTIONS = 5;
const ROW =
  'flex h-8 w-full items-center gap-2.5 rounded-md px-2.5 text-left outline-none hover:bg-hover focus:bg-selected';

function CommandRow({ id, first }: { id: CommandId; first?: boolean }): ReactNode {
  const { icon: Icon, label } = commandById(id);
  return (
    <button type="button" data-autofocus={first} className={ROW} onClick={() => runCommand(id)}>
      {Icon && <Icon className="text-faint" />}
      <span className="truncate">{label}</span>
      <span className="contents @max-xs:hidden">
        <Shortcut id={id} />
      </span>
    </button>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const rows = [...event.currentTarget.querySelectorAll('button')];
  rows.at((rows.findIndex((row) => row === event.target) + step) % rows.length)?.focus();
}

export function EmptyPane(): ReactNode {
  const shown = useLayout(useShallow((layout) => allPanes(layout).map((pane) => pane.sessionId)));
  const isFirstRun = useWorkspace(({ sessions }) => sessions.length === 0);
  const suggestions = useWorkspace(
    useShallow(({ sessions }) =>
      sessions
        .filter((session) => !isArchived(session) && !shown.includes(session.id))
        .slice(0, MAX_SUGGESTIONS),
    ),
  );
  if (isFirstRun && shown.length === 1) return <Welcome title="Start your first agent" />;
  return (
    <Notice title="Choose a session" text="Start a new one, or drag one here from the sidebar.">
      <div className="w-full" onKeyDown={moveFocus}>
        <CommandRow id="session.new" first />
        <CommandRow id="pane.pick" />
        {suggestions.length > 0 && <hr className="mx-2.5 my-2" />}
        {suggestions.map((session) => (
          <button key={session.id} type="button" className={ROW} onClick={() => showSession(session.id)}>
            <SessionLine session={session} />
          </button>
        ))}
      </div>
    </Notice>
  );
}
