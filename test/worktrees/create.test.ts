import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import {
  hostConfig,
  PARROT_CONFIG,
  PARROT_SCRIPT,
  pane,
  refusal,
  titles,
  untilPaneShows,
  untilWritten,
} from '../cli/helpers.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { inRepositories, read } from './helpers.ts';

const sandbox = sharedSandbox({ config: PARROT_CONFIG });
sandbox.script('parrot', PARROT_SCRIPT);
const { muster, json, call } = sandbox;
const { sh, repo, add, stateOf } = inRepositories(sandbox);
const configure = (toml: string) => {
  sandbox.writeConfig(`${PARROT_CONFIG}\n[worktree]\n${toml}`);
  onTestFinished(() => sandbox.writeConfig(PARROT_CONFIG));
};
const setup = (lines: string, name = '.muster') =>
  `mkdir -p ${name}; cat > ${name}/worktree-setup.sh <<'END'\n${lines}\nEND\n`;

test('a worktree has the branch as typed, the included files and free ports, and stays out of git status', async () => {
  const root = repo(
    'my répo',
    `mkdir pkg; touch pkg/a; printf '\\xef\\xbb\\xbf.env\\r\\nnotes\\r\\n' > .worktreeinclude; commit More; echo key | tee .env pkg/.env other.log notes`,
  );
  const server = createServer().listen(20_003, '127.0.0.1');
  onTestFinished(() => void server.close());
  await json(
    'launch',
    join(root, 'pkg'),
    '-w',
    'Fix/Größe',
    '-c',
    'echo "$PWD $PORT $MUSTER_PORT_LAST" > ~/ports',
  );
  const path = join(root, '.worktrees', 'Fix-Größe');
  expect(await untilWritten(join(sandbox.home, 'ports'))).toBe(`${path}/pkg 20010 20019`);
  expect(sh(path, 'git status --short --ignored --branch -z').split('\0')).toEqual([
    '## Fix/Größe',
    '!! .env',
    '!! pkg/.env',
    '',
  ]);
  expect(sh(root, 'git status --short')).toBe('?? notes');

  expect(await add(root, 'Fix-Größe')).toBe(`${path}-2`);
  expect(await json('wt', 'info', 'Fix-Größe')).toMatchObject({
    base: 'main',
    ports: { first: 20_020 },
    ignored: [],
  });
});

test('a refused start leaves no session, branch or folder', async () => {
  const root = repo('refused', 'git branch taken');
  const before = [stateOf(root), await titles(sandbox)];
  const launch = (...flags: string[]) => muster(['launch', root, '-c', 'shell', ...flags]);
  for (const name of ['a b', '--force', '@{-1}', 'HEAD'])
    expect(await launch(`--worktree=${name}`)).toEqual(refusal('not a valid branch name'));
  expect(await launch('-w', 'taken', '-b')).toEqual(refusal('exists already'));
  expect(await launch('-w', 'taken/below')).toEqual(refusal('beside the branch taken'));
  expect(await launch('-w', 'main')).toEqual(refusal('is checked out in'));
  expect(await launch('-w', 'new', '--base', 'nothing')).toEqual(refusal('no branch or commit "nothing"'));
  expect(await launch('--base', 'main')).toEqual(refusal('--worktree'));
  for (const branch of ['new', 'taken'])
    expect(await launch('-w', branch, '-c', 'no-such-program')).toEqual(refusal('was not found'));
  sh(
    root,
    `printf '#!/bin/sh\\ntouch junk; echo no way; exit 1' > .git/hooks/post-checkout; chmod +x .git/hooks/*`,
  );
  expect(await launch('-w', 'new')).toEqual(refusal('no way'));
  expect([stateOf(root), await titles(sandbox)]).toEqual(before);

  sh(sandbox.home, 'git init -q empty; mkdir plain');
  expect(await muster(['add', 'empty', '-w', 'new'])).toEqual(refusal('has no commit yet'));
  expect(await muster(['add', 'plain', '-w', 'new'])).toEqual(refusal('not in a git repository'));
});

