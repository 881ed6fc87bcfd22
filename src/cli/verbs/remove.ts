import { sessionArgument } from '../inputs.ts';
import { verb } from '../verb.ts';
import { changeOneOrMany } from './session/one-or-many.ts';

export const remove = verb({
  name: 'remove',
  aliases: ['rm'],
  summary: 'Remove a session',
  details: 'Its project folder is not touched. A running session is refused without --force.',
  arguments: { session: { ...sessionArgument, optional: true } },
  flags: {
    force: { short: 'f', help: 'stop it first if it is running' },
    allErrored: { help: 'remove every session that has failed' },
  },
  examples: ['muster remove api', 'muster session remove api --force', 'muster remove --all-errored'],
  run: ({ session, force, allErrored }, { call }) =>
    changeOneOrMany(call, {
      session,
      many: { flag: '--all-errored', isGiven: allErrored, matches: ({ state }) => state === 'failed' },
      action: 'Removed',
      change: (session) => call('session.remove', { session, force }),
    }),
});
