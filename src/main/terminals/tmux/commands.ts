import { randomUUID } from 'node:crypto';
import type { TerminalColours } from '../../../shared/terminal-port.ts';
import { pasteText } from '../paste-text.ts';
import type { Screen, TerminalSize } from '../terminal-host.ts';

export type Command = string[];

/** tmux's parser has a limit on the number of arguments, and each byte is one. */
const KEYS_PER_COMMAND = 512;

/** One argument for tmux's parser, which then expands nothing in it. */
export function quote(text: string): string {
  if (/^[\w-]+$/.test(text)) return text;
  const escape = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${text.replace(/[\0-\x1f\x7f"$\\~]/g, escape)}"`;
}

export function commandLine(commands: Command[]): string {
  return commands.map((command) => command.map(quote).join(' ')).join(' ; ');
}

/** `if-shell` is answered twice: for itself, and for the one command in the branch it takes. */
export function replyCount(commands: Command[]): number {
  return commands.length + commands.filter(([name]) => name === 'if-shell').length;
}

export function sendBytes(pane: string, bytes: Uint8Array): Command[] {
  const commands: Command[] = [];
  for (let start = 0; start < bytes.length; start += KEYS_PER_COMMAND) {
    const keys = Array.from(bytes.subarray(start, start + KEYS_PER_COMMAND), (byte) => byte.toString(16));
    commands.push(['send-keys', '-t', pane, '-H', ...keys]);
  }
  return commands;
}

export function paste(pane: string, text: string): Command[] {
  const pasted = pasteText(text);
  if (!pasted) return [];
  const buffer = ['-b', randomUUID()];
  const drop = commandLine([['delete-buffer', ...buffer]]);
  const deliver = commandLine([['paste-buffer', '-d', '-p', ...buffer, '-t', pane]]);
  return [
    ['set-buffer', ...buffer, '--', pasted],
    // A paste into an ended pane crashes the server of tmux 3.3.
    ['if-shell', '-F', '-t', pane, '#{pane_dead}', drop, deliver],
  ];
}

/** An older tmux does not tell that a pane asked for bracketed paste, so it is noted there, where it outlasts the engine. */
export function notePasteMode(pane: string): Command {
  return ['set', '-p', '-t', pane, '@brackets', '1'];
}

export function readPasteMode(pane: string): Command[] {
  return [['display-message', '-p', '-t', pane, '#{bracket_paste_flag} #{@brackets}']];
}

export function resize(pane: string, { cols, rows }: TerminalSize): Command {
  return ['resize-window', '-t', pane, '-x', `${cols}`, '-y', `${rows}`];
}

/** tmux answers colour queries from this style. Without one, it gives no answer or says black on black. */
export function setColours({ foreground, background }: TerminalColours): Command {
  return ['set', '-g', 'window-style', `fg=${foreground},bg=${background}`];
}

/** Stops or restarts a pane's output to the client that sends this. The program runs on either way. */
export function setStream(pane: string, state: 'pause' | 'continue'): Command {
  return ['refresh-client', '-A', `${pane}:${state}`];
}

export function readScreen(pane: string, withUnwrapped = true): Command[] {
  return [
    ['display-message', '-p', '-t', pane, '#{cursor_y} #{cursor_x} #{pane_width} #{pane_title}'],
    ['capture-pane', '-p', '-t', pane],
    ...(withUnwrapped ? [['capture-pane', '-p', '-J', '-t', pane]] : []),
  ];
}

export function parseScreen([state = [], lines = [], joined]: string[][]): Screen {
  const [row, col, width, ...title] = (state[0] ?? '').split(' ');
  const unwrapped = joined?.map((line) => line.trimEnd());
  return {
    lines,
    unwrapped,
    title: title.join(' '),
    columns: Number(width),
    cursor: { row: Number(row), col: Number(col) },
  };
}
