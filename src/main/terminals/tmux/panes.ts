import { constants } from 'node:os';
import type { TerminalExit, TerminalInfo, TerminalSpec } from '../terminal-host.ts';
import type { Command } from './commands.ts';

export interface Pane extends TerminalInfo {
  /** tmux's id for it, such as `%3`. */
  pane: string;
  /** Its pty has closed, and tmux has not collected the exit status. */
  unreaped: boolean;
}

/** The pane's script sets `@pid` and `@status`. If it is killed itself, what tmux saw of its end takes their place. */
const FORMAT =
  '#{@terminal} #{pane_id} #{@pid} #{@status} #{pane_pid} #{pane_dead} #{@ended} #{pane_dead_status} #{pane_dead_signal}';

export const LIST_PANES: Command = ['list-panes', '-a', '-f', '#{@terminal}', '-F', FORMAT];

/** A shell reports a signal as this plus its number. */
const SIGNAL_BASE = 128;
const LAST_SIGNAL = 31;

/** tmux gives a signal's number on Linux, its name on macOS, and before 3.3 nothing. */
function parseExit(status: string, signal: string): TerminalExit {
  const code = Number(status);
  if (code > SIGNAL_BASE && code <= SIGNAL_BASE + LAST_SIGNAL) return { signal: code - SIGNAL_BASE };
  if (status) return { code };
  const named = constants.signals[`SIG${signal.toUpperCase()}` as NodeJS.Signals];
  return signal ? { signal: named ?? Number(signal) } : {};
}

/** `started` is false for the moment before the program's pid is known. */
export function parsePane(line: string): Pane & { started: boolean } {
  const [id = '', pane = '', pid, status, scriptPid, dead, ended, scriptStatus = '', signal = ''] =
    line.split(' ');
  const exit = status || ended ? parseExit(status || scriptStatus, signal) : undefined;
  return {
    id,
    pane,
    pid: Number(pid || scriptPid),
    exit,
    unreaped: dead === '1' && !ended,
    started: Boolean(pid || exit),
  };
}

/** The pane's own session, matched exactly: a bare name would also match a longer one. */
export function sessionOf(id: string): string {
  return `=${id}:`;
}

/** The only thing that these commands print is the new pane's id. */
export function createPane({ id, argv, env, cwd, size, scrollback }: TerminalSpec): Command[] {
  const target = ['-t', sessionOf(id)];
  const variables = Object.entries(env).flatMap(([name, value]) => ['-e', `${name}=${value}`]);
  const shape = ['-x', `${size.cols}`, '-y', `${size.rows}`];
  return [
    // At its limit tmux drops a tenth of the history.
    ['set', '-g', 'history-limit', `${Math.ceil(scrollback / 0.9)}`],
    // `-c` is read as a format, and the value of an option is not.
    ['set', '-s', '@folder', cwd],
    ['new-session', '-d', '-s', id, '-n', id, '-c', '#{@folder}', ...shape, ...variables, '--', ...argv],
    ['set', '-p', ...target, '@terminal', id],
    ['select-pane', ...target, '-T', ''],
    ['display-message', '-p', ...target, '#{pane_id}'],
  ];
}
