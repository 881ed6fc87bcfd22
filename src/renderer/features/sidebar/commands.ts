import {
  ArrowDown,
  ArrowUp,
  ChevronsDownUp,
  ChevronsUpDown,
  FolderInput,
  FolderOpen,
  FolderPlus,
  ListTree,
  PanelLeft,
  Pencil,
  Trash2,
} from 'lucide-react';
import { DEFAULT_GROUP, type Group, groupLabel, isWithinGroup, parentGroup } from '../../../shared/group.ts';
import { call } from '../../bridge.ts';
import { type Command, shortcut } from '../commands/command.ts';
import { isHostGroup, machineOf } from '../hosts/store.ts';
import { changeSidebar } from '../layout/operations.ts';
import { focusedSessionId, navigate, showSession, useLayout } from '../layout/store.ts';
import { giveKeyboardTo, setEdit, useKeyboard } from '../overlays/keyboard.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { deleteGroup, moveGroup } from '../undo/edits.ts';
import { useWorkspace } from '../workspace/store.ts';
import { clearFilter } from './filter-commands.ts';
import { canNest } from './moves.ts';
import { showSidebar, useRows } from './store.ts';

/** An action on the target's group, unless that is the default one or a host, which stay as they are. */
function onOwnGroup(act: (group: string) => void): Command['action'] {
  return ({ group }) =>
    group && group !== DEFAULT_GROUP && !isHostGroup(group) ? () => act(group) : undefined;
}

function nameNewGroup(parent: string): void {
  showSidebar();
  // An empty group would not pass the filter.
  clearFilter();
  if (parent) attempt(call('group.update', { group: parent, collapsed: false }));
  setEdit({ kind: 'new-group', id: parent });
}

function move(group: string): void {
  const parents = ['', ...useWorkspace.getState().groups.map(({ path }) => path)];
  openOverlay({
    kind: 'pick-group',
    title: 'Move group into…',
    groups: parents.filter(
      (parent) =>
        canNest(group, parent) && parent !== parentGroup(group) && machineOf(parent) === machineOf(group),
    ),
    onPick: (parent) => moveGroup({ group, parent }),
  });
}

function remove(group: string): void {
  const { sessions, groups } = useWorkspace.getState();
  const isEmpty =
    !sessions.some((session) => isWithinGroup(session.group, group)) &&
    !groups.some(({ path }) => parentGroup(path) === group);
  const onConfirm = (): void => deleteGroup({ group, force: !isEmpty });
  if (isEmpty) return onConfirm();
  openOverlay({
    kind: 'confirm',
    title: 'Delete this group?',
    text: `“${groupLabel(group)}” and any groups in it will be deleted. Their sessions are kept, and move to “${groupLabel(parentGroup(group) || DEFAULT_GROUP)}”.`,
    action: 'Delete group',
    onConfirm,
  });
}

function foldAll(collapsed: boolean): Command['action'] {
  return () => {
    const groups = useWorkspace.getState().groups.filter((group) => group.collapsed !== collapsed);
    const fold = ({ path }: Group): Promise<Group> => call('group.update', { group: path, collapsed });
    return groups.length > 0 ? () => attempt(Promise.all(groups.map(fold))) : undefined;
  };
}

/** Goes through the sessions as the sidebar shows them, with its filter, and leaves the keyboard in the pane. */
function stepThroughList(step: 1 | -1): Command['action'] {
  return () => {
    const ids = useRows.getState().flatMap((row) => (row.kind === 'session' ? row.id : []));
    const index = ids.indexOf(focusedSessionId(useLayout.getState()) ?? '');
    const next = ids.at(index < 0 ? Math.min(step, 0) : (index + step) % ids.length);
    return next ? () => showSession(next) : undefined;
  };
}

export const sidebarCommands = [
  {
    id: 'session.below',
    label: 'Next session in the list',
    icon: ArrowDown,
    menu: 'Session',
    keys: { mac: 'Cmd+Alt+]', other: 'Ctrl+Alt+PageDown' },
    action: stepThroughList(1),
  },
  {
    id: 'session.above',
    label: 'Previous session in the list',
    icon: ArrowUp,
    menu: 'Session',
    keys: { mac: 'Cmd+Alt+[', other: 'Ctrl+Alt+PageUp' },
    action: stepThroughList(-1),
  },
  {
    id: 'group.foldAll',
    label: 'Fold all groups',
    icon: ChevronsDownUp,
    menu: 'View',
    action: foldAll(true),
  },
  {
    id: 'group.unfoldAll',
    label: 'Unfold all groups',
    icon: ChevronsUpDown,
    menu: 'View',
    action: foldAll(false),
  },
  {
    id: 'group.new',
    label: 'New group',
    icon: FolderPlus,
    menu: 'File',
    keys: shortcut('G', 'Shift+N'),
    action: () => () => nameNewGroup(''),
  },
  {
    id: 'group.newInside',
    label: 'New group inside',
    icon: FolderPlus,
    menu: 'Session',
    notInMenuBar: true,
    action: ({ group }) => (group ? () => nameNewGroup(group) : undefined),
  },
  {
    id: 'group.rename',
    label: 'Rename group',
    short: 'Rename',
    icon: Pencil,
    menu: 'Session',
    notInMenuBar: true,
    action: onOwnGroup((id) => setEdit({ kind: 'group', id })),
  },
  {
    id: 'group.move',
    label: 'Move group into…',
    short: 'Move into…',
    icon: FolderInput,
    menu: 'Session',
    notInMenuBar: true,
    action: onOwnGroup(move),
  },
  {
    id: 'group.folder',
    label: 'Default folder of the group…',
    short: 'Default folder…',
    icon: FolderOpen,
    menu: 'Session',
    notInMenuBar: true,
    action: ({ group }) =>
      group && !machineOf(group) ? () => openOverlay({ kind: 'group-folder', group }) : undefined,
  },
  {
    id: 'group.delete',
    label: 'Delete group',
    short: 'Delete',
    icon: Trash2,
    menu: 'Session',
    notInMenuBar: true,
    danger: true,
    action: onOwnGroup(remove),
  },
  {
    id: 'sidebar.toggle',
    label: 'Show or hide the sidebar',
    icon: PanelLeft,
    menu: 'View',
    keys: shortcut('B'),
    action: () => () => navigate((layout) => changeSidebar(layout, { visible: !layout.sidebar.visible })),
  },
  {
    id: 'sidebar.focus',
    label: 'Focus the session list',
    icon: ListTree,
    menu: 'View',
    keys: shortcut('L'),
    action: () => () => {
      showSidebar();
      giveKeyboardTo(useKeyboard.getState().area === 'sidebar' ? 'panes' : 'sidebar');
    },
  },
] as const satisfies Command[];
