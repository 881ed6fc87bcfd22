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
import { call, desktop } from '../../bridge.ts';
import { type Command, shortcut, type Target } from '../commands/command.ts';
import { activeTab, addTab, focusedPane, keepSessions, placeSession } from '../layout/operations.ts';
import { changeLayout, focusedSessionId, navigate, showSession, useLayout } from '../layout/store.ts';
import type { Side } from '../layout/tree.ts';
import { setEdit } from '../overlays/keyboard.ts';
import { type Confirmation, openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { getSession, isArchived, useWorkspace } from '../workspace/store.ts';
import { fork, resume } from './conversation-actions.ts';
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

function confirmIfLive(session: Session, confirmation: Confirmation): void {
  if (isLive(session)) openOverlay({ kind: 'confirm', ...confirmation });
  else confirmation.onConfirm();
}

function remove(session: Session): void {
  if (session.worktree?.createdFolder) return openOverlay({ kind: 'remove-worktree', session });
  confirmIfLive(session, {
    title: 'Stop and remove this session?',
    text: `“${session.title}” is still running. Its program will be stopped and its output deleted. The files in its folder stay.`,
    action: 'Stop and remove',
    onConfirm: () => attempt(call('session.remove', { session: session.id, force: isLive(session) })),
  });
}

function archive(session: Session): void {
  const closePane = (): void => changeLayout((layout) => keepSessions(layout, (id) => id !== session.id));
  confirmIfLive(session, {
    title: 'Stop and archive this session?',
    text: `“${session.title}” is still running. Its program will be stopped. You can bring the session back from Archived.`,
    action: 'Stop and archive',
    onConfirm: () =>
      attempt(call('session.archive', { session: session.id, archived: true }).then(closePane)),
  });
}

function move(session: Session): void {
  openOverlay({
    kind: 'pick-group',
    title: 'Move to group…',
    groups: useWorkspace
      .getState()
      .groups.map(({ path }) => path)
      .filter((path) => path !== session.group),
    onPick: (group) => attempt(call('session.move', { session: session.id, group })),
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
        openOverlay({
          kind: 'new-session',
          group: group ?? near?.group,
          path: near?.worktree?.repo ?? near?.path,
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
    unlisted: true,
    action: openBeside('right'),
  },
  {
    id: 'session.openBelow',
    label: 'Open below',
    icon: Rows2,
    menu: 'Session',
    unlisted: true,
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
    action: onSession(
      (session) => resume('session.start', session),
      (session) => !isLive(session) && !isArchived(session),
    ),
  },
  {
    id: 'session.restart',
    label: 'Restart session',
    short: 'Restart',
    icon: RotateCw,
    menu: 'Session',
    action: onSession((session) => resume('session.restart', session), isLive),
  },
  {
    id: 'session.stop',
    label: 'Stop session',
    short: 'Stop',
    icon: Square,
    menu: 'Session',
    action: onSession(({ id }) => call('session.stop', { session: id }), isLive),
  },
  {
    id: 'session.fork',
    label: 'Fork session',
    short: 'Fork',
    icon: GitFork,
    menu: 'Session',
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
    action: onSession(({ id }, { paneId }) =>
      setEdit(paneId ? { kind: 'pane', id: paneId } : { kind: 'session', id }),
    ),
  },
  {
    id: 'session.move',
    label: 'Move session to group…',
    short: 'Move to group…',
    icon: FolderInput,
    menu: 'Session',
    action: onSession(move, (session) => !isArchived(session)),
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
    action: onSession(archive, (session) => !isArchived(session)),
  },
  {
    id: 'session.unarchive',
    label: 'Unarchive session',
    short: 'Unarchive',
    icon: ArchiveRestore,
    menu: 'Session',
    action: onSession(({ id }) => call('session.archive', { session: id, archived: false }), isArchived),
  },
  {
    id: 'session.remove',
    label: 'Remove session',
    short: 'Remove',
    icon: Trash2,
    menu: 'Session',
    danger: true,
    action: onSession(remove),
  },
] as const satisfies Command[];
