import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { refusal } from '../cli/helpers.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { checkoutAt, numbered, PIXEL, repoWithSession } from './repo.ts';

const sandbox = sharedSandbox();
const { call } = sandbox;
const list = async (session, scope = 'base') => (await call('changes.list', { session, scope }))!;
const outline = async (session, scope?) =>
  (await list(session, scope)).files.map(
    ({ status, path, added, removed }) => `${status} ${path} +${added} -${removed}`,
  );

describe('the list', () => {
  test('has every kind of change, against the base or uncommitted only, and each can be read', async () => {
    const repo = await repoWithSession(sandbox, 'kinds', {
      'old.txt': numbered(9, 'old'),
      gone: 'x\n',
      '.gitignore': '.env\n',
    });
    repo.sh('git switch -qc work; git mv old.txt "né w.txt"; git commit -qm move; rm gone');
    repo.replace('a.txt', 'line 2\n', 'two\nmore\n');
    repo.write({
      ':odd\t*': 'no newline',
      'pixel.png': PIXEL,
      'data.bin': '\0\0',
      '.env': 'secret',
      big: 'x'.repeat(11e6),
    });
    const uncommitted = [
      'untracked :odd\t* +1 -0',
      'modified a.txt +2 -1',
      'untracked big +1 -0',
      'untracked data.bin +0 -0',
      'deleted gone +0 -1',
      'untracked pixel.png +0 -0',
    ];
    expect(await outline('kinds', 'uncommitted')).toEqual(uncommitted);
    expect(await outline('kinds')).toEqual(uncommitted.toSpliced(5, 0, 'renamed né w.txt +0 -0'));

    const { files, ...summary } = await list('kinds');
    expect(summary).toMatchObject({ branch: 'work', base: 'main', uncommitted: 6, staged: 0 });
    expect(
      await Promise.all(
        files.map(({ path, blobs }) => call('changes.content', { session: 'kinds', path, blobs })),
      ),
    ).toMatchObject([
      { new: 'no newline', edits: [{ oldCount: 0, newCount: 1 }] },
      { edits: [{ oldStart: 1, oldCount: 1, newStart: 1, newCount: 2 }] },
      { kind: 'huge', bytes: { new: 11e6 } },
      { kind: 'binary' },
      { old: 'x\n', edits: [{ oldCount: 1, newCount: 0 }] },
      { edits: [] },
      { kind: 'image', new: `data:image/png;base64,${PIXEL.toString('base64')}` },
    ]);
  });

  test('works before the first commit, from a subfolder and on a detached HEAD, and is null outside git', async () => {
    const repo = checkoutAt(sandbox, join(sandbox.home, 'fresh'));
    repo.write({ 'src/a': 'a\n', top: 'b\n' });
    await call('session.add', { title: 'fresh', path: join(repo.path, 'src'), command: 'shell' });
    expect(await list('fresh')).toBeNull();
    repo.sh('git init -qb main');
    expect(await outline('fresh')).toEqual(['untracked src/a +1 -0', 'untracked top +1 -0']);
    const { ref } = await call('changes.discard', { session: 'fresh', paths: ['top'] });
    await call('changes.undoDiscard', { session: 'fresh', ref });
    await call('changes.commit', { session: 'fresh', message: 'First' });
    repo.sh('git switch -q --detach; echo c >> top');
    expect(await outline('fresh')).toEqual(['modified top +1 -0']);
    await expect(call('changes.push', { session: 'fresh' })).rejects.toThrow('detached');
  });

  test('a file stays viewed until it changes', async () => {
    const repo = await repoWithSession(sandbox, 'viewed');
    repo.write({ 'a.txt': 'one\n' });
    const first = async () => (await list('viewed')).files[0]!;
    await call('changes.markViewed', {
      session: 'viewed',
      path: 'a.txt',
      blob: (await first()).blobs.new,
      viewed: true,
    });
    expect((await first()).isViewed).toBe(true);
    repo.write({ 'a.txt': 'two\n' });
    expect((await first()).isViewed).toBe(false);
  });

  test('refuses to copy a huge untracked file into git', async () => {
    const repo = await repoWithSession(sandbox, 'bulk');
    repo.write({ 'weights.bin': '' });
    truncateSync(join(repo.path, 'weights.bin'), 300e6);
    await expect(list('bulk')).rejects.toThrow(/200 MB.*weights\.bin.*\.gitignore/);
  });

  test('never makes a commit fail on the index lock', async () => {
    const repo = await repoWithSession(sandbox, 'busy');
    await call('changes.watch', { session: 'busy' });
    const script = 'for n in $(seq 200); do echo $n > a.txt; git add a.txt; git commit -qm $n; done';
    const agent = promisify(execFile)('sh', ['-ec', script], { cwd: repo.path, env: sandbox.env });
    while (agent.child.exitCode === null) await list('busy');
    await agent;
    await call('changes.watch', { session: null });
    expect(repo.sh('git rev-list --count HEAD')).toBe('202');
  });
});

