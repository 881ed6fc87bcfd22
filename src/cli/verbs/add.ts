import { existsSync } from 'node:fs';
import type { Call, Input, SessionWithTask } from '../../shared/contract.ts';
import { MusterError, toErrorData } from '../../shared/errors.ts';
import {
  callerEnv,
  currentFolder,
  firstTask,
  folderRef,
  launchFlags,
  launchSettings,
  sessionRef,
  taskFlags,
} from '../inputs.ts';
import { warn } from '../output/print.ts';
import { sessionJson } from '../output/session-json.ts';
import { done, shortPath } from '../output/text.ts';
import { presetFlag, withPreset } from '../saved.ts';
import { type FlagValues, type Report, verb } from '../verb.ts';
import { attachTo, requireTerminal } from './session/attach.ts';
import { worktreeFlags, worktreeInput } from './worktree/flags.ts';
import { withConsent } from './worktree/scripts.ts';

export const addArguments = {
  path: {
    help: "the project folder; by default the group's, then default_path in config.toml, then the current one",
    optional: true,
  },
} as const;

export const addFlags = {
  title: { short: 't', value: 'title', help: "the session's name; by default the folder's" },
  group: { short: 'g', value: 'group', help: 'its group, created if need be' },
  cmd: {
    short: 'c',
    value: 'command',
    help: 'a tool, such as claude or shell, or a whole command line',
    names: 'tool',
  },
  parent: {
    short: 'p',
    value: 'session',
    help: 'its parent; by default the session that this runs in',
    negated: 'give it no parent',
  },
  inheritGroup: {
    help: "accepted for agent-deck scripts: a child is in its parent's group unless -g is given",
  },
  transitionNotify: {
    help: 'tell its parent when it is done, fails or needs input (the default)',
    negated: 'tell its parent nothing',
  },
  titleLock: { help: 'accepted for agent-deck scripts: a title never changes by itself' },
  ...presetFlag,
  ...worktreeFlags,
  ...taskFlags,
  ...launchFlags,
} as const;

/** Agents take a task as their first argument, so people give one to Muster that way too. */
function refuseTaskAsFolder(path = ''): void {
  if (!/^[^/~.].*\s/s.test(path) || existsSync(path)) return;
  throw new MusterError(
    'INVALID_INPUT',
    `The folder ${folderRef(path)} does not exist. If "${path}" is the task, give it with -m.`,
  );
}

export async function addInput(
  input: FlagValues<typeof addFlags> & { path: string | undefined },
  call: Call,
): Promise<Input<'session.add'>> {
  if ((input.message ?? input.messageFile) === undefined) refuseTaskAsFolder(input.path);
  return withPreset(call, input.preset, {
    path: folderRef(input.path),
    cwd: input.path === undefined ? currentFolder() : undefined,
    title: input.title,
    group: input.group,
    command: input.cmd,
    parent: input.parent === false ? null : input.parent && sessionRef(input.parent),
    silent: input.transitionNotify === false,
    worktree: worktreeInput(input),
    ...launchSettings(input),
    ...(await firstTask(input, call)),
  });
}

/** Only a title that the user chose can be taken: the engine numbers its own. */
export async function addSession(call: Call, fields: Input<'session.add'>): Promise<SessionWithTask> {
  const session = await withConsent(call, () => call('session.add', fields));
  if (fields.title !== undefined) {
    const { id, title } = session;
    await call('session.get', { session: title }).catch((error: unknown) => {
      if (toErrorData(error).code === 'AMBIGUOUS')
        warn(
          `Another session is named "${title}" too. Use the id ${id} for this one, or rename it: muster rename ${id} TITLE`,
        );
    });
  }
  return session;
}

export async function addAndAttach(call: Call, fields: Input<'session.add'>): Promise<Report> {
  requireTerminal();
  const { id } = await addSession(call, { ...fields, callerEnv, start: true });
  return attachTo(call, id);
}

export const add = verb({
  name: 'add',
  summary: 'Add a session, without starting it',
  details: 'A task given here is passed to the agent at its first start.',
  arguments: addArguments,
  flags: { ...addFlags, attach: { help: 'start it, and show it in this terminal; Ctrl+Q detaches' } },
  quiet: 'the new id',
  examples: [
    'muster add ~/code/api -t api -g backend -c claude',
    'muster add . -c claude --message-file task.md',
    'muster add -t server -c "npm run dev"',
  ],
  async run(input, { call }) {
    const fields = await addInput(input, call);
    if (input.attach) return addAndAttach(call, fields);
    const session = await addSession(call, fields);
    const message =
      `Added "${session.title}": ${session.command ?? session.tool} in ${shortPath(session.path)}, group ${session.group}.\n` +
      `Start it with: muster session start ${session.id}`;
    return { ...done(message, sessionJson(session)), quiet: session.id };
  },
});
