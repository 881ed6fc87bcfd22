import type { Terminal } from '@xterm/headless';
import { DEFAULT_COLOURS, type TerminalColours } from '../../../shared/terminal-port.ts';

const QUERIES = [
  [10, 'foreground'],
  [11, 'background'],
] as const;

/** The theme is the app's, so all terminals share it. */
let current = DEFAULT_COLOURS;

export function setColours(colours: TerminalColours): void {
  current = colours;
}

/** Programs ask in order to choose between their light and dark looks. */
export function answerColourQueries(terminal: Terminal, answer: (reply: string) => void): void {
  for (const [command, part] of QUERIES) {
    terminal.parser.registerOscHandler(command, (data) => {
      if (data === '?')
        answer(`\x1b]${command};rgb:${current[part].replace(/#(..)(..)(..)/, '$1$1/$2$2/$3$3')}\x07`);
      return true;
    });
  }
}