describe('discarding', () => {
  test('Undo brings back edits, what was staged, new files, deletions and renames', async () => {
    const repo = await repoWithSession(sandbox, 'undo', { 'dir/gone': 'x\n', from: numbered(9, 'moved') });
    repo.sh(
      'echo staged > a.txt; git add a.txt; echo edited > a.txt; echo new > "*"; chmod +x "*"; rm -r dir; git mv from to',
    );
    const state = () =>
      repo.sh('git status --porcelain; git diff; git diff --cached; ls -l "*" | cut -c1-10; cat "*"');
    const before = state();
    const refs = [];
    for (const paths of [['*'], ['a.txt'], ['dir/gone'], ['to', 'from']])
      refs.push((await call('changes.discard', { session: 'undo', paths })).ref);
    expect(repo.sh('git status --porcelain')).toBe('');
    for (const ref of refs) await call('changes.undoDiscard', { session: 'undo', ref });
    expect(state()).toBe(before);
  });

  test('Undo does not overwrite newer work, and says where the discarded work is', async () => {
    const repo = await repoWithSession(sandbox, 'newer');
    repo.write({ 'a.txt': 'first\n' });
    const { ref } = await call('changes.discard', { session: 'newer', paths: ['a.txt'] });
    repo.write({ 'a.txt': 'second\n' });
    await expect(call('changes.undoDiscard', { session: 'newer', ref })).rejects.toThrow(
      `git show ${ref}:a.txt`,
    );
    expect([repo.read('a.txt'), repo.sh(`git show ${ref}:a.txt`)]).toEqual(['second\n', 'first']);
  });

  test('refuses what it could not bring back', async () => {
    const repo = await repoWithSession(sandbox, 'keep', { '.env': 'old\n', cache: 'file\n', 'lib/x': 'x\n' });
    repo.sh('git rm -q --cached .env; rm -r cache lib; mkdir cache; echo lib > lib; git init -q nested');
    repo.write({ '.gitignore': '.env\n*.log\n', '.env': 'edited\n', 'cache/a.log': 'log\n' });
    for (const path of ['.env', 'cache', 'lib/x', 'nested'])
      await expect(call('changes.discard', { session: 'keep', paths: [path] })).rejects.toThrow(
        'Nothing was changed',
      );
    expect(['.env', 'cache/a.log', 'lib'].map(repo.read)).toEqual(['edited\n', 'log\n', 'lib\n']);
  });
});

test('no path reaches outside the repository, and the editor gets the file and line', async () => {
  const repo = await repoWithSession(sandbox, 'paths', { '$(x) y': '' });
  const outside = checkoutAt(sandbox, join(sandbox.home, 'outside'));
  outside.write({ file: 'mine\n' });
  repo.sh('ln -s ../outside link');
  for (const path of ['../outside/file', join(outside.path, 'file'), '.git/config', 'link/file']) {
    await expect(call('changes.discard', { session: 'paths', paths: [path] })).rejects.toThrow(
      /top of the|no uncommitted/,
    );
    await expect(call('changes.edit', { session: 'paths', path, line: 1 })).rejects.toThrow(
      /top of the|outside/,
    );
  }
  await call('changes.discard', { session: 'paths', paths: ['link'] });
  expect(outside.read('file')).toBe('mine\n');

  const open = () => call('changes.edit', { session: 'paths', path: '$(x) y', line: 7 });
  await expect(open()).rejects.toThrow('Choose one in Settings');
  sandbox.script(
    'code',
    `printf '%s\\n' "$@" > '${outside.path}/new'; mv '${outside.path}/new' '${outside.path}/args'`,
  );
  await open();
  await expect.poll(() => existsSync(join(outside.path, 'args'))).toBe(true);
  expect(outside.read('args')).toBe(`--goto\n${repo.path}/$(x) y:7\n`);
});

