import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { isEngineRunning } from '../../src/client/reach.ts';
import { processesMentioning } from '../rig/processes.ts';
import { MUSTER } from '../rig/sandbox.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import {
  enginePid,
  hostConfig,
  HOSTS,
  isRunning,
  launch,
  refusal,
  shell,
  titles,
  untilPaneShows,
  untilWritten,
} from './helpers.ts';

const CHECKOUT = join(MUSTER, '..', '..');

/** A second copy of the build, whose engine's files pass through `edit`. Returns a way to run its command. */
function otherInstall(sandbox, edit) {
  const root = join(sandbox.root, 'install');
  for (const part of ['package.json', ...manifest.files]) {
    cpSync(join(CHECKOUT, part), join(root, part), { recursive: true });
  }
  for (const name of readdirSync(join(root, 'out/main')).filter((name) => name.endsWith('.cjs'))) {
    const file = join(root, 'out/main', name);
    writeFileSync(file, edit(readFileSync(file, 'utf8')));
  }
  return join(root, 'bin', 'muster');
}

function serve(sandbox, muster = MUSTER) {
  const child = spawn(join(sandbox.bin, 'node'), [muster, 'serve'], { env: sandbox.env });
  return {
    child,
    ready: once(child.stderr, 'data'),
    ended: Promise.all([once(child, 'exit'), text(child.stdout)]),
  };
}

test('an engine that is killed comes back unasked, and none does after a shutdown', async () => {
  const sandbox = testSandbox();
  await sandbox.json('add', '-t', 'api', '-c', 'shell');
  const { engine_pid } = await sandbox.json('doctor');
  process.kill(engine_pid, 'SIGKILL');
  await expect.poll(() => isRunning(engine_pid)).toBe(false);
  await expect.poll(() => isEngineRunning(sandbox.paths)).toBe(true);
  expect(await titles(sandbox)).toEqual(['api']);

  const pid = await enginePid(sandbox);
  expect(await sandbox.json('shutdown')).toMatchObject({ success: true, was_running: true });
  expect(isRunning(pid)).toBe(false);
  await expect.poll(() => processesMentioning(sandbox.root)).toEqual([]);
});

