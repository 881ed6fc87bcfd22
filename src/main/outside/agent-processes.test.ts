import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { processes } from '../system/processes.ts';
import { groupAgents, surroundingsOf } from './agent-processes.ts';

/** Each row is a parent's pid, a process group and a command line. Pids count from 1. */
function agentsAmong(...rows: [number, number, string][]) {
  const table = rows.map(([parentPid, groupId, line], index) => ({
    pid: index + 1,
    parentPid,
    groupId,
    foregroundGroupId: 0,
    startedAt: 0,
    argv: line.split(' '),
  }));
  return groupAgents(table).map(({ adapter, members }) => [adapter.name, ...members.map(({ pid }) => pid)]);
}

test('a launcher and its child are one agent, and what that runs is none', () => {
  expect(
    agentsAmong(
      [0, 1, 'node /usr/bin/codex'],
      [1, 1, '/usr/lib/codex/vendor/codex'],
      [2, 3, 'bash -c review'],
      [3, 3, 'claude -p review'],
      [2, 5, 'codex exec review'],
      [0, 6, 'claude -p report'],
    ),
  ).toEqual([
    ['codex', 1, 2],
    ['claude', 6],
  ]);
});

test('an agent is still found when a child that looked like it has gone', async () => {
  const [root] = await processes.list([process.pid]);
  const child = { ...root, pid: spawnSync('true').pid, parentPid: root.pid };
  const [tree] = groupAgents([root, child].map((info) => ({ ...info, argv: ['claude'] })));
  expect(tree.members).toHaveLength(2);
  expect(await surroundingsOf(tree)).toMatchObject({ cwd: process.cwd() });
});

test.each([
  'claude mcp serve',
  'node --no-warnings /usr/bin/claude mcp serve',
  'codex app-server',
  'node /usr/bin/gemini extensions list',
  'node /usr/bin/gemini --version',
  'opencode serve',
  'pi update',
  'vim claude',
  'node',
])('"%s" is no agent', (line) => {
  expect(agentsAmong([0, 1, line])).toEqual([]);
});
