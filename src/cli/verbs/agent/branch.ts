import type { Checkout, LiveAgent } from '../../../shared/live-agent.ts';
import { table } from '../../output/table.ts';
import { plain, shortPath } from '../../output/text.ts';
import { verb } from '../../verb.ts';
import { agentJson, nextActions } from './describe.ts';
import { agentArgument, compactFlag } from './inputs.ts';

interface Row {
  agent: LiveAgent;
  checkout: Checkout | null;
}

const branchOf = ({ checkout }: Row): string => checkout?.branch ?? checkout?.commit ?? '-';
const folderOf = ({ agent, checkout }: Row): string => shortPath(checkout?.worktree ?? agent.path);

function noteOn({ checkout }: Row): string {
  if (!checkout) return 'not in a git repository';
  const notes = [
    !checkout.branch && 'detached',
    checkout.linkedTo && `linked to ${shortPath(checkout.linkedTo)}`,
  ];
  return notes.filter(Boolean).join(', ');
}

function rowJson({ agent, checkout }: Row): object {
  return {
    ...agentJson(agent),
    branch: checkout?.branch ?? null,
    commit: checkout?.commit ?? null,
    worktree: checkout?.worktree ?? null,
    linked_to: checkout?.linkedTo ?? null,
  };
}

function rowTable(rows: Row[]): string {
  if (rows.length === 0) return 'No running agent was found.';
  return table(
    rows.map((row) => [
      row.agent.id,
      row.agent.tool,
      branchOf(row),
      folderOf(row),
      { text: noteOn(row), color: 'dim' },
    ]),
    { header: ['ID', 'RUNTIME', 'BRANCH', 'WORKTREE', ''], shrinkable: [3, 4] },
  );
}

export const agentBranch = verb({
  name: 'branch',
  summary: 'Show the git branch and worktree that an agent works in',
  arguments: { agent: { help: `${agentArgument.help}; by default, every agent`, optional: true } },
  flags: compactFlag,
  quiet: 'the branch',
  examples: ['muster agent branch', 'muster agent branch 1a2b -q'],
  async run({ agent: name, compact }, { call }) {
    const agents =
      name === undefined ? await call('agent.list', {}) : [await call('agent.get', { agent: name })];
    const checkouts = new Map<string, Checkout | null>();
    for (const path of new Set(agents.map((agent) => agent.path)))
      checkouts.set(path, await call('agent.checkout', { path }));
    const rows = agents.map((agent) => ({ agent, checkout: checkouts.get(agent.path) ?? null }));
    const lines = (line: (row: Row) => string): string => rows.map((row) => plain(line(row))).join('\n');
    const actions = agents[0] && agents.length === 1 ? nextActions(agents[0]) : ['muster agent find'];
    return {
      json: () => ({
        success: true,
        agents: rows.map(rowJson),
        next_actions: actions.filter((action) => !action.startsWith('muster agent branch')),
      }),
      text: () =>
        compact ? lines((row) => `${row.agent.id} ${branchOf(row)} ${folderOf(row)}`) : rowTable(rows),
      quiet: lines(branchOf),
    };
  },
});
