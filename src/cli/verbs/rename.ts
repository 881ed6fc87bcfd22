import { sessionArgument, sessionRef } from '../inputs.ts';
import { changed } from '../output/session-text.ts';
import { verb } from '../verb.ts';

export const rename = verb({
  name: 'rename',
  aliases: ['mv'],
  summary: 'Give a session another title',
  arguments: { session: sessionArgument, title: { help: 'the new title' } },
  examples: ['muster rename api "api: token refresh"'],
  run: async ({ session, title }, { call }) =>
    changed('Renamed to', await call('session.rename', { session: sessionRef(session), title })),
});
