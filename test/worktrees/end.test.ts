import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { enginePid, refusal, titles, untilWritten } from '../cli/helpers.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { inRepositories, read } from './helpers.ts';

const sandbox = sharedSandbox({
  config: '[tools.busy]\ncommand = "echo Thinking; sleep 500"\nbusy_patterns = ["Thinking"]\n',
});
const { muster, json, call } = sandbox;
const { sh, repo, add, stateOf } = inRepositories(sandbox);
const wt = (...args: string[]) => muster(['worktree', ...args]);
const hook = (name: string, lines: string) =>
  `printf '#!/bin/sh\\n%s\\n' '${lines}' > .git/hooks/${name}; chmod +x .git/hooks/${name}`;
const teardown = (lines: string) => `mkdir -p .muster; echo '${lines}' > .muster/worktree-teardown.sh`;

test('work outlives its session, is refused, is saved when forced, and comes back as it was', async () => {
  const root = repo('saved', 'echo 1 | tee hidden gone; commit More');
  const path = await add(root, 'saved');
  sh(
    path,
    `touch done; commit Done; echo staged > README.md; git add README.md; echo edited >> README.md; rm gone
     git update-index --assume-unchanged hidden; echo 2 > hidden; echo new > 'né w'; echo hunter2 > .env
     mkdir node_modules; touch node_modules/x; git init -q nested; echo inner > nested/file`,
  );
  const look = 'git diff --cached; git log --oneline; ls; cat README.md hidden né* .env nested/file';
  const before = sh(path, look).replace('node_modules\n', '');
  for (const verb of ['start', 'stop', 'start']) await json('session', verb, 'saved');
  await json('remove', 'saved', '--force');
  await json('shutdown');

  const listing =
    /4 uncommitted files, 1 nested repository with work, 1 unmerged commit, 1 ignored file:.*hidden.*né w.*Done.*\.env/s;
  expect(await wt('remove', 'saved')).toEqual(refusal(listing));
  expect((await wt('cleanup', '--force')).stdout).toMatch(listing);
  const { stdout } = await wt('remove', 'saved', '--force');
  expect(stdout).toMatch(/Kept outside git.*\.env.*The branch saved stays, as it has 1 unmerged commit/s);
  expect(existsSync(path)).toBe(false);
  expect(sh(root, 'git gc -q --prune=now; git log --all -p')).not.toContain('hunter2');

  await json('wt', 'restore', 'saved');
  expect(sh(path, look)).toBe(before);
  expect(await json('wt', 'restore')).toMatchObject({ saved: [] });
});

test('a session whose worktree has been deleted says so, and can be removed as it advises', async () => {
  const root = repo('deleted');
  sh(root, `git worktree remove '${await add(root, 'deleted')}'`);
  const { stderr } = await muster(['session', 'start', 'deleted']);
  expect(stderr).toContain('The worktree of "deleted" has been deleted');
  await json(...stderr.match(/"muster (worktree remove \S+)"/)[1].split(' '));
  expect(await titles(sandbox)).not.toContain('deleted');
});

test('a session that a half-done removal has left gets its folder back with the restore', async () => {
  const root = repo('half', teardown('touch more'));
  await json('wt', 'trust-scripts', root);
  const path = await add(root, 'half');
  sh(path, 'echo draft > draft');
  expect(await wt('remove', 'half', '--force')).toEqual(refusal('What it held before is saved as'));
  sh(root, `git worktree remove --force '${path}'`);
  await json('wt', 'restore', 'half');
  expect(read(path, 'draft')).toBe('draft');
  await json('session', 'start', 'half');
  await json('remove', 'half', '--force');
});

test('a deleted branch comes back with its session, beside what has taken its place', async () => {
  const root = repo('again');
  sh(await add(root, 'again', '-t', 'first'), 'touch first; commit First');
  expect(await json('wt', 'remove', 'first', '--force', '--delete-branch')).toMatchObject({
    branch_deleted: true,
  });
  const second = await add(root, 'again', '-t', 'second');
  expect(await json('wt', 'restore', 'first')).toMatchObject({
    branch: 'again-2',
    path: `${second}-2`,
    sessions: [{ title: 'first' }],
  });
  expect(sh(`${second}-2`, 'ls')).toContain('first');
});

