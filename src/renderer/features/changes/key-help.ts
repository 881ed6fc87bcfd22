import { isMac } from '../../bridge.ts';

export const MOD = isMac ? '⌘' : 'Ctrl+';

/** The panel's keys, for the help sheet. */
export const PANEL_KEYS: [label: string, keys: string][] = [
  ['Line, file', '↑ ↓ ← →'],
  ['Next, previous change', 'n p'],
  ['Select lines', 'Shift+↑ ↓'],
  ['Comment, resolve', 'c r'],
  ['Send comments', `${MOD}Enter`],
  ['Viewed, stage, editor', 'v s e'],
  ['Discard, undo', `${MOD}Backspace ${MOD}Z`],
  ['Commit', 'Shift+C'],
  ['Split, base or uncommitted', 'u b'],
];
