import type { Terminal } from '@xterm/xterm';

export interface ShownTerminal {
  terminal: Terminal;
  /** False for the output that an ended session left. */
  takesInput: boolean;
  find(): void;
}

/** The terminals in the page, by session, for commands to act on. */
export const shownTerminals = new Map<string, ShownTerminal>();