describe('committing and pushing', () => {
  test('commits what is staged or else everything, and a failed hook leaves all as it was', async () => {
    const repo = await repoWithSession(sandbox, 'commit');
    const session = 'commit';
    repo.write({ one: '1', two: '2' });
    await call('changes.stage', { session, paths: [], staged: true });
    await call('changes.stage', { session, paths: ['two'], staged: false });
    expect((await list(session)).files.map(({ staging }) => staging)).toEqual(['staged', 'unstaged']);
    await call('changes.commit', { session, message: '#12 --amend $(x)' });
    expect(repo.sh('git show --name-only --format=%s')).toBe('#12 --amend $(x)\n\none');

    repo.sh(
      'mkdir -p .git/hooks; printf "#!/bin/sh\\necho lint failed >&2; exit 1" > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit',
    );
    await expect(call('changes.commit', { session, message: 'Two' })).rejects.toThrow('lint failed');
    expect(repo.sh('git status --porcelain; rm .git/hooks/pre-commit')).toBe('?? two');
    await call('changes.commit', { session, message: 'Two' });
    expect(await outline(session)).toEqual([]);
  });

  test('pushes a branch under its own name, makes its pull request and shows the checks', async () => {
    const repo = await repoWithSession(sandbox, 'push');
    const session = 'push';
    await expect(call('changes.push', { session })).rejects.toThrow('no remote');
    mkdirSync(join(sandbox.home, 'remote'));
    repo.sh('git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main');
    repo.sh('git switch -qc work --track origin/main; git commit -q --allow-empty -m Work');
    expect((await list(session)).unpushed).toBe(1);
    await call('changes.push', { session });
    expect(repo.sh('git -C ../remote rev-parse main work')).toBe(repo.sh('git rev-parse main work'));
    expect(await call('pullRequest.find', { session })).toEqual({ hasGh: false });

    const url = 'https://github.invalid/o/r/pull/7';
    const statusCheckRollup = [
      { __typename: 'CheckRun', name: 'test', status: 'COMPLETED', conclusion: 'SUCCESS' },
      { __typename: 'CheckRun', name: 'lint', status: 'COMPLETED', conclusion: 'TIMED_OUT' },
      { __typename: 'CheckRun', name: 'build', status: 'IN_PROGRESS', conclusion: '' },
      { __typename: 'StatusContext', context: 'deploy', state: 'PENDING' },
    ];
    sandbox.script(
      'gh',
      `if [ "$2" = create ]; then echo "$*" > ../created; echo ${url}
      elif [ -e ../created ]; then echo '${JSON.stringify({ number: 7, url, state: 'OPEN', statusCheckRollup })}'
      else echo 'no pull requests found for branch "work"' >&2; exit 1; fi`,
    );
    expect(await call('pullRequest.find', { session })).toEqual({ hasGh: true });
    await call('pullRequest.create', { session });
    expect(repo.read('../created')).toBe('pr create --fill\n');
    const { pullRequest } = await call('session.get', { session });
    expect(pullRequest).toMatchObject({ number: 7, url, state: 'open' });
    expect(pullRequest!.checks.map(({ name, result }) => `${name} ${result}`)).toEqual([
      'test passed',
      'lint failed',
      'build pending',
      'deploy pending',
    ]);
    expect(await sandbox.json('changes', 'pr', session, '--create')).toMatchObject({ created: false, url });
    expect((await sandbox.muster(['changes', 'pr', session])).stdout).toMatch(
      /^#7 is open.*\n.*\nfailed +lint/,
    );
  });

  test('the command lists, commits and pushes for the user, and only lists for an agent', async () => {
    const repo = await repoWithSession(sandbox, 'verbs');
    repo.sh('git init -q --bare ../verbs.git; git remote add origin ../verbs.git; git switch -qc work');
    repo.write({ 'new\x1b.txt': 'one\n' });
    const { id } = await call('session.get', { session: 'verbs' });
    await call('session.set', { session: id, command: 'claude' });
    const asAgent = { env: { MUSTER_SESSION_ID: id } };
    expect((await sandbox.muster(['changes'], asAgent)).stdout).toBe(
      'work: 1 file changed since it left main.\nuntracked  new .txt  +1 -0  unstaged\n',
    );
    for (const args of [
      ['commit', id, '-m', 'Mine'],
      ['push', id],
    ])
      expect(await sandbox.muster(['changes', ...args], asAgent)).toEqual(refusal('An agent cannot'));

    await sandbox.json('changes', 'commit', 'verbs', '-m', 'Add one');
    expect(await sandbox.json('changes', 'verbs', '--uncommitted')).toMatchObject({ files: [] });
    expect(await sandbox.json('changes', 'push', 'verbs')).toMatchObject({ remote: 'origin' });
    expect(repo.sh('git -C ../verbs.git log -1 --format=%s work')).toBe('Add one');
  });
});
