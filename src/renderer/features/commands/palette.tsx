import { type ReactNode, useState } from 'react';
import { needsUser, type Session } from '../../../shared/session.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { type Choice, PickList } from '../../ui/pick-list.tsx';
import { activeTab, placeSession } from '../layout/operations.ts';
import { navigate, showSession } from '../layout/store.ts';
import { closeOverlay, type OverlayProps } from '../overlays/store.ts';
import { optionsFor } from '../questions/commands.ts';
import { SessionLine } from '../sessions/session-line.tsx';
import { byRelevance } from '../sessions/states.ts';
import { getSession, shortPath, useWorkspace } from '../workspace/store.ts';
import { Keys } from './command-button.tsx';
import { currentTarget, shortcutLabel } from './run.ts';
import { COMMANDS } from './table.ts';

/** Before anything is typed, this many sessions leave room for the commands. */
const SESSIONS_AT_FIRST = 6;

function commandChoices(): Choice[] {
  const target = currentTarget();
  return COMMANDS.filter(
    (command) => !command.unlisted && command.id !== 'app.palette' && command.action(target),
  ).map((command) => ({
    key: command.id,
    section: 'Commands',
    name: command.label,
    content: (
      <>
        <span className="w-3.5 text-faint">{command.icon && <command.icon />}</span>
        <span className="truncate">{command.label}</span>
        <Keys text={shortcutLabel(command)} />
      </>
    ),
    pick() {
      closeOverlay();
      command.action(target)?.();
    },
  }));
}

function optionChoices(): Choice[] {
  const target = currentTarget();
  return optionsFor(target).map(({ label, pick }, index) => ({
    key: `option ${index}`,
    section: target.question?.summary ?? '',
    name: `Answer: ${label}`,
    content: (
      <>
        <span className="w-3.5 shrink-0 text-center text-xs text-faint tabular-nums">{index + 1}</span>
        <span className="truncate">Answer: {label}</span>
      </>
    ),
    pick() {
      closeOverlay();
      pick();
    },
  }));
}

function sessionChoice(session: Session, open: (sessionId: string) => void): Choice {
  return {
    key: session.id,
    section: needsUser(session) ? 'Needs you' : 'Sessions',
    name: session.title,
    keywords: `${session.group} ${session.tool} ${shortPath(session.path)}`,
    content: <SessionLine session={session} />,
    pick() {
      closeOverlay();
      if (getSession(session.id)) open(session.id);
    },
  };
}

function showHere(sessionId: string): void {
  navigate((layout) => placeSession(layout, sessionId, activeTab(layout).focusedPaneId, 'centre'));
}

export function Palette({ sessionsOnly }: OverlayProps<'palette'>): ReactNode {
  // Fixed when it opens, so that rows do not move under the user while agents work.
  const [sessions] = useState(() =>
    byRelevance(useWorkspace.getState().sessions).map((session) =>
      sessionChoice(session, sessionsOnly ? showHere : showSession),
    ),
  );
  const [commands] = useState(() => [...optionChoices(), ...commandChoices()]);
  const title = sessionsOnly ? 'Show a session in this pane…' : 'Search or run…';

  function choices(query: string): Choice[] {
    if (sessionsOnly) return sessions;
    return [...(query.trim() ? sessions : sessions.slice(0, SESSIONS_AT_FIRST)), ...commands];
  }

  return (
    <Dialog bare title={title} className="w-150" onClose={closeOverlay}>
      <PickList
        placeholder={title}
        emptyText="Nothing matches. Try part of a title, group, agent or folder."
        choices={choices}
      />
    </Dialog>
  );
}
