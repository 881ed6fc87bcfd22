import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isEngineRunning } from '../../src/client/reach.ts';
import { lastGoodPath } from '../../src/main/registry/load-registry.ts';
import { readTextFile } from '../../src/main/system/files.ts';
import { LOG_FILE, openLog } from '../../src/main/system/log.ts';
import { editUserFile } from '../../src/main/system/user-file.ts';
import { enginePid, isRunning, tmux } from '../cli/helpers.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { testMachine } from './machine.ts';

/** Waits for the supervisor's next engine, so that no command starts a second. */
async function crashEngine(sandbox) {
  const pid = await enginePid(sandbox);
  process.kill(pid, 'SIGKILL');
  await expect.poll(async () => !isRunning(pid) && (await isEngineRunning(sandbox.paths))).toBe(true);
}

async function setUp(kind, skip) {
  const machine = testMachine();
  const { sandbox, outside, [kind]: fault } = machine;
  skip(!!fault.unavailable, fault.unavailable);
  const log = join(outside, 'prompts');
  sandbox.writeConfig(standInConfig({ log }));
  const path = sandbox.project('shop');
  const add = (title, more) => sandbox.call('session.add', { path, title, command: 'stand-in', ...more });
  await add('api', { start: true });
  await sandbox.untilState('api', 'idle');
  const problems = async () => (await sandbox.call('problem.list', {})).map(({ message }) => message);
  return { ...sandbox, outside, fault, add, problems, prompts: () => promptsIn(log), sandbox };
}

