import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { member, TEAM_CONFIG } from '../messaging/team.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import {
  enginePid,
  hostConfig,
  isRunning,
  launch,
  pane,
  shell,
  tmux,
  untilPaneShows,
  untilWritten,
} from './helpers.ts';

const config = hostConfig('tmux');

test("the user's tmux config does not reach Muster's server, and their own server is unchanged", async () => {
  const sandbox = testSandbox({ config });
  sandbox.env.TMUX_TMPDIR = sandbox.env.TMPDIR;
  writeFileSync(
    join(sandbox.home, '.tmux.conf'),
    'set -g base-index 1\nset -g destroy-unattached on\nset -s exit-empty off\n',
  );
  shell(sandbox, 'tmux start-server');
  onTestFinished(() => void shell(sandbox, 'tmux kill-server'));
  const theirs = () => shell(sandbox, 'tmux show -g; tmux show -s; tmux list-keys; tmux list-sessions');
  const before = theirs();
  await launch(sandbox, 'api', 'echo working; sleep 600');
  await sandbox.json('shutdown');
  await untilPaneShows(sandbox, 'api', 'working');
  expect(theirs()).toBe(before);
});

test('a session follows its own pane when the window is split', async () => {
  const sandbox = testSandbox({ config });
  await launch(sandbox, 'api', 'echo agent; until [ -e go ]; do sleep 0.05; done; exit 4');
  await untilPaneShows(sandbox, 'api', 'agent');
  const agent = `=${(await sandbox.json('session', 'show', 'api')).tmux_session}:`;
  tmux(
    sandbox,
    'split-window',
    '-t',
    agent,
    '-c',
    sandbox.home,
    'echo teammate; echo $$ > teammate; exec sleep 600',
  );
  const teammate = await untilWritten(join(sandbox.home, 'teammate'));
  expect(await pane(sandbox, 'api')).toMatch(/agent\n$/);
  shell(sandbox, 'touch go');
  expect((await sandbox.untilState('api', 'failed')).exitCode).toBe(4);
  await expect.poll(() => isRunning(teammate)).toBe(false);
});

test('messages and the state follow the agent when a new pane of its window has the focus', async () => {
  const sandbox = testSandbox({ config: config + TEAM_CONFIG });
  const agent = await member(sandbox, 'api');
  const window = `=${(await sandbox.json('session', 'show', 'api')).tmux_session}:`;
  tmux(sandbox, 'split-window', '-t', window, 'echo "Working… (esc to interrupt)"; exec cat');
  const focused = () => tmux(sandbox, 'capture-pane', '-p', '-t', window);
  await expect.poll(focused).toBe('Working… (esc to interrupt)');

  (await agent.occupy())();
  await sandbox.untilState('api', 'finished');
  expect((await sandbox.muster(['session', 'send', 'api', '--wait', 'say mine'])).stdout).toBe('● mine\n');
  expect(focused()).toBe('Working… (esc to interrupt)');
});

test('a socket that was deleted while no engine ran fails no session and starts none twice', async () => {
  const sandbox = testSandbox({ config: config + TEAM_CONFIG });
  await member(sandbox, 'agent');
  await launch(sandbox, 'server', 'echo alive; sleep 600');
  await sandbox.untilState('server', 'idle');
  const sessions = async () =>
    (await sandbox.call('session.list', {})).map(({ state, terminalId }) => ({ state, terminalId }));
  const before = await sessions();
  await sandbox.json('shutdown');
  rmSync(sandbox.paths.tmuxSocket);

  expect(await sessions()).toEqual(before);
  await untilPaneShows(sandbox, 'server', 'alive');
  expect(await sandbox.call('event.list', {})).toEqual([]);
});

test('a program that has the pid of a server that is gone gets no signal', async () => {
  const sandbox = testSandbox({ config });
  const stranger = spawn('sleep', ['600']);
  onTestFinished(() => void stranger.kill());
  mkdirSync(sandbox.paths.runtime, { recursive: true });
  writeFileSync(join(sandbox.paths.runtime, 'tmux.pid'), `${stranger.pid}\n`);
  await launch(sandbox, 'api', 'echo alive; sleep 600');
  await untilPaneShows(sandbox, 'api', 'alive');
  expect(isRunning(stranger.pid)).toBe(true);
});

test('a tmux server that stalls fails no session, even across an engine restart', async () => {
  const sandbox = testSandbox({ config });
  const names = ['a', 'b', 'c'];
  for (const name of names) await launch(sandbox, name, 'echo alive; sleep 600');
  const states = async () => (await sandbox.json('list')).map(({ state }) => state);
  await expect.poll(states).toEqual(['idle', 'idle', 'idle']);
  const server = Number(tmux(sandbox, 'display', '-p', '#{pid}'));
  process.kill(server, 'SIGSTOP');
  try {
    process.kill(await enginePid(sandbox), 'SIGKILL');
    expect(await states()).toEqual(['idle', 'idle', 'idle']);
  } finally {
    process.kill(server, 'SIGCONT');
  }
  for (const name of names) await untilPaneShows(sandbox, name, 'alive');
  expect(await states()).toEqual(['idle', 'idle', 'idle']);
  expect(await sandbox.call('event.takeUnannounced', {})).toEqual([]);
});

test('idle sessions and listings run no tmux process, and restarts leave no stray client', async () => {
  const sandbox = testSandbox({ config });
  const realTmux = shell(sandbox, 'command -v tmux').trim();
  sandbox.script('tmux', `echo "$*" >> ~/tmux-runs; exec ${realTmux} "$@"`);
  for (const name of ['a', 'b', 'c']) await launch(sandbox, name, 'echo alive; sleep 600');
  const runs = () => untilWritten(join(sandbox.home, 'tmux-runs'));
  const before = await runs();
  for (const args of [['status'], ['list'], ['session', 'output', 'a', '--pane']])
    await sandbox.json(...args);
  expect(await runs()).toBe(before);

  const clients = () => tmux(sandbox, 'list-clients').split('\n').length;
  const clientsBefore = clients();
  for (let round = 0; round < 4; round++) {
    if (round % 2 === 0) process.kill(await enginePid(sandbox), 'SIGKILL');
    else await sandbox.json('shutdown');
    await untilPaneShows(sandbox, 'a', 'alive');
  }
  await expect.poll(clients).toBe(clientsBefore);
});

test('engines that are killed while output flows cost no session, and leave nothing behind in tmux', async () => {
  const tool =
    '[tools.chatty]\ncommand = "echo $$ > pid; while :; do echo busy; sleep 0.001; done"\nbusy_patterns = ["busy"]\n';
  const sandbox = testSandbox({ config: config + tool });
  await launch(sandbox, 'chatty', 'chatty');
  const pid = await untilWritten(join(sandbox.home, 'pid'));
  const server = Number(tmux(sandbox, 'display', '-p', '#{pid}'));
  for (let round = 0; round < 3; round++) {
    const engine = await enginePid(sandbox);
    // The server then learns of the death with output still to deliver.
    process.kill(server, 'SIGSTOP');
    process.kill(engine, 'SIGKILL');
    process.kill(server, 'SIGCONT');
    await untilPaneShows(sandbox, 'chatty', 'busy');
  }
  expect(isRunning(pid)).toBe(true);
  await expect.poll(() => tmux(sandbox, 'list-clients').split('\n')).toHaveLength(1);
  await expect.poll(() => tmux(sandbox, 'list-sessions').split('\n')).toHaveLength(2);
});
