import type { LaunchAdditions, LaunchRequest } from '../adapter.ts';
import { afterProgram, type Argument, readArguments, subcommandOf } from './arguments.ts';
import { askFirstArgs, isBypass } from './ask-first.ts';
import { hooksOverride } from './hook-config.ts';
import { mcpOverride, serverArgs } from './mcp-config.ts';

/** With the plain words, these say which conversation to open and how it begins. */
const OPENING_FLAGS = new Set(['--', 'last', 'all', 'include-non-interactive']);

const positionsOf = (args: Argument[]): number[] => args.flatMap(({ positions }) => positions);

function settingArgs(request: LaunchRequest, users: Argument[]): string[] {
  const { model, hookCommand, conversation, cwd, teamwork } = request;
  const has = (...flags: string[]): boolean => users.some(({ flag = '' }) => flags.includes(flag));
  const overrides = users.flatMap(({ flag, value }) => (flag === 'config' && value ? [value] : []));
  return [
    // In the shared daemon a turn outlives its terminal, and hooks see another session's environment.
    ...(has('no-daemon', 'remote', 'cloud') ? [] : ['--no-daemon']),
    ...(model ? [`--model=${model}`] : []),
    ...(hookCommand ? ['-c', hooksOverride(hookCommand, overrides)] : []),
    // Nothing else tells of /clear, /new or /resume before the next prompt.
    ...(hookCommand ? ['-c', 'tui.terminal_title=["thread-id"]'] : []),
    ...(teamwork && !has('remote', 'cloud')
      ? ['-c', mcpOverride(teamwork, !!request.askFirst?.conductor)]
      : []),
    ...(has('remote', 'cloud') ? [] : serverArgs(request)),
    ...askFirstArgs(request),
    // Otherwise Codex asks which folder to use, if the conversation began in another.
    ...(conversation.kind === 'new' || has('cd', 'worktree') ? [] : ['--cd', cwd]),
  ];
}

/** Extra folders need no flag: Codex reads anywhere. `--add-dir` would widen its sandbox, and ends a read-only one. */
export function launch(request: LaunchRequest): LaunchAdditions {
  const { userArgs, conversation, model, task } = request;
  const users = afterProgram(readArguments(userArgs));
  const subcommand = subcommandOf(users);
  // Codex runs a prompt that begins with `!` in the shell.
  const taskArgs = task ? ['--', task.replace(/^!/, ' !')] : [];
  if (subcommand && subcommand !== 'resume' && subcommand !== 'fork') {
    return { args: taskArgs, passesTask: true };
  }

  // The user's opening moves behind our flags, since a `-c` after a subcommand discards those before it.
  // Once the session has a conversation, that takes its place.
  const opening = positionsOf(users.filter(({ flag }) => !flag || OPENING_FLAGS.has(flag)));
  const overridden = positionsOf(
    users.filter((arg) => (model && arg.flag === 'model') || (request.askFirst && isBypass(arg))),
  );
  const isNew = conversation.kind === 'new';
  const start = isNew
    ? userArgs.filter((_, at) => opening.includes(at))
    : [conversation.kind, conversation.id];
  const passesTask = !isNew || opening.length === 0;
  return {
    args: [...settingArgs(request, users), ...start, ...(passesTask ? taskArgs : [])],
    omittedUserArgs: [...opening, ...overridden],
    passesTask,
  };
}