test('a branch deleted in mid-rebase comes back with its commits, beside the half-rebased work', async () => {
  const root = repo('midway');
  const path = await add(root, 'midway');
  sh(root, 'echo theirs > README.md; commit Theirs');
  sh(path, 'echo mine > README.md; commit Mine; git rebase main || echo resolved > README.md');
  await json('wt', 'remove', 'midway', '--force', '--delete-branch');
  expect((await wt('restore', 'midway')).stdout).toContain('Restored midway-2');
  expect(sh(root, 'git show midway:README.md')).toBe('mine');
  expect(read(path, 'README.md')).toBe('resolved');
});

test('a worktree made from a finished branch follows it into its target', async () => {
  const root = repo('stack');
  const lower = await add(root, 'lower');
  sh(lower, 'touch lower; commit Lower');
  sh(await add(lower, 'upper'), 'touch upper; commit Upper');
  await json('wt', 'finish', 'lower');
  expect((await wt('finish', 'upper')).stdout).toContain('Merged into main');
  expect(existsSync(join(root, 'upper'))).toBe(true);
});

test('a teardown script that leaves new work behind is named, with its output', async () => {
  const root = repo('litter', teardown('echo Dumped; touch dump.sql'));
  await muster(['worktree', 'trust-scripts', root]);
  await add(root, 'litter');
  expect(await wt('remove', 'litter')).toEqual(refusal(/while its teardown script ran.*Dumped/s));
});

test('saved work is discarded by the user only, and a growing log does not void a confirmation', async () => {
  const root = repo('discarded');
  const path = await add(root, 'discarded');
  sh(path, 'echo 1 > server.log');
  const { work } = await call('worktree.inspect', { target: 'discarded' });
  sh(path, 'echo 2 >> server.log');
  const { saved } = await call('worktree.remove', { target: 'discarded', confirmed: work.fingerprint });
  expect(read(saved!.folder!, 'server.log')).toBe('1\n2');

  const agent = await json<{ id: string }>('add', '-c', 'claude', '-t', 'agent');
  const discard = ['wt', 'restore', 'discarded', '--discard'];
  expect(await muster(discard, { env: { MUSTER_SESSION_ID: agent.id } })).toEqual(refusal('An agent cannot'));
  await json(...discard);
  expect([existsSync(saved!.folder!), sh(root, 'git for-each-ref refs/muster')]).toEqual([false, '']);
});

test('only what Muster created and nobody else uses is deleted', async () => {
  const root = repo('shared', 'git branch old');
  const prune = async (name: string) =>
    (await muster(['session', 'remove', name, '--prune-worktree'])).stdout;
  await json('add', root, '-t', 'in main');
  expect(await prune('in main')).toContain('is not a worktree');

  const path = await add(root, 'old');
  await json('profile', 'create', 'other');
  await json('-p', 'other', 'add', path, '-t', 'guest');
  expect(await prune('old')).toContain('stays, as the session "guest" uses it');
  await json('-p', 'other', 'remove', 'guest');
  expect((await wt('cleanup')).stdout).toContain('Would remove ~/shared/.worktrees/old');
  expect(existsSync(path)).toBe(true);
  expect((await wt('cleanup', '--force')).stdout).toContain(
    'The branch old stays, as Muster did not create it',
  );
  expect(sh(root, 'git branch; ls -A')).toBe('* main\n  old\n.git\n.gitignore\nREADME.md');

  const replaced = await add(root, 'replaced');
  sh(root, `git worktree remove ${replaced}; git worktree add -q ${replaced} old`);
  expect(await prune('replaced')).toContain('stays, as Muster did not create it');
  expect(existsSync(replaced)).toBe(true);
});

