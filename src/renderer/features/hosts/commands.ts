import { Server } from 'lucide-react';
import type { Command } from '../commands/command.ts';
import { openPage } from '../pages/store.ts';

export const hostCommands = [
  {
    id: 'hosts.manage',
    label: 'Add or remove a remote host…',
    icon: Server,
    menu: 'File',
    action: () => () => openPage({ name: 'settings', section: 'hosts' }),
  },
] as const satisfies Command[];
