import { sessionArgument, sessionRef } from '../../inputs.ts';
import { sessionJson } from '../../output/session-json.ts';
import { changed } from '../../output/session-text.ts';
import { plain } from '../../output/text.ts';
import { verb } from '../../verb.ts';

export const setParent = verb({
  name: 'set-parent',
  summary: 'Make a session the child of another',
  details: 'The parent is then told when it is done, fails or needs input.',
  arguments: { session: sessionArgument, parent: sessionArgument },
  flags: { inheritGroup: { help: "move it to the parent's group too" } },
  examples: ['muster session set-parent tests api'],
  async run({ session, parent, inheritGroup }, { call }) {
    const { id, group } = await call('session.get', { session: sessionRef(parent) });
    const child = await call('session.set', { session: sessionRef(session), parent: id });
    return changed(
      'Set the parent of',
      inheritGroup ? await call('session.move', { session: child.id, group }) : child,
    );
  },
});

export const unsetParent = verb({
  name: 'unset-parent',
  summary: 'Make a child a session of its own',
  arguments: { session: sessionArgument },
  examples: ['muster session unset-parent tests'],
  run: async ({ session }, { call }) =>
    changed('Unset the parent of', await call('session.set', { session: sessionRef(session), parent: null })),
});

export const current = verb({
  name: 'current',
  summary: 'Name the session that this command runs in',
  quiet: 'its title',
  examples: ['muster session current -q'],
  async run(_, { call }) {
    const session = await call('session.current', {});
    return {
      json: () => sessionJson(session),
      text: () => plain(`${session.title} (${session.id})`),
      quiet: plain(session.title),
    };
  },
});