test('a branch from before the session outlives a finish and --delete-branch', async () => {
  const root = repo('older', 'git branch finished; git branch forced');
  for (const name of ['finished', 'forced']) sh(await add(root, name), `touch ${name}; commit ${name}`);
  expect(await json('wt', 'finish', 'finished')).toMatchObject({ branch_deleted: false });
  expect(await json('wt', 'remove', 'forced', '--force', '--delete-branch')).toMatchObject({
    worktree_deleted: true,
    branch_deleted: false,
  });
  expect(sh(root, 'git log -1 --format=%s finished --; git log -1 --format=%s forced')).toBe(
    'finished\nforced',
  );
});

test('it stops where git cannot vouch for the folder, or the folder has changed', async () => {
  const root = repo('unsure');
  const path = await add(root, 'unsure');
  const { work } = await call('worktree.inspect', { target: 'unsure' });
  sh(path, 'echo late > .env');
  await expect(
    call('worktree.remove', { target: 'unsure', force: true, confirmed: work.fingerprint }),
  ).rejects.toThrow('has changed');

  sh(root, teardown('touch appeared'));
  expect(await wt('remove', 'unsure')).toEqual(refusal('only with your consent'));
  await json('wt', 'trust-scripts', root);
  expect(await wt('remove', 'unsure', '--force')).toEqual(refusal('changed while its teardown script ran'));
  sh(root, teardown('echo cannot stop the database; exit 4'));
  await json('wt', 'trust-scripts', root);
  expect(await wt('remove', 'unsure', '--force')).toEqual(refusal(/exit code 4.*cannot stop the database/s));

  sh(root, `git worktree lock ${path}`);
  expect(await wt('remove', 'unsure', '--force')).toEqual(refusal('is locked'));
  sh(root, `git worktree unlock ${path}; rm ${path}/.git`);
  expect(await wt('remove', 'unsure', '--force')).toEqual(refusal('git does not know'));
  expect(sh(path, 'cat .env; ls')).toBe('late\nREADME.md\nappeared');
});

test('a folder that git fails to remove is not deleted in any other way', async () => {
  const path = await add(repo('stuck'), 'stuck');
  const fails = `case "$*" in *'worktree remove'*/stuck) echo 'fatal: Device or resource busy' >&2; exit 128; esac`;
  sandbox.script('git', `${fails}; exec ${sh(path, 'command -v git')} "$@"`);
  onTestFinished(() => rmSync(join(sandbox.bin, 'git')));
  await json('shutdown');
  expect(await wt('remove', 'stuck', '--force')).toEqual(refusal('Device or resource busy'));
  expect(sh(path, 'git branch --show-current; ls')).toBe('stuck\nREADME.md');
  expect(await titles(sandbox)).toContain('stuck');
});

test('a submodule is checked out without its remote, and work inside it is kept', async () => {
  const library = repo('library');
  const root = repo(
    'super',
    `git -c protocol.file.allow=always submodule -q add ${library} lib; commit Library`,
  );
  const [clean, path, byHand] = [
    await add(root, 'clean'),
    await add(root, 'inner'),
    await add(root, 'by-hand'),
  ];
  expect(sh(clean, 'git status --short; cat lib/README.md; git -C lib remote get-url origin')).toBe(
    `# library\n${library}`,
  );
  expect(await json('wt', 'finish', 'clean')).toMatchObject({ worktree_deleted: true });

  sh(byHand, 'git submodule -q absorbgitdirs');
  for (const [name, folder] of Object.entries({ inner: path, 'by-hand': byHand })) {
    sh(folder, 'cd lib; touch fix; commit Fix; cd ..; commit Bump');
    expect(await wt('finish', name)).toEqual(refusal('1 nested repository with work'));
    await json('wt', 'remove', name, '--force');
    await json('wt', 'restore', name);
    expect(sh(folder, 'git status --short; git -C lib log -1 --format=%s')).toBe('Fix');
  }
  await json('add', join(root, 'lib'), '-t', 'in submodule');
  expect(await json('remove', 'in submodule', '--prune-worktree')).toMatchObject({ worktree_deleted: false });
});