describe.for([
  ['a full disk', 'fullDisk', /The disk is full\. Free some space\./],
  ['a read-only data folder', 'readOnly', /\.muster is read-only\. Make it writable\./],
])('with %s', ([, kind, cause]) => {
  test('a change is refused with the cause, costs no agent and no worktree, and a stop still holds', async ({
    skip,
  }) => {
    const { call, fault, add, problems, paths, prompts, untilState, sandbox } = await setUp(kind, skip);
    const { worktree } = await add('web', { worktree: { branch: 'web' } });
    fault.begin();
    for (const [name, input] of [
      ['session.rename', { session: 'api', title: 'other' }],
      ['session.restart', { session: 'api' }],
      ['session.remove', { session: 'api', force: true }],
      ['session.start', { session: 'web', task: 'say refused' }],
      ['worktree.finish', { target: 'web' }],
    ])
      await expect(call(name, input)).rejects.toThrow(cause);
    expect((await call('session.get', { session: 'api' })).state).toBe('idle');
    expect(existsSync(worktree.path)).toBe(true);

    await expect(call('session.stop', { session: 'api' })).rejects.toThrow('done but not yet stored');
    expect(await problems()).toEqual([expect.stringMatching(cause)]);
    fault.end();
    await expect.poll(problems).toEqual([]);
    await crashEngine(sandbox);
    expect((await call('session.get', { session: 'api' })).state).toBe('stopped');
    await call('session.start', { session: 'web', task: 'say accepted' });
    await untilState('web', 'finished');
    expect(prompts()).toEqual(['say accepted']);
    expect(readFileSync(paths.registry, 'utf8')).not.toContain('other');
  });

  test('a session in a new worktree is not refused once it is stored and starting', async ({ skip }) => {
    const { call, fault, add, sandbox } = await setUp(kind, skip);
    const server = Number(tmux(sandbox, 'display', '-p', '#{pid}'));
    process.kill(server, 'SIGSTOP');
    const adding = add('web', { worktree: { branch: 'web' }, start: true });
    try {
      const stored = () =>
        JSON.parse(readTextFile(sandbox.paths.registry)).sessions.map(({ title }) => title);
      await expect.poll(stored).toContain('web');
      await expect.poll(async () => (await call('session.get', { session: 'web' })).state).toBe('starting');
      fault.begin();
    } finally {
      process.kill(server, 'SIGCONT');
    }
    expect(await adding).toMatchObject({ title: 'web', worktree: { branch: 'web' } });
  });

  test('saved work whose discarding is refused can still be restored', async ({ skip }) => {
    const { call, fault, add } = await setUp(kind, skip);
    const { worktree } = await add('web', { worktree: { branch: 'web' } });
    writeFileSync(join(worktree.path, 'draft.txt'), 'work');
    const { saved } = await call('worktree.remove', { target: 'web', force: true });
    fault.begin();
    await expect(call('worktree.discardSaved', { saved: saved.id })).rejects.toThrow(cause);
    fault.end();
    expect((await call('worktree.list', {})).saved).toHaveLength(1);
    const { path } = await call('worktree.restore', { saved: saved.id });
    expect(readFileSync(join(path, 'draft.txt'), 'utf8')).toBe('work');
  });

  test('an engine that crashes comes back by itself once the fault is gone', async ({ skip }) => {
    const { fault, paths, muster, sandbox } = await setUp(kind, skip);
    const pid = await enginePid(sandbox);
    fault.begin();
    process.kill(pid, 'SIGKILL');
    await expect.poll(() => isEngineRunning(paths)).toBe(false);
    expect(await muster(['rename', 'api', 'other'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(cause),
    });
    fault.end();
    await expect.poll(() => isEngineRunning(paths)).toBe(true);
    expect((await muster(['session', 'send', 'api', 'say back', '--wait'])).stdout).toContain('back');
  });
});

test('a reply that comes while the disk is full reaches its sender and the events', async ({ skip }) => {
  const { call, fault, outside, untilState, problems } = await setUp('fullDisk', skip);
  const gate = join(outside, 'go');
  const text = `work until ${gate}; say late`;
  const { id } = await call('message.send', { session: 'api', text, awaited: 'reply', timeoutMs: 60_000 });
  await call('message.wait', { id, until: 'submission', patienceMs: 30_000 });
  await untilState('api', 'working');
  fault.begin();
  writeFileSync(gate, '');
  await untilState('api', 'finished');
  expect(await problems()).toEqual([expect.stringContaining('The disk is full')]);
  fault.end();

  expect(await call('message.wait', { id, until: 'reply', patienceMs: 30_000 })).toMatchObject({
    reply: '● late',
  });
  expect(await call('event.list', {})).toMatchObject([
    { kind: 'finished', text: expect.stringContaining('late') },
  ]);
});

test('the log goes on after a full disk', async ({ skip }) => {
  const { fullDisk, sandbox } = testMachine();
  skip(!!fullDisk.unavailable, fullDisk.unavailable);
  const { log, close } = openLog(sandbox.home);
  const logged = () => readTextFile(join(sandbox.home, LOG_FILE));
  log.info('before');
  await expect.poll(logged).toContain('before');
  fullDisk.begin();
  log.info('x'.repeat(100_000));
  await expect.poll(logged).toContain('xxx');
  fullDisk.end();
  await expect.poll(() => (log.info('after'), logged())).toMatch(/^\{.*"after"\}$/m);
  await close();
});

test('a write that a nearly full disk cuts short is refused, and leaves the file whole', async ({ skip }) => {
  const { fullDisk, leaveOnly, sandbox } = testMachine();
  skip(!!fullDisk.unavailable, fullDisk.unavailable);
  const { call, paths, home } = sandbox;
  const { id } = await call('session.add', { path: home, command: 'shell' });
  const files = [paths.registry, lastGoodPath(paths.registry), join(home, '.gitconfig')];
  const before = files.map(readTextFile);
  const long = 'x'.repeat(50_000);
  leaveOnly(16_384);
  await expect(call('session.set', { session: id, notes: long })).rejects.toThrow('The disk is full');
  expect(() => editUserFile(files[2], () => long)).toThrow('no space left');
  expect(files.map(readTextFile)).toEqual(before);

  // A copy that is damaged does not keep the next engine from saving.
  fullDisk.end();
  writeFileSync(files[1], '{"vers');
  await crashEngine(sandbox);
  await call('session.set', { session: id, notes: long });
  expect(JSON.parse(readTextFile(files[1])).sessions).toMatchObject([{ notes: long }]);
});
