import { MusterError } from '../../shared/errors.ts';
import { sessionArgument, sessionRef } from '../inputs.ts';
import { verb } from '../verb.ts';
import { changeOneOrMany } from './session/one-or-many.ts';
import { removeWithWorktree } from './worktree/end.ts';
import { scriptsFlag } from './worktree/flags.ts';

export const remove = verb({
  name: 'remove',
  aliases: ['rm'],
  summary: 'Remove a session',
  details:
    'Its folder is not touched without --prune-worktree. A running session is refused without --force.',
  arguments: { session: { ...sessionArgument, optional: true } },
  flags: {
    force: { short: 'f', help: 'stop it first if it is running' },
    allErrored: { help: 'remove every session that has failed' },
    pruneWorktree: { help: 'remove its worktree too, as "muster worktree remove" does' },
    ...scriptsFlag,
  },
  examples: ['muster remove api', 'muster session remove api --force', 'muster remove --all-errored'],
  async run({ session, force, allErrored, pruneWorktree, scripts }, context) {
    const { call } = context;
    if (!pruneWorktree) {
      return changeOneOrMany(call, {
        session,
        many: { flag: '--all-errored', isGiven: allErrored, matches: ({ state }) => state === 'failed' },
        action: 'Removed',
        change: (session) => call('session.remove', { session, force }),
      });
    }
    if (session === undefined || allErrored) {
      throw new MusterError(
        'INVALID_INPUT',
        '--prune-worktree takes one session. For many, remove them and run "muster worktree cleanup".',
      );
    }
    const { id, title, terminalId } = await call('session.get', { session: sessionRef(session) });
    if (terminalId && !force)
      throw new MusterError(
        'INVALID_OPERATION',
        `"${title}" is still running. Stop it first, or pass --force.`,
      );
    return removeWithWorktree(context, { target: id, force, skipScripts: scripts === false });
  },
});
