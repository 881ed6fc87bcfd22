import { FileCode, ListChecks, Settings } from 'lucide-react';
import { desktop } from '../../bridge.ts';
import { type Command, shortcut } from '../commands/command.ts';
import { attempt } from '../overlays/toast-store.ts';
import { openPage, togglePage } from '../pages/store.ts';

export const settingsCommands = [
  {
    id: 'app.settings',
    label: 'Settings',
    icon: Settings,
    menu: 'File',
    keys: shortcut(','),
    action: () => () => togglePage({ name: 'settings' }),
  },
  {
    id: 'app.configFile',
    label: 'Open config.toml',
    icon: FileCode,
    menu: 'File',
    action: () => () => attempt(desktop('openConfig', {})),
  },
  {
    id: 'page.setup',
    label: 'Setup checklist',
    icon: ListChecks,
    menu: 'Help',
    action: () => () => openPage({ name: 'setup' }),
  },
] as const satisfies Command[];