test('an engine that is still starting when another is shut down does not take its place', async () => {
  const sandbox = testSandbox();
  const hold = join(sandbox.root, 'hold.cjs');
  writeFileSync(hold, `const fs = require('node:fs'); fs.writeSync(1, 'held'); fs.readFileSync(0);`);
  const late = spawn(process.execPath, ['--require', hold, join(CHECKOUT, 'out', 'main', 'serve.cjs')], {
    env: { ...sandbox.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  await once(late.stdout, 'data');
  await sandbox.json('status');
  await sandbox.json('shutdown');
  late.stdin.end();
  await expect.poll(() => late.exitCode).toBe(0);
  expect(await isEngineRunning(sandbox.paths)).toBe(false);
  expect(await titles(sandbox)).toEqual([]);
});

test('shutdown starts no engine, unless sessions are to be stopped', async () => {
  const sandbox = testSandbox();
  for (const flags of [[], ['--stop-sessions']]) {
    expect(await sandbox.muster(['shutdown', ...flags])).toEqual({
      code: 0,
      stdout: 'No engine is running.\n',
      stderr: '',
    });
  }
  expect(existsSync(sandbox.paths.root)).toBe(false);

  await launch(sandbox, 'api', 'echo $$ > pid; sleep 600');
  const pid = await untilWritten(join(sandbox.home, 'pid'));
  expect(await sandbox.json('shutdown')).toMatchObject({ stopped: 0, running: 1 });
  expect(isRunning(pid)).toBe(true);
  expect(await sandbox.json('shutdown', '--stop-sessions')).toMatchObject({ was_running: false, stopped: 1 });
  expect([isRunning(pid), await isEngineRunning(sandbox.paths)]).toEqual([false, false]);
});

test('serve runs the engine in the foreground until Ctrl+C, and a second one says so', async () => {
  const sandbox = testSandbox();
  const { child, ready, ended } = serve(sandbox);
  const [banner] = await ready;
  const pid = await enginePid(sandbox);
  expect(String(banner)).toContain(`pid ${pid}`);
  expect(await sandbox.muster(['serve'])).toEqual(refusal(new RegExp(`already running .*pid ${pid}`)));
  child.kill('SIGINT');
  expect(await ended).toEqual([[0, null], 'The engine has ended.\n']);
  expect(isRunning(pid)).toBe(false);
});

test("an older version's engine is replaced, and its sessions run on", async () => {
  const sandbox = testSandbox();
  const older = serve(
    sandbox,
    otherInstall(sandbox, (code) => code.replaceAll(`"${manifest.version}"`, '"0.0.1"')),
  );
  await older.ready;
  await sandbox.call('session.add', { cwd: sandbox.home, command: 'echo $$ > pid; sleep 600', start: true });
  const pid = await untilWritten(join(sandbox.home, 'pid'));
  expect((await sandbox.call('engine.info', {})).version).toBe('0.0.1');
  expect(await sandbox.muster(['status', '-q'])).toEqual({ code: 0, stdout: '0\n', stderr: '' });
  await older.ended;
  expect((await sandbox.json('doctor')).engine_version).toBe(manifest.version);
  expect(isRunning(pid)).toBe(true);
});

test('an engine that crashes at every start is given up, with its last words', async () => {
  const sandbox = testSandbox();
  const muster = otherInstall(sandbox, () => 'throw new Error("out of order")');
  expect(shell(sandbox, 'node "$1" list 2>&1; echo "exit $?"', muster)).toMatch(
    /^Error: The engine cannot start.*out of order.*exit 1\n$/s,
  );
  expect(processesMentioning(sandbox.root)).toEqual([]);
});

test('without Electron the engine runs on a recent Node, and an old Node is told why it could not fetch one', async () => {
  const sandbox = testSandbox();
  const muster = otherInstall(sandbox, (code) => code);
  const isRecent = shell(sandbox, 'node -p "!!process.getBuiltinModule(\'node:sqlite\')"') === 'true\n';
  for (const name of ['npm', 'micromamba']) sandbox.script(name, 'echo "error: offline" >&2; exit 1');
  expect(shell(sandbox, 'XDG_CACHE_HOME=~/empty node "$1" status -q 2>&1; true', muster)).toMatch(
    isRecent
      ? /^0\n$/
      : /download failed: error: offline.*Error: The engine needs Electron, or Node 22\.16 /s,
  );
});

test('the reason why an engine cannot start reaches every command, doctor included', async () => {
  const sandbox = testSandbox();
  mkdirSync(sandbox.paths.lock, { recursive: true });
  const results = await Promise.all([1, 2, 3].map(() => sandbox.muster(['list'])));
  expect(results).toEqual(Array(3).fill(refusal(/cannot start.*engine\.lock/s)));
  const doctor = await sandbox.muster(['doctor', '--json']);
  expect([doctor.code, JSON.parse(doctor.stdout)]).toMatchObject([
    1,
    {
      engine_pid: null,
      checks: [{ result: 'ok' }, { result: 'broken', detail: expect.stringContaining('engine.lock') }],
    },
  ]);
  const env = { MUSTER_HOME: join(sandbox.home, '.profile') };
  expect(await sandbox.muster(['list'], { env })).toEqual(refusal('set MUSTER_HOME'));
});

test('a healthy engine passes doctor, opens no TCP port, and keeps its files to their owner', async () => {
  const sandbox = testSandbox();
  await launch(sandbox, 'api', 'shell');
  const report = await sandbox.json('doctor');
  expect(report).toMatchObject({
    success: true,
    engine_pid: await enginePid(sandbox),
    tmux_socket: sandbox.paths.tmuxSocket,
  });
  expect((await sandbox.muster(['doctor'])).stdout).toMatch(/^✓ .*tmux/m);
  const { root, sockets, engineSocket } = sandbox.paths;
  for (const path of [root, sockets, engineSocket])
    expect([path, statSync(path).mode & 0o077]).toEqual([path, 0]);
  const listeners = shell(sandbox, 'ss -lntup');
  for (const { pid } of processesMentioning(sandbox.root)) expect(listeners).not.toContain(`pid=${pid},`);
});

test.each(HOSTS)(
  'a home whose path is too long for a socket, with spaces and quotes, works on %s',
  async (host) => {
    const sandbox = testSandbox({
      homeName: `it's a "home" #1 ${'é'.repeat(100)}`,
      config: hostConfig(host),
    });
    await launch(sandbox, 'api', 'echo "in $PWD"; sleep 600');
    await untilPaneShows(sandbox, 'api', `in ${sandbox.home}`);
    expect(statSync(sandbox.paths.sockets).mode & 0o077).toBe(0);
  },
);

test('two homes never see each other, also from inside a session', async () => {
  const sandbox = testSandbox();
  const env = { MUSTER_HOME: 'second' };
  await launch(sandbox, 'first', 'echo $$ > pid; sleep 600');
  await sandbox.muster(['add', '-t', 'second', '-c', `cd /; node '${MUSTER}' list > ~/seen; sleep 600`], {
    env,
  });
  await sandbox.muster(['session', 'start', 'second'], { env });
  const seen = await untilWritten(join(sandbox.home, 'seen'));
  await sandbox.muster(['shutdown', '--stop-sessions'], { env });
  expect(seen).toMatch(/^TITLE.*\nsecond .*$/);
  expect(await titles(sandbox)).toEqual(['first']);
  expect(isRunning(await untilWritten(join(sandbox.home, 'pid')))).toBe(true);
});
