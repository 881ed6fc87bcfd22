import { ListFilter, X } from 'lucide-react';
import { type Command, shortcut } from '../commands/command.ts';
import { giveKeyboardTo, useKeyboard } from '../overlays/keyboard.ts';
import { STATUS_FILTERS, type StatusFilter } from './filter.ts';
import { showSidebar, useSidebar } from './store.ts';

export function clearFilter(): void {
  useSidebar.setState({ filter: undefined });
  if (useKeyboard.getState().area === 'filter') giveKeyboardTo('sidebar');
}

function toggleStatus(status: StatusFilter): void {
  const { filter = { text: '' } } = useSidebar.getState();
  const isOn = filter.status === status;
  if (isOn && !filter.text && useKeyboard.getState().area !== 'filter') return clearFilter();
  showSidebar();
  useSidebar.setState({ filter: { ...filter, status: isOn ? undefined : status } });
}

export const filterCommands = [
  {
    id: 'filter.text',
    label: 'Filter sessions…',
    icon: ListFilter,
    menu: 'View',
    keys: shortcut('K', 'Shift+L'),
    action: () => () => {
      showSidebar();
      useSidebar.setState(({ filter = { text: '' } }) => ({ filter }));
      giveKeyboardTo('filter');
    },
  },
  ...STATUS_FILTERS.map(({ status, label }) => ({
    id: `filter.${status}` as const,
    label: `Filter: ${label.toLowerCase()}`,
    icon: ListFilter,
    menu: 'View' as const,
    notInMenuBar: true,
    action: () => () => toggleStatus(status),
  })),
  {
    id: 'filter.clear',
    label: 'Clear the filter',
    icon: X,
    menu: 'View',
    notInMenuBar: true,
    action: () => (useSidebar.getState().filter ? clearFilter : undefined),
  },
] as const satisfies Command[];
