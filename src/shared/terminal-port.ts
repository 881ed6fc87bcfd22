/** What travels on the MessagePort of one visible terminal. */

export interface PortSize {
  cols: number;
  rows: number;
}

/** Each as `#rrggbb`. */
export interface TerminalColours {
  foreground: string;
  background: string;
}

/** The dark theme's, which a host reports until a viewer says otherwise. */
export const DEFAULT_COLOURS: TerminalColours = { foreground: '#d9dbe1', background: '#101114' };

/** Posted to the window, with the port, to open a terminal. */
export interface OpenTerminal {
  terminalId: string;
  size: PortSize;
}

export type ToTerminal =
  | { type: 'input'; bytes: Uint8Array }
  | { type: 'paste'; text: string }
  | { type: 'resize'; size: PortSize }
  | { type: 'colours'; colours: TerminalColours }
  | { type: 'drawn'; byteCount: number };

export type FromTerminal =
  | { type: 'paint'; bytes: Uint8Array; size: PortSize }
  | { type: 'output'; bytes: Uint8Array }
  | { type: 'closed'; reason?: string };

/** A viewer reports each paint as drawn at once, and may save up this much other output for one report. */
export const DRAWN_BATCH_BYTES = 16_384;

/** Below this, a pane is being laid out or hidden, and its program keeps the size it had. */
export const MIN_SIZE: PortSize = { cols: 10, rows: 2 };
export const MAX_SIZE: PortSize = { cols: 2000, rows: 1000 };

/** Ends any unfinished escape sequence and resets the terminal, as a paint expects. */
export const RESET = '\x18\x1bc';

/** How many of the paths in one line of output are looked for. */
export const MAX_LINKED_PATHS = 100;
