import type { KeyboardEvent } from 'react';
import { useKeymap } from '../commands/bindings.ts';
import { acceleratorOf } from '../commands/keys.ts';
import { invoke } from '../commands/run.ts';
import { commandById, type CommandId } from '../commands/table.ts';
import { showSession } from '../layout/store.ts';
import { openOverlay } from '../overlays/store.ts';
import { withQuestion } from '../questions/commands.ts';
import { cardElementId } from './card.tsx';
import { cardBelow, type Row } from './rows.ts';

const PAGE_LINES = 3;

function openCardMenu(id: string): void {
  const box = document.getElementById(cardElementId(id))?.getBoundingClientRect();
  const target = withQuestion({ sessionId: id, isCard: true });
  if (box) openOverlay({ kind: 'menu', menu: 'session', target, x: box.left + 12, y: box.top + 32 });
}

/** The sidebar's keys, as the user has bound them. They move among the cards, or act on the session `id`. */
export function onGridKey(event: KeyboardEvent, rows: Row[], id: string, goTo: (id?: string) => void): void {
  if (event.target !== event.currentTarget) return;
  const keys = acceleratorOf(event.nativeEvent) ?? '';
  const command =
    useKeymap.getState().byKeys.get(keys)?.command ??
    (keys === 'v' ? commandById('overview.regroup') : undefined);
  if (!command) return;
  const order = rows.flatMap(({ ids }) => ids);
  const step = (by: number) => (): void => goTo(order[order.indexOf(id) + by]);
  const own: Partial<Record<CommandId, () => void>> = {
    'list.fold': step(-1),
    'list.unfold': step(1),
    'list.toggleFold': step(1),
    'list.up': () => goTo(cardBelow(rows, id, -1)),
    'list.down': () => goTo(cardBelow(rows, id, 1)),
    'list.pageUp': () => goTo(cardBelow(rows, id, -PAGE_LINES)),
    'list.pageDown': () => goTo(cardBelow(rows, id, PAGE_LINES)),
    'list.first': () => goTo(order[0]),
    'list.last': () => goTo(order.at(-1)),
    'list.open': () => showSession(id),
    'list.menu': () => openCardMenu(id),
  };
  const action = own[command.id as CommandId];
  const isAboutSidebar = command.id.startsWith('filter.') || (command.sidebarOnly && !command.standsFor);
  if (!action && isAboutSidebar) return;
  event.preventDefault();
  if (action) action();
  else if (!event.repeat) invoke(command);
}
