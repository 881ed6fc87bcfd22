import {
  Archive,
  ArchiveRestore,
  Columns2,
  Copy,
  FolderInput,
  GitFork,
  Inbox,
  PanelTop,
  Pencil,
  Play,
  Plus,
  RotateCw,
  Rows2,
  Square,
  Trash2,
} from 'lucide-react';
import type { Session } from '../../../shared/session.ts';
import { isMidTurn } from '../../../shared/worktree.ts';
import { onHost } from '../../../shared/host.ts';
import { call, desktop } from '../../bridge.ts';
import { type Command, shortcut, type Target } from '../commands/command.ts';
import { machineOf } from '../hosts/store.ts';
import { activeTab, addTab, focusedPane, placeSession } from '../layout/operations.ts';
import { focusedSessionId, navigate, showSession, useLayout } from '../layout/store.ts';
import type { Side } from '../layout/tree.ts';
import { setEdit } from '../overlays/keyboard.ts';
import { type Confirmation, openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { archiveSessions, moveSessions, removeSessions } from '../undo/edits.ts';
import { getSession, projectFolder, isArchived, useWorkspace } from '../workspace/store.ts';
import { fork, resume } from './conversation-actions.ts';
import { forEach, nameOf, onSessions, type Some } from './several.ts';
import { attentionQueue, isLive } from './states.ts';

/** An action on the target's session, where there is one that `applies` accepts. */
export function onSession(
  act: (session: Session, target: Target) => Promise<unknown> | void,
  applies: (session: Session) => boolean = () => true,
): Command['action'] {
  return (target) => {
    const session = getSession(target.sessionId);
    return session && applies(session) ? () => attempt(Promise.resolve(act(session, target))) : undefined;
  };
}

function openBeside(side: Side): Command['action'] {
  return onSession(
    ({ id }) =>
      navigate((layout) => {
        const pane = focusedPane(activeTab(layout));
        return placeSession(layout, id, pane.id, pane.sessionId ? side : 'centre');
      }),
    ({ id }) => id !== focusedSessionId(useLayout.getState()),
  );
}

function confirmIf(isRisky: boolean, confirmation: Confirmation): void {
  if (isRisky) openOverlay({ kind: 'confirm', ...confirmation });
  else confirmation.onConfirm();
}

const these = ({ length }: Session[]): string => (length === 1 ? 'this session' : `these ${length} sessions`);

function stillRunning(sessions: Session[]): string {
  const live = sessions.filter(isLive);
  if (live.length === 0) return '';
  return `${nameOf(live)} ${live.length === 1 ? 'is' : 'are'} still running, and will be stopped.`;
}

function remove(sessions: Some<Session>): void {
  const hasWorktree = sessions.some(({ worktree }) => worktree?.createdFolder);
  if (hasWorktree && sessions.length === 1)
    return openOverlay({ kind: 'remove-worktree', session: sessions[0] });
  const action = sessions.some(isLive) ? 'Stop and remove' : 'Remove';
  const stays = hasWorktree
    ? 'Worktrees stay, with their files and branches'
    : 'No file in a project is deleted';
  confirmIf(hasWorktree || sessions.some(isLive), {
    title: `${action} ${these(sessions)}?`,
    text: `${stillRunning(sessions)} ${stays}.`,
    action,
    onConfirm: () => removeSessions(sessions),
  });
}

function archive(sessions: Session[]): void {
  confirmIf(sessions.some(isLive), {
    title: `Stop and archive ${these(sessions)}?`,
    text: `${stillRunning(sessions)} You can bring a session back from Archived.`,
    action: 'Stop and archive',
    onConfirm: () => archiveSessions(sessions),
  });
}

/** Asks first where several would be cut off at one stroke. */
function interrupt(action: string, sessions: Session[], act: (session: Session) => Promise<unknown>): void {
  const busy = sessions.filter(isMidTurn);
  confirmIf(sessions.length > 1 && busy.length > 0, {
    title: `${action} ${these(sessions)}?`,
    text: `${nameOf(busy)} ${busy.length === 1 ? 'is' : 'are'} in the middle of a turn.`,
    action,
    onConfirm: () => attempt(forEach(sessions, act)),
  });
}

/** Only one session at a time can be asked about a conversation that is gone. */
function launcher(operation: Parameters<typeof resume>[0], { length }: Session[]) {
  return (session: Session): Promise<unknown> =>
    length === 1 ? resume(operation, session) : call(operation, { session: session.id });
}

function move(sessions: Session[]): void {
  const host = sessions[0]?.host;
  const placed = (group: string): string => (host && !machineOf(group) ? onHost(host, `/${group}`) : group);
  openOverlay({
    kind: 'pick-group',
    title: sessions.length === 1 ? 'Move to group…' : `Move ${sessions.length} sessions to group…`,
    groups: useWorkspace
      .getState()
      .groups.map(({ path }) => path)
      .filter((path) => machineOf(path) === host && sessions.some(({ group }) => group !== path)),
    canCreate: true,
    onPick: (group) => moveSessions({ sessions: sessions.map(({ id }) => id), group: placed(group) }),
  });
}

function nextInNeed(): (() => void) | undefined {
  const queue = attentionQueue(useWorkspace.getState().sessions);
  const current = focusedSessionId(useLayout.getState());
  const next = queue[(queue.findIndex(({ id }) => id === current) + 1) % queue.length];
  return next && (() => showSession(next.id));
}

export const sessionCommands = [
  {
    id: 'session.new',
    label: 'New session…',
    icon: Plus,
    menu: 'File',
    keys: shortcut('N'),
    action:
      ({ group, sessionId }) =>
      () => {
        const near = getSession(sessionId);
        const path = projectFolder(near);
        openOverlay({
          kind: 'new-session',
          group: group ?? (path ? near?.group : undefined),
          path,
        });
      },
  },
  {
    id: 'session.next',
    label: 'Next session that needs you',
    icon: Inbox,
    menu: 'Session',
    keys: shortcut('J'),
    action: nextInNeed,
  },
  {
    id: 'session.openRight',
    label: 'Open to the right',
    icon: Columns2,
    menu: 'Session',
    notInMenuBar: true,
    action: openBeside('right'),
  },
  {
    id: 'session.openBelow',
    label: 'Open below',
    icon: Rows2,
    menu: 'Session',
    notInMenuBar: true,
    action: openBeside('down'),
  },
  {
    id: 'session.openInTab',
    label: 'Move session to a new tab',
    short: 'Open in a new tab',
    icon: PanelTop,
    menu: 'Session',
    action: onSession(({ id }) => navigate((layout) => addTab(layout, id))),
  },
  {
    id: 'session.start',
    label: 'Start session',
    short: 'Start',
    icon: Play,
    menu: 'Session',
    keys: shortcut('R'),
    action: onSessions(
      (sessions) => forEach(sessions, launcher('session.start', sessions)),
      (session) => !isLive(session) && !isArchived(session),
    ),
  },
  {
    id: 'session.restart',
    label: 'Restart session',
    short: 'Restart',
    icon: RotateCw,
    menu: 'Session',
    action: onSessions(
      (sessions) => interrupt('Restart', sessions, launcher('session.restart', sessions)),
      isLive,
    ),
  },
  {
    id: 'session.stop',
    label: 'Stop session',
    short: 'Stop',
    icon: Square,
    menu: 'Session',
    action: onSessions(
      (sessions) => interrupt('Stop', sessions, ({ id }) => call('session.stop', { session: id })),
      isLive,
    ),
  },
  {
    id: 'session.fork',
    label: 'Fork session',
    short: 'Fork',
    icon: GitFork,
    menu: 'Session',
    needs: 'A session can be forked after its first reply, if its agent can fork.',
    action: onSession(
      (session) => fork(session),
      ({ canFork }) => canFork,
    ),
  },
  {
    id: 'session.rename',
    label: 'Rename session',
    short: 'Rename',
    icon: Pencil,
    menu: 'Session',
    action: onSession(({ id }, { paneId, isCard }) =>
      setEdit(paneId ? { kind: 'pane', id: paneId } : { kind: isCard ? 'card' : 'session', id }),
    ),
  },
  {
    id: 'session.move',
    label: 'Move session to group…',
    short: 'Move to group…',
    icon: FolderInput,
    menu: 'Session',
    action: onSessions(move, (session) => !isArchived(session)),
  },
  {
    id: 'session.copyPath',
    label: 'Copy folder path',
    icon: Copy,
    menu: 'Session',
    action: onSession(({ path }) => desktop('writeClipboard', { text: path })),
  },
  {
    id: 'session.archive',
    label: 'Archive session',
    short: 'Archive',
    icon: Archive,
    menu: 'Session',
    action: onSessions(archive, (session) => !isArchived(session)),
  },
  {
    id: 'session.unarchive',
    label: 'Unarchive session',
    short: 'Unarchive',
    icon: ArchiveRestore,
    menu: 'Session',
    action: onSessions(
      (sessions) => forEach(sessions, ({ id }) => call('session.archive', { session: id, archived: false })),
      isArchived,
    ),
  },
  {
    id: 'session.remove',
    label: 'Remove session',
    short: 'Remove',
    icon: Trash2,
    menu: 'Session',
    danger: true,
    action: onSessions(remove),
  },
] as const satisfies Command[];