test('a forced finish leaves no submodule pointing at a commit that went with the worktree', async () => {
  const addLibrary = (name: string) =>
    `git -c protocol.file.allow=always submodule -q add ${join(sandbox.home, 'library')} ${name}`;
  const root = repo('pointer', `${addLibrary('lib')}; commit Library`);
  sh(await add(root, 'bump'), 'cd lib; touch fix; commit Fix; git tag v2; cd ..; commit Bump');
  expect(await wt('finish', 'bump')).toEqual(refusal('1 nested repository with work'));
  expect((await wt('finish', 'bump', '--force')).stdout).toContain(`the branch bump in ${root}/lib`);
  expect(sh(root, 'git submodule -q update --no-fetch; git -C lib log -1 --format=%s')).toBe('Fix');

  sh(await add(root, 'newcomer'), `${addLibrary('new')}; cd new; touch own; commit Own; cd ..; commit New`);
  const before = stateOf(root);
  expect(await wt('finish', 'newcomer', '--force')).toEqual(refusal('Push it from there first'));
  expect(stateOf(root)).toBe(before);
});

test('files in Git LFS are checked out, merged, and restored even after a prune', async () => {
  const root = repo('large', `git lfs install --local; git lfs track '*.bin'; echo 1 > a.bin; commit Large`);
  const path = await add(root, 'large');
  expect(read(path, 'a.bin')).toBe('1');
  sh(path, 'echo 2 > b.bin; commit More; echo 3 > a.bin; git add a.bin; echo 4 > a.bin');
  await json('wt', 'remove', 'large', '--force', '--delete-branch');
  expect(sh(root, 'git lfs prune --recent >/dev/null; find .git/lfs/objects -type f | wc -l').trim()).toBe(
    '1',
  );
  await json('wt', 'restore', 'large');
  expect(sh(path, 'cat a.bin b.bin; git restore a.bin; cat a.bin; commit Last')).toBe('4\n2\n3');
  await json('wt', 'finish', 'large');
  expect(sh(root, 'cat a.bin b.bin; find .git/lfs -path "*/muster/*" -type f')).toBe('3\n2');
});

test('a session shows the branch that its worktree has switched to, and finish says that it merged that', async () => {
  sh(await add(repo('switched'), 'planned'), 'git switch -qc actual; touch work; commit Work');
  expect(await json('session', 'show', 'planned')).toMatchObject({ worktree_branch: 'actual' });
  expect((await wt('finish', 'planned')).stdout).toContain('What was merged is actual');
});

test('finish merges or squashes, runs the teardown script, and removes worktree, branch and session', async () => {
  const root = repo(
    'merged',
    `${teardown('echo "bye from $PORT" | tee bye.log')}; commit Script; git branch release`,
  );
  await json('wt', 'trust-scripts', root);
  for (const name of ['plain', 'squashed', 'released', 'parked'])
    sh(await add(root, name), `echo draft > ${name}; commit Draft; echo final > ${name}; commit Final`);
  await json('session', 'start', 'plain');
  expect((await wt('finish', 'plain')).stdout).toMatch(
    /^bye from \d+\n.*bye\.log\nMerged into main\.\nRemoved the session "plain", the worktree .* and the branch plain\./s,
  );
  await json('wt', 'finish', 'squashed', '--squash', '--no-scripts');
  await json(
    'wt',
    'finish',
    'released',
    '--into',
    'release',
    '--squash',
    '-m',
    'Release it',
    '--keep-branch',
  );
  await json('wt', 'finish', 'parked', '--no-merge');
  expect(
    sh(root, 'git log -1 --format=%B; git log -1 --format=%s release; git branch; git status --short; ls'),
  ).toBe(
    'squashed\n\n- Draft\n- Final\n\nRelease it\n* main\n  parked\n  release\n  released\nREADME.md\nplain\nsquashed',
  );
  expect(sh(root, 'git log --glob=refs/muster --format=%s -- squashed')).toContain('Draft');
  expect(await titles(sandbox)).not.toContain('plain');
});

