import { isMac } from '../../bridge.ts';
import { PANEL_KEYS } from '../changes/key-help.ts';
import { INBOX_KEYS } from '../inbox/key-help.ts';
import type { Page } from '../pages/store.ts';

export interface KeyHelp {
  heading: string;
  /** While this page is open, its keys come first. */
  page?: Page['name'];
  lines: [label: string, keys: string][];
}

const modifier = isMac ? '⌘' : 'Ctrl+Shift+';

/** Keys that belong to one part of the window and are no commands. The help sheet lists them. */
export const FIXED_KEYS: KeyHelp[] = [
  { heading: 'In the inbox', page: 'inbox', lines: INBOX_KEYS },

  {
    heading: 'In the overview, with the sidebar’s keys',
    page: 'overview',
    lines: [
      ['Move among the cards', '↑ ↓ ← →'],
      ['Open the session', 'Enter'],
      ['Its menu', 'Shift+F10'],
      ['Filter', '/'],
      ['Group by state or by group', 'v'],
    ],
  },

  {
    heading: 'In the history',
    page: 'history',
    lines: [
      ['Move among the results', '↑ ↓'],
      ['Read one', 'Enter'],
      ['Resume it', 'Mod+Enter'],
      ['Fork it', 'Alt+Enter'],
      ['Resume, fork while reading', 'r f'],
      ['Back to the search', '/ Esc'],
    ],
  },

  { heading: 'In the changes panel', lines: PANEL_KEYS },
  {
    heading: 'On a divider',
    lines: [
      ['Move it', '↑ ↓ ← →'],
      ['Reset it', 'Enter'],
      ['Back to the pane', 'Esc'],
    ],
  },
  {
    heading: 'In a terminal',
    lines: [
      ['Copy', `${modifier}C`],
      ['Paste', `${modifier}V`],
      ['New line in a prompt', 'Shift+Enter'],
      ['Open a link or file', isMac ? '⌘-click' : 'Ctrl-click'],
    ],
  },
];
