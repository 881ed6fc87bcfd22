import { durationMs } from '../../../shared/duration.ts';
import { timestamp } from '../../output/session-json.ts';
import { table } from '../../output/table.ts';
import { done, shortPath } from '../../output/text.ts';
import { verb } from '../../verb.ts';

export const purgeWorktrees = verb({
  name: 'purge',
  summary: 'Delete old saved work and discarded changes for good',
  details:
    'It covers the repositories of your sessions, groups and saved work. Without --force it only lists what would go.',
  flags: {
    olderThan: { value: 'TIME', help: 'how long ago it must have been put aside (default: 30d)' },
    force: { short: 'f', help: 'delete it' },
  },
  examples: ['muster worktree purge', 'muster worktree purge --older-than 7d --force'],
  async run({ olderThan = '30d', force = false }, { call }) {
    const olderThanMs = durationMs('--older-than', olderThan, { mayBeZero: true });
    const items = await call('worktree.purge', { olderThanMs, apply: force });
    const rows = items.map(({ keptAt, repo, summary }) => [timestamp(keptAt), shortPath(repo), summary]);
    const outcome = force ? 'Deleted for good.' : 'To delete these for good, pass --force.';
    return done(
      items.length > 0
        ? `${table(rows, { header: ['SAVED', 'REPOSITORY', 'HOLDS'], shrinkable: [1, 2] })}\n${outcome}`
        : `Nothing is older than ${olderThan}.`,
      {
        dry_run: !force,
        items: items.map(({ keptAt, ...item }) => ({ ...item, saved_at: timestamp(keptAt) })),
      },
    );
  },
});