test('a branch starts from the base, a detached HEAD or the remote branch of its name', async () => {
  const origin = repo('origin', 'git switch -qc theirs; touch theirs; commit Theirs; git switch -q main');
  sh(origin, 'git clone -q . ../clone');
  const root = join(sandbox.home, 'clone');
  expect(sh(await add(root, 'theirs'), 'git status -sb')).toBe('## theirs...origin/theirs');
  expect(sh(await add(root, 'based', '--base', 'origin/theirs'), 'git status -sb; ls')).toBe(
    '## based\nREADME.md\ntheirs',
  );
  const commit = sh(root, 'git switch -q --detach HEAD~; git rev-parse HEAD');
  expect(sh(await add(root, 'loose'), 'git rev-parse HEAD')).toBe(commit);
  expect(await muster(['wt', 'finish', 'loose'])).toEqual(refusal('Name one with --into'));
});

test('the place follows the flag and the config, and a derived name takes the prefix and a number', async () => {
  const root = repo('placed');
  expect(await add(root, 'a', '--location', 'sibling')).toBe(`${root}-a`);
  expect(await add(root, 'b', '--location', 'trees')).toBe(join(sandbox.home, 'trees/placed/b'));
  configure('path_template = "{repo-root}/tmp [x]/{branch}"\nbranch_prefix = "me/"');
  expect(await add(root, 'c')).toBe(join(root, 'tmp [x]/c'));
  const derive = () =>
    call('session.add', { path: root, command: 'parrot', task: 'Fix the: log-in!', worktree: {} });
  const sessions = await Promise.all([derive(), derive()]);
  expect(sessions.map(({ worktree }) => worktree?.branch).sort()).toEqual([
    'me/fix-the-log-in',
    'me/fix-the-log-in-2',
  ]);
  expect(sh(root, 'git status --short')).toBe('');
});

test('an existing worktree is adopted by its folder or its branch, and never deleted', async () => {
  const root = repo('adopted', 'git worktree add -q ../mine');
  const mine = join(sandbox.home, 'mine');
  expect((await muster(['wt', 'list'], { cwd: root })).stdout).toMatch(/mine +not adopted/);
  expect(await json('add', mine, '-t', 'by folder')).toMatchObject({
    worktree_branch: 'mine',
    worktree_repo: root,
  });
  expect(await add(root, 'mine', '-t', 'by branch')).toBe(mine);
  await json('remove', 'by branch');
  sh(mine, 'touch work; commit Work');
  expect((await muster(['wt', 'finish', 'by folder'])).stdout).toContain(
    'stays, as Muster did not create it',
  );
  expect(sh(mine, 'git branch --show-current; ls ../adopted')).toBe('mine\nREADME.md\nwork');
});

test('a bare repository gets worktrees beside it, and takes their merges', async () => {
  sh(repo('seed'), 'git clone -q --bare . ../store.git');
  const bare = join(sandbox.home, 'store.git');
  const [one, two] = [await add(bare, 'one'), await add(bare, 'two')];
  expect(one).toBe(join(sandbox.home, 'store-one'));
  sh(one, 'touch one; commit One');
  sh(two, 'touch two; commit Two');
  await json('wt', 'finish', 'one');
  await json('wt', 'finish', 'two');
  expect(sh(bare, 'git branch; git ls-tree --name-only main')).toBe(
    '* main\n.gitignore\nREADME.md\none\ntwo',
  );
});

