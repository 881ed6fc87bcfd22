import { firstTask, sessionArgument, sessionRef, taskFlags } from '../../inputs.ts';
import { changed } from '../../output/session-text.ts';
import { verb } from '../../verb.ts';

export const start = verb({
  name: 'start',
  summary: 'Start a session',
  details: 'It runs on after the command returns.',
  arguments: { session: sessionArgument },
  flags: taskFlags,
  examples: ['muster session start api', 'muster session start api -m "Fix the failing tests"'],
  run: async (input, { call }) =>
    changed(
      'Started',
      await call('session.start', { session: sessionRef(input.session), ...(await firstTask(input)) }),
    ),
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
  arguments: { session: sessionArgument },
  examples: ['muster session restart api'],
  run: async ({ session }, { call }) =>
    changed('Restarted', await call('session.restart', { session: sessionRef(session) })),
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
