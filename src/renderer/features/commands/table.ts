import { Bug, Keyboard, Power, PowerOff, Search, Stethoscope } from 'lucide-react';
import { call, desktop } from '../../bridge.ts';
import { agentDeckCommands } from '../agent-deck/commands.ts';
import { accountCommands } from '../accounts/commands.tsx';
import { automationCommands } from '../automation/commands.ts';
import { changeCommands } from '../changes/commands.ts';
import { arrangeCommands } from '../layout/arrange-commands.tsx';
import { historyCommands } from '../history/commands.ts';
import { hostCommands } from '../hosts/commands.ts';
import { inboxCommands } from '../inbox/commands.ts';
import { layoutCommands } from '../layout/commands.ts';
import { mcpCommands } from '../mcp/commands.ts';
import { messageCommands } from '../messages/commands.ts';
import { outsideCommands } from '../outside/commands.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { openPage } from '../pages/store.ts';
import { overviewCommands } from '../overview/commands.ts';
import { profileCommands } from '../profiles/commands.tsx';
import { questionCommands } from '../questions/commands.ts';
import { savedCommands } from '../saved/commands.ts';
import { sessionCommands } from '../sessions/commands.ts';
import { detailCommands } from '../sessions/detail-commands.ts';
import { markCommands } from '../sessions/mark-commands.tsx';
import { settingsCommands } from '../settings/commands.ts';
import { sharingCommands } from '../sharing/commands.ts';
import { sidebarCommands } from '../sidebar/commands.ts';
import { filterCommands } from '../sidebar/filter-commands.ts';
import { firstOf, listCommands } from '../sidebar/list-commands.ts';
import { teamCommands } from '../sidebar/team-commands.tsx';
import { terminalCommands } from '../terminal/commands.ts';
import { undoCommands } from '../undo/store.ts';
import { usageCommands } from '../usage/commands.ts';
import { skillCommands } from '../skills/commands.ts';
import { worktreeCommands } from '../worktrees/commands.ts';
import { type Command, shortcut } from './command.ts';

const appCommands = [
  {
    id: 'app.palette',
    label: 'Search or run…',
    icon: Search,
    menu: 'View',
    keys: shortcut('P', 'K'),
    action: () => () => openOverlay({ kind: 'palette' }),
  },
  {
    id: 'app.shortcuts',
    label: 'Keyboard shortcuts',
    icon: Keyboard,
    menu: 'Help',
    keys: shortcut('/'),
    action: () => () => openOverlay({ kind: 'shortcuts' }),
  },
  {
    id: 'app.keys',
    label: 'Change keys',
    icon: Keyboard,
    menu: 'Help',
    action: () => () => openPage({ name: 'settings', section: 'keys' }),
  },
  {
    id: 'app.doctor',
    label: 'Health check',
    icon: Stethoscope,
    menu: 'Help',
    action: () => () => openOverlay({ kind: 'doctor' }),
  },
  {
    id: 'app.feedback',
    label: 'Report a problem or send feedback…',
    icon: Bug,
    menu: 'Help',
    action: () => () => openOverlay({ kind: 'feedback' }),
  },
  {
    id: 'app.quit',
    label: 'Quit Muster (sessions keep running)',
    icon: Power,
    menu: 'File',
    notInMenuBar: true,
    action: () => () => attempt(desktop('quit', {})),
  },
  {
    id: 'app.shutdown',
    label: 'Stop all sessions and quit…',
    icon: PowerOff,
    menu: 'File',
    notInMenuBar: true,
    action: () => () =>
      openOverlay({
        kind: 'confirm',
        title: 'Stop all sessions and quit?',
        text: 'Every session on this machine is stopped, in all profiles, and a turn that is under way ends. Conversations and worktrees stay.',
        action: 'Stop all and quit',
        onConfirm: () => attempt(call('engine.shutdown', { stopSessions: true })),
      }),
  },
] as const satisfies Command[];

const table = [
  ...questionCommands,
  ...sessionCommands,
  ...detailCommands,
  ...worktreeCommands,
  ...sharingCommands,
  ...agentDeckCommands,
  ...inboxCommands,
  ...skillCommands,
  ...accountCommands,
  ...messageCommands,
  ...mcpCommands,
  ...teamCommands,
  ...markCommands,
  ...undoCommands,
  ...outsideCommands,
  ...overviewCommands,
  ...automationCommands,
  ...usageCommands,
  ...layoutCommands,
  ...arrangeCommands,
  ...sidebarCommands,
  ...filterCommands,
  ...profileCommands,
  ...changeCommands,
  ...historyCommands,
  ...savedCommands,
  ...settingsCommands,
  ...hostCommands,
  ...terminalCommands,
  ...appCommands,
];

const named = (...ids: (typeof table)[number]['id'][]): Command[] =>
  ids.flatMap((id) => table.filter((command) => command.id === id));

const inSidebar = [
  ...listCommands,
  firstOf('beside', 'Open beside, or side by side', named('session.openTogether', 'session.openRight')),
  firstOf('run', 'Restart or start', named('session.restart', 'session.start')),
  firstOf('answer', 'Approve or answer…', named('session.approve', 'session.answer')),
  firstOf('message', 'Message the session or group…', named('message.send', 'message.broadcast')),
  firstOf('rename', 'Rename', named('session.rename', 'group.rename')),
  firstOf('move', 'Move to group…', named('session.move', 'group.move')),
  firstOf('pin', 'Pin or unpin', named('session.pin', 'session.unpin')),
  firstOf('remove', 'Remove', named('session.remove', 'group.delete')),
  firstOf('newGroup', 'New group here', named('group.newInside', 'group.new')),
];

export type CommandId = (typeof table | typeof inSidebar)[number]['id'];

/** Every action of the window. Keys, buttons, menus, the palette and the help sheet all come from here. */
export const COMMANDS: readonly Command[] = [...table, ...inSidebar];

export function commandById(id: CommandId): Command {
  const command = COMMANDS.find((candidate) => candidate.id === id);
  if (!command) throw new Error(`There is no command ${id}.`);
  return command;
}
