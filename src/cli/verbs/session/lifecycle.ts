import {
  callerEnv,
  firstTask,
  launchFlags,
  sessionArgument,
  sessionRef,
  taskFlags,
  variablesOf,
} from '../../inputs.ts';
import { sessionJson } from '../../output/session-json.ts';
import { changed } from '../../output/session-text.ts';
import { verb } from '../../verb.ts';
import { attachFlag, attachTo, requireTerminal } from './attach.ts';
import { stateFlags, worktreeFlags, worktreeInput } from '../worktree/flags.ts';
import { withConsent } from '../worktree/scripts.ts';
import { changeOneOrMany } from './one-or-many.ts';

const freshFlag = { help: "begin a new conversation, in place of resuming the session's own" };

export const start = verb({
  name: 'start',
  summary: 'Start a session',
  details:
    "It runs on after the command returns, with your login shell's environment and, on top, the command's own.",
  arguments: { session: sessionArgument },
  flags: { ...taskFlags, fresh: freshFlag, ...attachFlag },
  examples: ['muster session start api', 'muster session start api -m "Fix the failing tests"'],
  async run(input, { call }) {
    if (input.attach) requireTerminal();
    const session = await call('session.start', {
      session: sessionRef(input.session),
      ...(await firstTask(input, call)),
      fresh: input.fresh,
      callerEnv,
    });
    return input.attach ? attachTo(call, session.id) : changed('Started', session);
  },
});

export const stop = verb({
  name: 'stop',
  summary: 'Stop a session and every process that it started',
  details: 'Its last output is kept.',
  arguments: { session: sessionArgument },
  examples: ['muster session stop api'],
  run: async ({ session }, { call }) =>
    changed('Stopped', await call('session.stop', { session: sessionRef(session) })),
});

export const restart = verb({
  name: 'restart',
  summary: 'Stop a session if it is running, and start it again',
  arguments: { session: { ...sessionArgument, optional: true } },
  flags: {
    all: { help: 'restart every session that is running' },
    fresh: freshFlag,
    env: { ...launchFlags.env, help: 'a variable for this start and later ones; repeatable' },
  },
  examples: ['muster session restart api', 'muster session restart --all'],
  run: ({ session, all, fresh, env }, { call }) =>
    changeOneOrMany(call, {
      session,
      many: { flag: '--all', isGiven: all, matches: ({ terminalId }) => terminalId !== undefined },
      action: 'Restarted',
      change: (session) => call('session.restart', { session, fresh, env: variablesOf(env), callerEnv }),
    }),
});

export const fork = verb({
  name: 'fork',
  summary: "Start a new session with this one's conversation and settings",
  details: 'The two conversations then go their own ways.',
  arguments: { session: sessionArgument },
  flags: {
    title: { short: 't', value: 'title', help: "the new session's name" },
    group: { short: 'g', value: 'group', help: "its group; by default the parent's" },
    ...worktreeFlags,
    ...stateFlags,
  },
  quiet: 'the new id',
  examples: [
    'muster session fork api -t "api, other approach"',
    'muster session fork api -w try/redis --with-state',
  ],
  async run(input, { call }) {
    const { session, title, group } = input;
    const fields = { session: sessionRef(session), title, group, worktree: worktreeInput(input), callerEnv };
    const forked = await withConsent(call, () => call('session.fork', fields));
    return {
      ...changed('Forked as', forked),
      json: () => ({
        success: true,
        ...sessionJson(forked),
        new_id: forked.id,
        parent_id: forked.forkedFrom,
      }),
      quiet: forked.id,
    };
  },
});

export const archive = verb({
  name: 'archive',
  summary: 'Stop a session and hide it from the lists',
  details: '"muster list --all" still shows it.',
  arguments: { session: sessionArgument },
  examples: ['muster session archive api'],
  run: async ({ session }, { call }) =>
    changed('Archived', await call('session.archive', { session: sessionRef(session), archived: true })),
});

export const unarchive = verb({
  name: 'unarchive',
  summary: 'Bring an archived session back, without starting it',
  arguments: { session: sessionArgument },
  examples: ['muster session unarchive api'],
  run: async ({ session }, { call }) =>
    changed('Brought back', await call('session.archive', { session: sessionRef(session), archived: false })),
});
