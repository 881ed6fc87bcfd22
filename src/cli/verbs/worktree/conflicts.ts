import { table } from '../../output/table.ts';
import { plain } from '../../output/text.ts';
import { verb } from '../../verb.ts';

export const worktreeConflicts = verb({
  name: 'conflicts',
  summary: 'List the worktrees that would conflict with each other or with their base',
  details:
    'It counts uncommitted work, and changes no index or file. It exits with 1 if a worktree could not be checked.',
  quiet: 'the files',
  examples: ['muster worktree conflicts', 'muster worktree conflicts --json'],
  async run(_input, { call, tell }) {
    const [{ conflicts, unchecked }, sessions] = await Promise.all([
      call('conflict.list', {}),
      call('session.list', {}),
    ]);
    for (const cause of unchecked) tell(`Not checked: ${plain(cause)}`);
    const sessionsIn = (id: string | undefined): string[] =>
      sessions.filter(({ worktree }) => id && worktree?.id === id).map((session) => session.id);
    const rows = conflicts.flatMap(({ branch, with: other, isBase, files }) =>
      files.map((file) => [branch, isBase ? `${other} (base)` : other, file]),
    );
    const none =
      unchecked.length > 0 ? 'No conflict was found in what could be checked.' : 'Nothing conflicts.';
    return {
      json: () =>
        conflicts.map((conflict) => ({
          branch: conflict.branch,
          session_ids: sessionsIn(conflict.worktreeId),
          with: conflict.with,
          with_base: conflict.isBase,
          with_session_ids: sessionsIn(conflict.otherWorktreeId),
          files: conflict.files,
        })),
      text: () => (rows.length > 0 ? table(rows, { header: ['BRANCH', 'CONFLICTS WITH', 'FILE'] }) : none),
      quiet: [...new Set(conflicts.flatMap(({ files }) => files.map(plain)))].join('\n'),
      failed: unchecked.length > 0,
    };
  },
});
