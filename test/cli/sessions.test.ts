import { existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sharedSandbox, testSandbox } from '../rig/test-sandbox.ts';
import {
  isRunning,
  launch,
  pane,
  PARROT_CONFIG,
  PARROT_SCRIPT,
  refusal,
  titles,
  untilPaneShows,
  untilWritten,
} from './helpers.ts';

const sandbox = sharedSandbox({ config: PARROT_CONFIG });
const { muster, json } = sandbox;
sandbox.script('parrot', PARROT_SCRIPT);

describe('add', () => {
  test('registers a session without starting it, and list and show agree on it', async () => {
    const path = sandbox.project('my api');
    const added = await json('add', 'my api/', '-t', 'api', '-g', 'backend/core', '-c', 'shell');
    const expected = {
      id: expect.stringMatching(/^\w{8}-\d{10}$/),
      title: 'api',
      path,
      group: 'backend/core',
      tool: 'shell',
      status: 'idle',
      state: 'idle',
      profile: 'default',
      created_at: expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/),
      archived: false,
    };
    expect(added).toMatchObject({ success: true, ...expected });
    expect(await json('ls')).toContainEqual(expect.objectContaining(expected));
    expect(await json('session', 'show', 'api')).toMatchObject({ ...expected, parent_session_id: '' });
    expect((await muster(['list'])).stdout).toMatch(
      /^api +○ idle +shell +backend\/core +~\/my api +\w{8}-\d+$/m,
    );
    expect((await muster(['session', 'show', 'api'])).stdout).toMatch(/^Path: +~\/my api$/m);
  });

  test('defaults to the current folder and its name, numbered when that is taken', async () => {
    const cwd = sandbox.project('site');
    const add = async () => JSON.parse((await muster(['add', '-c', 'shell', '-json'], { cwd })).stdout);
    expect(await add()).toMatchObject({ title: 'site', path: cwd, group: 'my-sessions' });
    expect((await add()).title).toMatch(/^site\D+2/);
  });

  test('refuses bad input with its cause, and adds nothing', async () => {
    const before = await titles(sandbox);
    writeFileSync(join(sandbox.home, 'utf16.txt'), '\ufefftask', 'utf16le');
    const cases = [
      [['nowhere'], join(sandbox.home, 'nowhere')],
      [['.profile'], 'folder'],
      [[''], 'path'],
      [['-t', ' '], 'must not be empty'],
      [['-t', 'two\nlines'], 'one line'],
      [['-t', 'x'.repeat(201)], 'at most 200'],
      [['-c', ''], 'must not be empty'],
      [['-c', 'shell', '-m', 'hello'], 'task'],
      [['-m', 'a', '--message-file', '-'], 'not both'],
      [['--message-file', 'missing.txt'], 'missing.txt'],
      [['--message-file', 'utf16.txt'], 'utf-8'],
      [['--message-file', '/dev/zero'], 'over 1 MB'],
      [['--message-file', '-'], 'empty'],
    ];
    for (const [args, cause] of cases)
      expect([args, await muster(['add', ...args])]).toEqual([args, refusal(cause)]);
    expect(await titles(sandbox)).toEqual(before);
  });
});

