import type { ReactNode } from 'react';
import { CommandButton } from '../commands/command-button.tsx';
import type { CommandId } from '../commands/table.ts';
import { usePage } from './store.ts';

/** The command of a page is `page.NAME`. */
const LINKS: CommandId[] = ['page.overview', 'page.automation', 'page.history', 'page.usage'];

export function PageLinks(): ReactNode {
  const current = usePage(({ page }) => `page.${page?.name}`);
  return LINKS.map((id) => (
    <CommandButton key={id} id={id} className={id === current ? 'bg-selected text-ink!' : undefined} />
  ));
}
