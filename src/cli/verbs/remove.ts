import { sessionArgument, sessionRef } from '../inputs.ts';
import { changed } from '../output/session-text.ts';
import { verb } from '../verb.ts';

export const remove = verb({
  name: 'remove',
  aliases: ['rm'],
  summary: 'Remove a session',
  details: 'Its project folder is not touched. A running session is refused without --force.',
  arguments: { session: sessionArgument },
  flags: { force: { short: 'f', help: 'stop it first if it is running' } },
  examples: ['muster remove api', 'muster session remove api --force'],
  run: async ({ session, force }, { call }) =>
    changed('Removed', await call('session.remove', { session: sessionRef(session), force }), {
      removed: true,
    }),
});