describe('a first task', () => {
  test('arrives as it was written, with no shell reading it', async () => {
    const task = `fix "it"; $(touch pwned) 日本語`;
    await json('add', '-t', 'tasked', '-c', 'parrot', '-m', task);
    await json('session', 'start', 'tasked');
    await untilPaneShows(sandbox, 'tasked', `heard [${task}]`);
    expect(existsSync(join(sandbox.home, 'pwned'))).toBe(false);
    await sandbox.untilState('tasked', 'finished');
    expect((await muster(['session', 'output', 'tasked'])).stdout).toBe(`heard [${task}]\n`);
  });

  test('from stdin loses its BOM and CRLF, and gets the DONE instruction on request', async () => {
    await json('add', '-t', 'piped', '-c', 'parrot');
    const args = ['session', 'start', 'piped', '--message-file', '-', '--assert-done'];
    expect((await muster(args, { input: '\ufefffirst\r\nsecond\r\n' })).code).toBe(0);
    await untilPaneShows(sandbox, 'piped', 'heard [first second');
    expect(await pane(sandbox, 'piped')).toMatch(/heard \[first second +When .*===AGENTDECK_DONE===/);
  });
});

describe('naming a session', () => {
  test('works by id prefix, by folder, and from inside the session', async () => {
    const cwd = sandbox.project('named');
    const id = (await muster(['add', cwd, '-t', 'by-name', '-c', 'shell', '-q'])).stdout.trim();
    const show = async (args, env = {}) =>
      (await muster(['session', 'show', '-q', ...args], { cwd, env })).stdout.trim();
    for (const name of [id, id.slice(0, 6), cwd, '.', '../named/']) expect(await show([name])).toBe(id);
    expect(await show([], { MUSTER_SESSION_ID: id })).toBe(id);
    expect(await muster(['session', 'show'])).toEqual(refusal('Name a session'));
    expect(await muster(['session', 'show', id.slice(0, 5)])).toEqual(refusal('muster list', 2));
  });

  test('lists the ids and groups when two match, and touches neither', async () => {
    const twins = [];
    for (const name of ['left', 'right'])
      twins.push(await json('add', sandbox.project(name), '-t', 'twin', '-c', 'shell'));
    const { code, stdout } = await muster(['rm', 'twin', '--json']);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toEqual({
      success: false,
      code: 'AMBIGUOUS',
      error: expect.stringMatching(new RegExp(`${twins[0].id}.* in my-sessions.*${twins[1].id}`, 's')),
    });
    expect((await titles(sandbox)).filter((title) => title === 'twin')).toHaveLength(2);
  });

  test('that does not exist exits with 2 in every verb', async () => {
    const verbs = ['start', 'stop', 'restart', 'show', 'remove', 'archive', 'unarchive'].map((verb) => [
      'session',
      verb,
      'ghost',
    ]);
    for (const args of [
      ...verbs,
      ['session', 'output', 'ghost', '--pane'],
      ['mv', 'ghost', 'x'],
      ['group', 'move', 'ghost', 'x'],
    ]) {
      expect([args, await muster(args)]).toEqual([args, refusal('"ghost"', 2)]);
    }
  });
});

describe('start', () => {
  test('names a program that is not installed, and works once it is', async () => {
    await json('add', '-t', 'later', '-c', 'claude');
    const { code, stdout } = await muster(['session', 'start', 'later', '--json']);
    expect([code, JSON.parse(stdout)]).toMatchObject([
      1,
      { code: 'NOT_INSTALLED', error: expect.stringMatching(/claude.*install/is) },
    ]);
    sandbox.script('claude', 'echo installed; exec sleep 600');
    await json('session', 'start', 'later');
    await untilPaneShows(sandbox, 'later', 'installed');
  });

  test('names a folder that has gone, and keeps the session', async () => {
    const path = sandbox.project('moved');
    await json('add', path, '-c', 'shell');
    renameSync(path, `${path}-away`);
    expect(await muster(['session', 'start', 'moved'])).toEqual(refusal(path));
    expect(await titles(sandbox)).toContain('moved');
  });

  test('refuses a session that is running', async () => {
    await launch(sandbox, 'once', 'sleep 600');
    expect(await muster(['session', 'start', 'once'])).toEqual(refusal('already running'));
  });
});

test('a live session is removed only with force, and its folder stays', async () => {
  const path = sandbox.project('kept');
  await json('add', path, '-c', 'echo $$ > pid; sleep 600');
  await json('session', 'start', 'kept');
  const pid = await untilWritten(join(path, 'pid'));
  for (const args of [['remove'], ['session', 'remove']])
    expect(await muster([...args, 'kept'])).toEqual(refusal('--force'));
  expect(isRunning(pid)).toBe(true);
  expect(await json('rm', 'kept', '-force')).toMatchObject({ success: true, title: 'kept' });
  expect([isRunning(pid), existsSync(join(path, 'README.md'))]).toEqual([false, true]);
  expect(await titles(sandbox, '--all')).not.toContain('kept');
});

test('archiving stops and hides a session, and unarchiving brings it back stopped', async () => {
  await launch(sandbox, 'old', 'sleep 600');
  expect(await json('session', 'archive', 'old')).toMatchObject({
    archived: true,
    archived_at: expect.any(String),
    status: 'stopped',
  });
  expect(await titles(sandbox)).not.toContain('old');
  expect(await titles(sandbox, '--all')).toContain('old');
  expect(await json('session', 'unarchive', 'old')).toMatchObject({ archived: false, status: 'stopped' });
  expect(await titles(sandbox)).toContain('old');
});

test('a renamed session runs on under its new title', async () => {
  const { id } = await launch(sandbox, 'before', 'echo still here; sleep 600');
  expect(await json('mv', 'before', '日本語 #1')).toMatchObject({ id, title: '日本語 #1' });
  await untilPaneShows(sandbox, '日本語 #1', 'still here');
  expect(await json('session', 'output', id, '--pane')).toMatchObject({
    success: true,
    session_id: id,
    session_title: '日本語 #1',
    content: expect.stringContaining('still here'),
  });
  expect(await muster(['session', 'output', id])).toEqual(refusal('--pane'));
});

test("status counts in agent-deck's words, and an empty list is an empty array", async () => {
  const tool = (name) =>
    `[tools.${name}]\ncommand = "echo ${name}; sleep 600"\nbusy_patterns = ["busy"]\nblocked_patterns = ["asking"]\n`;
  const own = testSandbox({ config: tool('busy') + tool('asking') });
  expect(await own.json('list')).toEqual([]);
  await own.json('add', '-t', 'idle', '-c', 'shell');
  for (const [state, command] of Object.entries({
    working: 'busy',
    blocked: 'asking',
    failed: 'false',
    stopped: 'true',
  })) {
    await launch(own, state, command);
    await own.untilState(state, state);
  }
  expect(await own.json('status')).toEqual({
    waiting: 1,
    running: 1,
    idle: 1,
    error: 1,
    stopped: 1,
    total: 5,
  });
  expect((await own.json('status', '-v')).sessions.map(({ status }) => status)).toEqual([
    'idle',
    'running',
    'waiting',
    'error',
    'stopped',
  ]);
  expect(await own.muster(['status', '-q'])).toEqual({ code: 0, stdout: '1\n', stderr: '' });
  expect((await own.muster(['status'])).stdout).toBe(
    '1 waiting • 1 running • 1 idle • 1 error • 1 stopped\n',
  );
  expect((await own.muster(['status', '-v'])).stdout).toMatch(/^◆ blocked +blocked +asking +asking$/m);
});

test('restart --all and remove --all-errored act on those sessions alone, and go on past a failure', async () => {
  const own = testSandbox();
  const gone = own.project('gone');
  await own.json('add', gone, '-c', 'sleep 600');
  await own.json('session', 'start', 'gone');
  await launch(own, 'broken', 'false');
  await own.untilState('broken', 'failed');
  await launch(own, 'live', 'sleep 600');
  expect(await own.muster(['rm'])).toEqual(refusal('--all-errored'));
  expect(await own.muster(['rm', 'live', '--all-errored'])).toEqual(refusal('--all-errored'));
  expect(await own.json('rm', '--all-errored')).toMatchObject({
    success: true,
    sessions: [{ title: 'broken' }],
  });

  renameSync(gone, `${gone}-away`);
  const { code, stdout } = await own.muster(['session', 'restart', '--all', '--json']);
  expect([code, JSON.parse(stdout).sessions]).toMatchObject([
    1,
    [
      { success: false, title: 'gone', error: expect.stringContaining(gone) },
      { success: true, title: 'live' },
    ],
  ]);
});

test('add names the command line that it will run', async () => {
  const { stdout } = await muster(['add', sandbox.project('served'), '-t', 'server', '-c', 'npm start']);
  expect(stdout).toContain('Added "server": npm start in');
});
