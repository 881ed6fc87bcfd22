import { LayoutGrid, Rows3 } from 'lucide-react';
import type { Command } from '../commands/command.ts';
import { togglePage, usePage } from '../pages/store.ts';

async function regroup(): Promise<void> {
  const { setGrouping, useOverview } = await import('./store.ts');
  setGrouping(useOverview.getState().grouping === 'state' ? 'group' : 'state');
}

export const overviewCommands = [
  {
    id: 'page.overview',
    label: 'Overview',
    icon: LayoutGrid,
    menu: 'View',
    keys: { mac: 'Cmd+Shift+O', other: 'Ctrl+Alt+O' },
    action: () => () => togglePage({ name: 'overview' }),
  },
  {
    id: 'overview.regroup',
    label: 'Group the overview by state or by group',
    icon: Rows3,
    menu: 'View',
    notInMenuBar: true,
    action: () => (usePage.getState().page?.name === 'overview' ? regroup : undefined),
  },
] as const satisfies Command[];