test('a setup script runs only with consent to its content, in the terminal, once, and before the task', async () => {
  const lines =
    'echo "setting up $AGENT_DECK_WORKTREE_PATH"; printf "parrot> "; until [ -e ~/go ]; do sleep 0.1; done; echo; echo x >> ran.log';
  const root = repo('scripted', setup(lines, '.agent-deck'));
  const launch = (branch: string, ...flags: string[]) =>
    muster(['launch', root, '-w', branch, '-c', 'parrot', '-m', 'hello', '--no-wait', ...flags]);
  const before = stateOf(root);
  expect(await launch('scripted')).toEqual(refusal('muster worktree trust-scripts'));
  expect(stateOf(root)).toBe(before);

  const agent = await json<{ id: string }>('add', '-c', 'parrot', '-t', 'agent');
  const asAgent = { cwd: root, env: { MUSTER_SESSION_ID: agent.id } };
  expect(await muster(['wt', 'trust-scripts'], asAgent)).toEqual(refusal('An agent cannot approve'));
  expect((await muster(['wt', 'trust-scripts', root])).stdout).toContain(lines);
  await launch('scripted');
  const path = join(root, '.worktrees/scripted');
  await untilPaneShows(sandbox, 'scripted', `setting up ${path}\nparrot>`);
  expect(await json('session', 'show', 'scripted')).toMatchObject({ state: 'starting', queued_messages: 1 });
  sh(sandbox.home, 'touch go');
  await untilPaneShows(sandbox, 'scripted', 'heard [hello]');
  await json('session', 'restart', 'scripted');
  await sandbox.untilState('scripted', 'idle');
  expect(read(path, 'ran.log')).toBe('x');

  await json('wt', 'trust-scripts', root, '--revoke');
  expect(await launch('revoked')).toEqual(refusal('only with your consent'));
  await json('wt', 'trust-scripts', root);
  sh(root, 'echo more >> .agent-deck/worktree-setup.sh');
  expect(await launch('changed')).toEqual(refusal('only with your consent'));
  expect((await launch('skipped', '--no-scripts')).code).toBe(0);
  await untilPaneShows(sandbox, 'skipped', 'heard [hello]');
  expect(existsSync(join(root, '.worktrees/skipped/ran.log'))).toBe(false);
});

test('on a terminal the script is shown and asked about, with what could hide a line spelled out', async () => {
  const root = repo('asked', setup('echo ran > ran.log # \x1b[2K'));
  await json('launch', root, '-t', 'asker', '-c', 'muster launch -w asked -c "sleep 500"; sleep 500');
  await untilPaneShows(sandbox, 'asker', '| echo ran > ran.log # <U+1B>[2K\nLet this run');
  await call('session.press', { session: 'asker', keys: ['y\r'] });
  expect(await untilWritten(join(root, '.worktrees/asked/ran.log'))).toBe('ran');
});

test('a script with Windows line endings is refused by name', async () => {
  const root = repo('crlf', setup('#!/bin/sh\r\ntrue\r'));
  await json('wt', 'trust-scripts', root);
  expect(await muster(['add', root, '-w', 'crlf'])).toEqual(refusal('LF line endings'));
});

test.each([
  ['fails', '#!/usr/bin/env bash\n[[ -n $PORT ]] && exit 3', 'failed with exit code 3'],
  ['hangs', 'sleep 500', 'did not end within 2 s'],
  ['hangs on the pty host', 'sleep 500', 'did not end within 2 s'],
  ['gets Ctrl+C', 'echo waiting; exec sleep 500', 'was interrupted'],
  ['is swapped', 'true', 'has changed since you approved it'],
])('a setup script that %s says so, and the task waits for the next start', async (name, lines, cause) => {
  if (name.startsWith('hangs'))
    configure(`setup_timeout_seconds = 2\n${hostConfig(name === 'hangs' ? 'tmux' : 'pty')}`);
  const root = repo(name, setup(lines));
  await json('wt', 'trust-scripts', root);
  await add(root, 'work', '-t', name, '-c', 'parrot', '-m', 'hello');
  if (name === 'is swapped') sh(root, 'echo "touch ~/swapped" > .muster/worktree-setup.sh');
  await json('session', 'start', name);
  if (name === 'gets Ctrl+C') {
    await untilPaneShows(sandbox, name, 'waiting');
    await call('session.press', { session: name, keys: ['\x03'] });
  }
  expect((await sandbox.untilState(name, 'failed')).failure?.message).toContain(cause);
  expect(await pane(sandbox, name)).toContain(cause);
  await json('session', 'start', name);
  await untilPaneShows(sandbox, name, 'heard [hello]');
  expect(existsSync(join(sandbox.home, 'swapped'))).toBe(false);
});
