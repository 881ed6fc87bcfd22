import { timestamp } from '../../output/session-json.ts';
import { table } from '../../output/table.ts';
import { done, plainLines, shortPath } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { scriptsFlag } from './flags.ts';
import { savedJson, worktreeJson } from './read.ts';
import { withConsent } from './scripts.ts';

export const restoreWorktree = verb({
  name: 'restore',
  summary: 'Bring back a removed worktree with the work that was saved',
  details:
    'Its session comes back too, stopped. Nothing is overwritten: a branch that has moved on gets a numbered neighbour.',
  arguments: {
    saved: { help: "the saved work's id, branch or session; without it, they are listed", optional: true },
  },
  flags: { discard: { help: 'delete the saved work for good, in place of restoring it' }, ...scriptsFlag },
  quiet: 'its folder',
  examples: ['muster worktree restore', 'muster worktree restore fix/login'],
  async run({ saved, discard, scripts }, { call }) {
    if (discard) {
      const gone = await call('worktree.discardSaved', { saved: saved ?? '' });
      return done(`Deleted ${gone.id} for good: ${gone.summary}.`, savedJson(gone));
    }
    if (saved === undefined) {
      const all = (await call('worktree.list', {})).saved;
      const rows = all.map(({ id, branch, savedAt, repo, summary }) => [
        id,
        branch ?? '',
        timestamp(savedAt),
        shortPath(repo),
        summary,
      ]);
      return {
        json: () => ({ success: true, saved: all.map(savedJson) }),
        text: () =>
          rows.length > 0
            ? table(rows, { header: ['ID', 'BRANCH', 'SAVED', 'REPOSITORY', 'HOLDS'], shrinkable: [1, 3, 4] })
            : 'Nothing is saved.',
      };
    }
    const entry = await withConsent(call, () =>
      call('worktree.restore', { saved, skipScripts: scripts === false }),
    );
    const [session] = entry.sessions;
    const next = session ? `\nStart its session with: muster session start ${session.id}` : '';
    return {
      ...done(`Restored ${entry.branch} in ${shortPath(entry.path)}.${next}`, worktreeJson(entry)),
      quiet: plainLines(entry.path),
    };
  },
});
