import { Plus, Workflow } from 'lucide-react';
import type { Command } from '../commands/command.ts';
import { attempt } from '../overlays/toast-store.ts';
import { togglePage } from '../pages/store.ts';

export const automationCommands = [
  {
    id: 'page.automation',
    label: 'Automation',
    icon: Workflow,
    menu: 'View',
    keys: { mac: 'Cmd+Shift+A', other: 'Ctrl+Alt+A' },
    action: () => () => togglePage({ name: 'automation' }),
  },
  {
    id: 'automation.new',
    label: 'New conductor, goal, schedule, watcher or chat…',
    icon: Plus,
    menu: 'File',
    notInMenuBar: true,
    action: () => () => attempt(import('./new-automation.tsx').then(({ pickKind }) => pickKind())),
  },
] as const satisfies Command[];