test('a conflict, a failed hook or a dirty target leaves everything as it was', async () => {
  const root = repo('blocked', 'git branch side');
  const path = await add(root, 'blocked');
  await json('session', 'start', 'blocked');
  const expectRefused = async (cause: string | RegExp, ...flags: string[]) => {
    const before = [stateOf(root), stateOf(path)];
    expect(await wt('finish', 'blocked', ...flags)).toEqual(refusal(cause));
    expect([stateOf(root), stateOf(path)]).toEqual(before);
  };
  sh(path, 'echo theirs > README.md');
  await expectRefused('1 uncommitted file');
  sh(path, 'echo theirs > .env; git add -f .env; commit Theirs');
  sh(root, 'echo ours > README.md; commit Ours');
  await expectRefused(/conflicts with main.*README\.md/s);
  sh(root, 'git revert --no-edit HEAD; echo more >> .gitignore');
  await expectRefused(/has uncommitted changes.*\.gitignore/s);
  sh(root, 'commit More; echo mine > .env');
  await expectRefused(/would overwrite untracked files.*\.env/s);
  expect(read(root, '.env')).toBe('mine');
  sh(root, `rm .env; ${hook('commit-msg', 'echo lint says no; exit 1')}`);
  await expectRefused(/Nothing was merged.*lint says no/s);
  await expectRefused('lint says no', '--squash');
  await expectRefused('lint says no', '--squash', '--into', 'side');
  await expectRefused('no branch nowhere', '--into', 'nowhere');
  expect((await call('session.get', { session: 'blocked' })).terminalId).toBeDefined();
});

test('a hook that rewrites the merged files and then fails leaves the target clean', async () => {
  const root = repo('formatted', hook('pre-commit', '[ ! -d .git ] || { echo formatted > new; exit 1; }'));
  sh(await add(root, 'formatted'), 'echo raw > new; commit New');
  const { stderr } = await wt('finish', 'formatted', '--squash');
  const [ref] = /refs\/muster\/[\w/-]+/.exec(stderr) ?? [];
  expect(sh(root, `git status --short; git log -1 --format=%s; git show ${ref}:new`)).toBe(
    'Ignore\nformatted',
  );
});

test('a branch that the agent switched to is merged, and a deleted folder loses no commit', async () => {
  const root = repo('strayed');
  sh(await add(root, 'switched'), 'git switch -qc theirs; touch theirs; commit Theirs');
  await json('wt', 'finish', 'switched');
  const path = await add(root, 'vanished');
  sh(path, `git switch -q --detach; touch loose; commit Loose; rm -r ${path}`);
  expect(await wt('remove', 'vanished')).toEqual(refusal('commit: Loose'));
  await json('wt', 'remove', 'vanished', '--force');
  await json('wt', 'restore', 'vanished');
  expect(sh(path, 'git log -2 --format=%s; git branch --format="%(refname:short)"')).toBe(
    'Loose\nTheirs\nmain\ntheirs\nvanished',
  );
});

test('an agent in mid-turn is stopped only by force', async () => {
  await json('launch', repo('busy'), '-w', 'busy', '-c', 'busy');
  await sandbox.untilState('busy', 'working');
  expect(await wt('finish', 'busy')).toEqual(refusal('in the middle of a turn'));
  expect(await wt('remove', 'busy')).toEqual(refusal('in the middle of a turn'));
  expect(await json('wt', 'finish', 'busy', '--force')).toMatchObject({ worktree_deleted: true });
});

