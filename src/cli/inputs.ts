import { isAbsolute, resolve } from 'node:path';
import type { Call, Input } from '../shared/contract.ts';
import { MusterError } from '../shared/errors.ts';
import { afterPrompt, promptFlag } from './saved.ts';
import type { ArgumentSpec, Flags, FlagValues } from './verb.ts';

// Arguments and flags that several verbs take.

export const sessionArgument = {
  help: 'a title, an id or 6 characters of one, or a project folder',
  names: 'session',
} as const;
export const ownSessionArgument = {
  help: `${sessionArgument.help}; by default, the session that the command runs in`,
  optional: true,
  names: 'session',
} satisfies ArgumentSpec;
export const groupArgument = { help: "a group's path, such as backend/api", names: 'group' } as const;

export function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    throw new MusterError('INVALID_INPUT', 'The current folder no longer exists. Change to another one.');
  }
}

const absolute = (path: string): string =>
  isAbsolute(path) ? resolve(path) : resolve(currentFolder(), path);

/** The engine has another working folder, so a relative path is resolved here. */
export function sessionRef(given: string): string {
  return /^\.\.?(\/|$)/.test(given) ? absolute(given) : given;
}

export function ownSessionRef(given: string | undefined): string {
  if (given !== undefined) return sessionRef(given);
  if (process.env.MUSTER_SESSION_ID) return process.env.MUSTER_SESSION_ID;
  throw new MusterError(
    'INVALID_INPUT',
    'Name a session, since this command does not run inside one. "muster list" shows them.',
  );
}

/** An empty path, most often an unset variable, stays empty for the engine to refuse. */
export function folderRef(given: string | undefined): string | undefined {
  return !given || /^~(\/|$)/.test(given) ? given : absolute(given);
}

/** What the user has exported in this shell, such as an activated venv, reaches a session that it starts. */
export const callerEnv = process.env as Record<string, string>;

export const taskFlags = {
  message: { short: 'm', value: 'text', help: 'a first task for the agent' },
  messageFile: { value: 'file', help: 'read the task from a file, or from stdin with -' },
  ...promptFlag,
  assertDone: {
    help: 'ask the agent to end its task with the DONE line (the default for real agents)',
    negated: 'pass the task on as it is',
  },
} satisfies Flags;

export async function firstTask(
  { message, messageFile, prompt, assertDone }: FlagValues<typeof taskFlags>,
  call: Call,
): Promise<{ task?: string; assertDone?: boolean }> {
  if (message !== undefined && messageFile !== undefined) {
    throw new MusterError('INVALID_INPUT', 'Give the task with --message or with --message-file, not both.');
  }
  const text =
    messageFile === undefined ? message : await (await import('./message-file.ts')).readMessage(messageFile);
  return { task: await afterPrompt(call, prompt, text), assertDone };
}

export const launchFlags = {
  model: { value: 'model', help: "the agent's model" },
  extraArg: { value: 'arg', repeatable: true, help: 'one more argument for the agent; repeatable' },
  wrapper: { value: 'line', help: 'a command line to run it in, with {command} in its place' },
  env: { value: 'name=value', repeatable: true, help: 'a variable for this session; repeatable' },
  envFile: { value: 'file', help: 'a file of NAME=VALUE lines, read at each start' },
  account: {
    value: 'name',
    help: 'the account that it runs under; see "muster account list"',
    names: 'account',
  },
  mcp: {
    value: 'name',
    repeatable: true,
    names: 'mcp',
    help: 'an MCP server from config.toml to attach; repeatable',
  },
  channel: {
    value: 'plugin',
    repeatable: true,
    help: "one of Claude Code's own channels, such as plugin:telegram@claude-plugins-official; repeatable",
  },
  resumeSession: { value: 'id', help: "resume one of the agent's existing conversations" },
} satisfies Flags;

function variable(assignment: string): [string, string] {
  const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined || value === undefined)
    throw new MusterError('INVALID_INPUT', '--env takes NAME=VALUE.');
  return [name, value];
}

export function variablesOf(assignments: string[] | undefined): Record<string, string> | undefined {
  return assignments && Object.fromEntries(assignments.map(variable));
}

export function launchSettings(flags: FlagValues<typeof launchFlags>): Input<'session.add'> {
  return {
    model: flags.model,
    extraArgs: flags.extraArg,
    wrapper: flags.wrapper,
    env: variablesOf(flags.env),
    envFile: folderRef(flags.envFile),
    account: flags.account,
    mcps: flags.mcp,
    channels: flags.channel,
    conversationId: flags.resumeSession,
  };
}
