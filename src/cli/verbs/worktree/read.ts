import { describeWork, type SavedWork, type Worktree, type WorktreeEntry } from '../../../shared/worktree.ts';
import { currentFolder, ownSessionRef } from '../../inputs.ts';
import { timestamp } from '../../output/session-json.ts';
import { fieldTable, table } from '../../output/table.ts';
import { plain, shortPath } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { targetArgument } from './flags.ts';

export function worktreeJson(worktree: Worktree & Partial<WorktreeEntry>): Record<string, unknown> {
  const { id, path, repo, branch, base, ports, sessions } = worktree;
  return {
    id,
    path,
    repo,
    branch,
    base,
    created_by_muster: worktree.createdFolder,
    branch_created_by_muster: worktree.createdBranch,
    ports,
    sessions,
    missing: worktree.isMissing,
    created_at: timestamp(worktree.createdAt),
  };
}

export function savedJson({ savedAt, ...saved }: SavedWork): Record<string, unknown> {
  return { ...saved, saved_at: timestamp(savedAt) };
}

const titlesOf = ({ sessions }: WorktreeEntry): string =>
  sessions.map(({ title }) => title).join(', ') || 'none';
const placeOf = ({ path, isMissing }: WorktreeEntry): string =>
  `${shortPath(path)}${isMissing ? ' (gone)' : ''}`;

export const listWorktrees = verb({
  name: 'list',
  aliases: ['ls'],
  summary: 'List the worktrees',
  details:
    'Those that Muster knows, and then the other ones of the current repository. "muster add FOLDER" adopts one.',
  examples: ['muster worktree list'],
  async run(_input, { call }) {
    const { worktrees, others } = await call('worktree.list', { path: currentFolder() });
    const rows = [
      ...worktrees.map((entry) => [
        entry.branch ?? '(detached)',
        entry.base ?? '',
        titlesOf(entry),
        placeOf(entry),
      ]),
      ...others.map(({ path, branch }) => [branch ?? '(detached)', '', 'not adopted', shortPath(path)]),
    ];
    return {
      json: () => ({ success: true, worktrees: worktrees.map(worktreeJson), others }),
      text: () =>
        rows.length > 0
          ? table(rows, { header: ['BRANCH', 'BASE', 'SESSIONS', 'PATH'], shrinkable: [0, 1, 2, 3] })
          : 'No worktrees. Start one with: muster launch -w BRANCH',
    };
  },
});

export const worktreeInfo = verb({
  name: 'info',
  summary: 'Show a worktree, and the work that exists only there',
  arguments: {
    target: {
      help: `${targetArgument.help}; by default, the session that the command runs in`,
      optional: true,
    },
  },
  examples: ['muster worktree info fix/login'],
  async run({ target }, { call }) {
    const report = await call('worktree.inspect', { target: ownSessionRef(target) });
    const { work, ports } = report;
    const sections = Object.entries({
      Uncommitted: [...work.uncommitted, ...work.repositories],
      'Unmerged commits': work.unmerged,
      'Ignored, and only here': work.ignored,
      'Packages and caches, which are not saved': work.rebuildable,
    }).filter(([, items]) => items.length > 0);
    const fields = {
      Branch: report.branch ?? '(detached)',
      Base: report.base,
      Path: placeOf(report),
      Repository: shortPath(report.repo),
      Sessions: titlesOf(report),
      Ports: ports && `${ports.first}-${ports.last}`,
      Origin: report.createdFolder ? 'created by Muster' : 'adopted',
      Work: describeWork(work) || 'none',
    };
    return {
      json: () => ({ success: true, ...worktreeJson(report), ...work }),
      text: () =>
        [
          fieldTable(fields),
          ...sections.map(
            ([name, items]) => `${name}:\n${items.map((item) => `  ${plain(item)}`).join('\n')}`,
          ),
        ].join('\n\n'),
    };
  },
});
