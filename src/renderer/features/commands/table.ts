import { Keyboard, Power, Search, Settings } from 'lucide-react';
import { desktop } from '../../bridge.ts';
import { changeCommands } from '../changes/commands.ts';
import { layoutCommands } from '../layout/commands.ts';
import { messageCommands } from '../messages/commands.ts';
import { outsideCommands } from '../outside/commands.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { profileCommands } from '../profiles/commands.tsx';
import { questionCommands } from '../questions/commands.ts';
import { sessionCommands } from '../sessions/commands.ts';
import { sidebarCommands } from '../sidebar/commands.ts';
import { teamCommands } from '../sidebar/team-commands.tsx';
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
    id: 'app.settings',
    label: 'Open settings file',
    icon: Settings,
    menu: 'File',
    keys: shortcut(','),
    action: () => () => attempt(desktop('openConfig', {})),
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
    id: 'app.quit',
    label: 'Quit Muster (sessions keep running)',
    icon: Power,
    menu: 'File',
    notInMenuBar: true,
    action: () => () => attempt(desktop('quit', {})),
  },
] as const satisfies Command[];

const table = [
  ...questionCommands,
  ...sessionCommands,
  ...worktreeCommands,
  ...messageCommands,
  ...teamCommands,
  ...outsideCommands,
  ...layoutCommands,
  ...sidebarCommands,
  ...profileCommands,
  ...changeCommands,
  ...appCommands,
];

export type CommandId = (typeof table)[number]['id'];

/** Every action of the window. Keys, buttons, menus, the palette and the help sheet all come from here. */
export const COMMANDS: readonly Command[] = table;

export function commandById(id: CommandId): Command {
  const command = COMMANDS.find((candidate) => candidate.id === id);
  if (!command) throw new Error(`There is no command ${id}.`);
  return command;
}