test('a request that a crash cuts short is completed, once', async () => {
  const root = repo('crash');
  const crashOnce = async (name: string, when = 'true') => {
    sh(root, `echo ${await enginePid(sandbox)} > ~/victim`);
    const kill = `if ${when} && mv ~/victim ~/killed 2>&-; then kill -9 $(cat ~/killed); fi`;
    sh(root, name === 'teardown' ? teardown(kill) : hook(name, kill));
    if (name === 'teardown') await json('wt', 'trust-scripts', root);
  };
  const expectCrashed = async () =>
    expect(await untilWritten(join(sandbox.home, 'killed'))).not.toBe(`${await enginePid(sandbox)}`);

  await crashOnce('post-checkout');
  const path = await add(root, 'crash', '-b');
  await expectCrashed();
  expect(sh(root, 'ls .worktrees; git branch --format="%(refname:short)"')).toBe('crash\ncrash\nmain');

  sh(path, 'echo work > work; commit Work; echo secret > .env');
  await crashOnce('teardown');
  const { saved } = await json<{ saved: { folder: string } }>('wt', 'finish', 'crash', '--squash');
  await expectCrashed();
  expect(read(saved.folder, '.env')).toBe('secret');

  sh(await add(root, 'late'), 'touch late; commit Late');
  await crashOnce('reference-transaction', '[ $1 = committed ] && grep -q "0000 refs/heads/late"');
  await json('wt', 'finish', 'late');
  await expectCrashed();
  expect(sh(root, 'git log --format=%s -3; git branch; ls')).toBe(
    'Late\nWork\nIgnore\n* main\nREADME.md\nlate\nwork',
  );
  expect(await titles(sandbox)).not.toContain('late');
});

test('looking at a worktree never makes a commit fail', async () => {
  const path = await add(repo('locks'), 'locks');
  const commits =
    'for n in $(seq 200); do echo $n > file; git add file && git commit -qm $n || break; done; echo $n > ~/commits';
  await json('launch', path, '-t', 'committer', '-c', commits);
  while (!existsSync(join(sandbox.home, 'commits'))) {
    await Promise.all([
      call('worktree.inspect', { target: 'locks' }),
      call('changes.list', { session: 'locks', scope: 'uncommitted' }),
    ]);
  }
  expect(sh(path, 'git rev-list --count main..')).toBe('200');
});

test('purge lists what was put aside long enough ago, and deletes it only when forced', async () => {
  const root = repo('purged');
  sh(await add(root, 'purged'), 'touch work; echo secret > .env');
  await json('wt', 'remove', 'purged', '--force');
  const { folder } = (await call('worktree.list', {})).saved.at(-1)!;
  sh(
    root,
    `git update-ref refs/muster/saved/of-another-profile HEAD
     git update-ref refs/muster/discarded/old $(GIT_COMMITTER_DATE=2020-01-01T00:00 git commit-tree -m Old HEAD:)`,
  );
  const refs = () => sh(root, 'git for-each-ref --format="%(refname)" refs/muster').split('\n');
  expect(await json('wt', 'purge')).toMatchObject({ items: [{ ref: 'refs/muster/discarded/old' }] });
  expect(refs()).toHaveLength(3);
  await json('wt', 'purge', '--force');
  expect(refs()).toHaveLength(2);
  await json('wt', 'purge', '--force', '--older-than', '1ms');
  expect([refs(), existsSync(folder!)]).toEqual([['refs/muster/saved/of-another-profile'], false]);
  expect((await wt('restore')).stdout).toBe('Nothing is saved.\n');
  expect(read(sandbox.home, '.muster/logs/engine.log')).not.toContain('could not follow');
});

test('finish says so when there was nothing to merge', async () => {
  const root = repo('unmoved');
  const before = sh(root, 'git rev-parse main');
  await add(root, 'untouched');
  expect(await json('wt', 'finish', 'untouched')).toMatchObject({
    merged: true,
    merged_into: 'main',
    nothing_to_merge: true,
  });
  sh(await add(root, 'uncommitted'), 'echo edit > README.md');
  const { stdout } = await wt('finish', 'uncommitted', '--force');
  expect(stdout).toMatch(/^There was nothing to merge: .* main lacks\..*Saved 1 uncommitted file/s);
  expect(stdout).not.toContain('Merged');
  expect(sh(root, 'git rev-parse main')).toBe(before);
  sh(await add(root, 'committed'), 'touch work; commit Work');
  expect(await json('wt', 'finish', 'committed')).toMatchObject({ merged: true, nothing_to_merge: false });
});
