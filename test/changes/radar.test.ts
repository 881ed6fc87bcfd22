import { join } from 'node:path';
import { expect, test } from 'vitest';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { logGitRuns, repoWithSession, worktreeWithSession } from './repo.ts';

const sandbox = sharedSandbox();
const log = join(sandbox.root, 'prompts');
sandbox.writeConfig(standInConfig({ log }));
const gitRuns = logGitRuns(sandbox);
const conflicts = async () =>
  (await sandbox.call('conflict.list', {})).conflicts.map(
    (pair) => `${pair.branch} ${pair.with} ${pair.files}`,
  );
const merges = () => gitRuns().filter((run) => run.includes('merge-tree')).length;
let repo, one, two, three;

test('worktrees that change different files are never merged, and different lines do not conflict', async () => {
  repo = await repoWithSession(sandbox, 'my shöp');
  one = await worktreeWithSession(sandbox, repo, 'one', 'stand-in');
  two = await worktreeWithSession(sandbox, repo, 'two');
  three = await worktreeWithSession(sandbox, repo, 'three');
  one.replace('a.txt', 'line 5\n', 'one\n');
  three.write({ 'own.txt': 'three\n' });
  expect([await conflicts(), merges()]).toEqual([[], 0]);
  two.replace('a.txt', 'line 25\n', 'two\n');
  expect([await conflicts(), merges()]).toEqual([[], 1]);
  expect([await conflicts(), merges()]).toEqual([[], 1]);
  expect((await sandbox.muster(['worktree', 'conflicts'])).stdout).toBe('Nothing conflicts.\n');
});

test('uncommitted and untracked work counts, and no index or file changes', async () => {
  two.replace('a.txt', 'line 5\n', 'two\n');
  one.write({ 'né w': 'one\n', thing: 'file\n' });
  two.write({ 'né w': 'two\n' });
  three.write({ 'thing/inside': 'folder\n' });
  const state = () =>
    repo.sh('git for-each-ref; find .git/index .git/worktrees .worktrees -type f -exec cksum {} +');
  const before = state();
  expect(await conflicts()).toEqual(['one two a.txt,né w', 'one three thing']);
  expect(state()).toBe(before);

  const { id } = await sandbox.call('session.get', { session: 'two' });
  expect(await sandbox.json('worktree', 'conflicts')).toMatchObject([
    { branch: 'one', with: 'two', with_session_ids: [id] },
    {},
  ]);
  expect((await sandbox.muster(['worktree', 'conflicts'])).stdout).toMatch(/one +two +né w/);
});

test('a base that has moved conflicts once, and the agent can be asked to rebase onto it', async () => {
  two.commit();
  repo.sh('git merge -q two');
  three.sh('rm -r thing; git merge -q main');
  two.write({ thing: 'file\n' });
  expect(await conflicts()).toEqual(['one main a.txt,né w']);

  await sandbox.call('session.start', { session: 'one' });
  await expect(sandbox.call('conflict.askToRebase', { session: 'one', onto: 'two' })).rejects.toThrow(
    'no longer',
  );
  await sandbox.json('changes', 'rebase', 'one', 'main');
  await expect
    .poll(() => promptsIn(log))
    .toEqual([expect.stringMatching(/^\[Muster.*\n- a.txt\n- né w\n.*rebase your branch onto main/)]);
});

test('a renamed folder conflicts with a file that is new in it', async () => {
  const other = await repoWithSession(sandbox, 'renames');
  other.write({ 'old/kept.txt': 'kept\n' });
  other.commit();
  (await worktreeWithSession(sandbox, other, 'mover')).sh('git mv old new');
  (await worktreeWithSession(sandbox, other, 'adder')).write({ 'old/added.txt': 'added\n' });
  expect(await conflicts()).toContain('mover adder new/added.txt');
  for (const session of ['mover', 'adder']) await sandbox.json('remove', session);
});

test('what could not be checked is never called free of conflicts', async () => {
  three.sh('rm -r "$PWD"');
  const usage = 'usage: git merge-tree <base-tree> <branch1> <branch2>';
  sandbox.script(
    'git',
    `[ "$1" != merge-tree ] || { echo '${usage}' >&2; exit 129; }; exec /usr/bin/git "$@"`,
  );
  one.write({ more: 'work\n' });
  const { code, stdout, stderr } = await sandbox.muster(['worktree', 'conflicts']);
  expect([code, stdout]).toEqual([1, 'No conflict was found in what could be checked.\n']);
  expect(stderr).toMatch(/needs git 2\.38[^]*three does not exist/);
});
