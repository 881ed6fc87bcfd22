/** The panel's keys, for the help sheet. */
export const PANEL_KEYS: [label: string, keys: string][] = [
  ['Line, file', '↑ ↓ ← →'],
  ['Next, previous change', 'n p'],
  ['Select lines', 'Shift+↑ ↓'],
  ['Comment, resolve', 'c r'],
  ['Send comments', 'Mod+Enter'],
  ['Viewed, stage, editor', 'v s e'],
  ['Discard, undo', 'Mod+Backspace Mod+Z'],
  ['Commit', 'Shift+C'],
  ['Split, base or uncommitted', 'u b'],
];
