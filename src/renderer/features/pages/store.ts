import { create } from 'zustand';
import type { AutomationRef } from '../../../shared/automation.ts';
import type { Target } from '../commands/command.ts';
import { giveKeyboardTo } from '../overlays/keyboard.ts';

/** A screen that takes the place of the tabs and panes. There is one at a time. */
export type Page =
  | { name: 'inbox' }
  | { name: 'overview' }
  | { name: 'history' }
  | { name: 'usage' }
  | { name: 'automation'; automation?: AutomationRef }
  | { name: 'setup' }
  | { name: 'settings'; section?: string };

export type PageProps<Name extends Page['name']> = Extract<Page, { name: Name }>;

interface PageState {
  page: Page | null;
  /** What is selected on the page, for commands to act on. */
  target: Target;
}

export const usePage = create<PageState>(() => ({ page: null, target: {} }));

export function openPage(page: Page): void {
  usePage.setState((now) => ({ page, target: now.page?.name === page.name ? now.target : {} }));
  giveKeyboardTo('panes');
}

export function closePage(): void {
  if (usePage.getState().page) usePage.setState({ page: null, target: {} });
  giveKeyboardTo('panes');
}

/** For a page's shortcut, which also leads back. */
export function togglePage(page: Page): void {
  if (usePage.getState().page?.name === page.name) closePage();
  else openPage(page);
}

export function setPageTarget(target: Target): void {
  usePage.setState({ target });
}
