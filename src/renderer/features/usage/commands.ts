import { ChartColumn, CircleDollarSign } from 'lucide-react';
import type { Command } from '../commands/command.ts';
import { openPage, togglePage } from '../pages/store.ts';

export const usageCommands = [
  {
    id: 'page.usage',
    label: 'Usage',
    icon: ChartColumn,
    menu: 'View',
    keys: { mac: 'Cmd+Shift+U', other: 'Ctrl+Alt+U' },
    action: () => () => togglePage({ name: 'usage' }),
  },
  {
    id: 'usage.prices',
    label: 'Set model prices…',
    icon: CircleDollarSign,
    menu: 'File',
    notInMenuBar: true,
    action: () => () => openPage({ name: 'settings', section: 'prices' }),
  },
] as const satisfies Command[];
