import { isMac } from '../../bridge.ts';

export const MOD = isMac ? '⌘' : 'Ctrl+';

/** The panel's keys, for the help sheet. */
export const PANEL_KEYS: [label: string, keys: string][] = [
  ['Line, file', '↑ ↓ ← →'],
  ['Next, previous change', 'N P'],
  ['Select lines', 'Shift+↑ ↓'],
  ['Comment, resolve', 'C R'],
  ['Send comments', `${MOD}Enter`],
  ['Viewed, stage, editor', 'V S E'],
  ['Discard, undo', `${MOD}Backspace ${MOD}Z`],
  ['Commit', 'Shift+C'],
  ['Split, base or uncommitted', 'U B'],
];
