import { sessionArgument, sessionRef } from '../inputs.ts';
import { done } from '../output/text.ts';
import { verb } from '../verb.ts';

export const open = verb({
  name: 'open',
  summary: 'Show the window, and in it a session',
  details: 'It starts the app if need be, and switches it to the profile in use.',
  arguments: { session: { ...sessionArgument, optional: true } },
  examples: ['muster open', 'muster open api'],
  async run({ session: name }, { paths, call }) {
    const session = name === undefined ? undefined : await call('session.get', { session: sessionRef(name) });
    const { mode, profile } = await call('engine.info', {});
    // An unknown profile is refused before a window opens.
    await call('group.list', {});
    if (mode !== 'desktop') await (await import('../../client/open-app.ts')).openApp(paths, call, profile);
    await call('engine.show', { session: session?.id });
    return done(session ? `Showing "${session.title}".` : 'Showing the window.', {
      id: session?.id,
      profile,
    });
  },
});
