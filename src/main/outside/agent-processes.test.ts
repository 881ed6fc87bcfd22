import { expect, test } from 'vitest';
import { groupAgents } from './agent-processes.ts';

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
