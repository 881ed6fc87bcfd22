import { constants } from 'node:os';
import type { TerminalExit, TerminalInfo } from '../terminal-host.ts';
import type { Command } from './commands.ts';

export interface Pane extends TerminalInfo {
  /** tmux's id for it, such as `%3`. */
  pane: string;
  /** Its pty has closed. tmux may not have collected the exit status yet. */
  closed: boolean;
}

export const PANE_FORMAT =
  '#{@terminal} #{pane_id} #{pane_pid} #{pane_dead} #{@ended} #{pane_dead_status} #{pane_dead_signal}';

export const LIST_PANES: Command = ['list-panes', '-a', '-f', '#{@terminal}', '-F', PANE_FORMAT];

/** tmux gives a signal's number on Linux, its name on macOS, and before 3.3 nothing. */
function parseExit(status: string, signal: string): TerminalExit {
  if (status) return { code: Number(status) };
  const named = constants.signals[`SIG${signal.toUpperCase()}` as NodeJS.Signals];
  return signal ? { signal: named ?? Number(signal) } : {};
}

export function parsePane(line: string): Pane {
  const [id = '', pane = '', pid, dead, ended, status = '', signal = ''] = line.split(' ');
  const known = { id, pane, pid: Number(pid), closed: dead === '1' };
  return ended ? { ...known, exit: parseExit(status, signal) } : known;
}

export function infoOf({ id, pid, exit }: Pane): TerminalInfo {
  return exit ? { id, pid, exit } : { id, pid };
}

/** The pane's own session, matched exactly: a bare name would also match a longer one. */
export function sessionOf(id: string): string {
  return `=${id}:`;
}
