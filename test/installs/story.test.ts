import { execFile, execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { FuseState } from '@electron/fuses/dist/constants.js';
import { expect, onTestFinished, test } from 'vitest';
import { until } from '../rig/desktop.ts';
import { done, gate, say, shell } from '../rig/mock-model/index.ts';
import { processesMentioning } from '../rig/processes.ts';
import { testShop } from '../rig/shop.ts';

const INSTALLS = process.env.MUSTER_TEST_INSTALLS;
const PACKAGE = join(INSTALLS, 'app', 'linux-unpacked');
const NOBODY = 65534;
const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};

const childrenOf = (pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
const treeOf = (pid) => [pid, ...childrenOf(pid).flatMap(treeOf)];
/** It has a pid namespace of its own, and a filter on its system calls. */
const isSandboxed = (pid) =>
  /^NSpid:\t\d+\t.*^Seccomp:\t2$/ms.test(readFileSync(`/proc/${pid}/status`, 'utf8'));

/** An ordinary user with Claude Code, a project, a desktop and the installed `command`. */
async function setUp({ host, command, hasNode }) {
  const { model, desktop, sandbox, project } = await testShop(host);
  // The Electron that the installed package fetched takes the place of the tests' own.
  const cache = join(sandbox.env.XDG_CACHE_HOME, 'muster');
  rmSync(cache, { recursive: true });
  symlinkSync(join(INSTALLS, 'cache', 'muster'), cache);
  const node = join(sandbox.bin, 'node');
  if (!hasNode) {
    renameSync(node, `${node}-away`);
    sandbox.script('node', 'touch ~/node-was-needed; exit 127');
  }
  if (user.uid) execFileSync('chown', ['-Rh', `${NOBODY}:${NOBODY}`, sandbox.root]);

  const env = { ...sandbox.env, ...desktop.env };
  const options = { ...user, env, cwd: sandbox.home };
  const muster = async (...args) =>
    JSON.parse((await promisify(execFile)(command(sandbox), [...args, '--json'], options)).stdout);
  onTestFinished(async ({ task }) => {
    await desktop.screenshot(`test-results/install-${task.id}.png`);
    await muster('shutdown', '--stop-sessions').finally(() => hasNode || renameSync(`${node}-away`, node));
    expect(existsSync(join(sandbox.home, 'node-was-needed'))).toBe(false);
  });

  const appPid = () => desktop.xdotool('getactivewindow', 'getwindowpid').then(Number, () => undefined);
  const stateOf = async (title) => (await muster('session', 'show', title)).state;
  const start = async (program, more = {}) => {
    spawn(program, [], { ...options, env: { ...env, ...more }, stdio: 'ignore' });
    await until('the window', appPid);
  };
  return { model, desktop, sandbox, project, muster, appPid, stateOf, start };
}

/** From a task typed into the window, over a permission request and Quit, to the DONE notification. */
async function tellStory({ model, desktop, sandbox, project, muster, appPid, stateOf }, whileClosed) {
  const work = gate();
  model.on('write the report', [
    shell('touch report.txt'),
    work,
    say('Written.'),
    done('ok', 'Report written'),
  ]);
  await muster('launch', project, '-t', 'api', '-c', 'claude');
  await expect.poll(() => stateOf('api')).toBe('idle');
  await muster('open', 'api');
  const pid = await until('the window', appPid);

  await until('a sandboxed renderer', () => treeOf(pid).some(isSandboxed));

  // Keys that come before the terminal has the focus are lost.
  const pane = async () => (await muster('session', 'output', 'api', '--pane')).content;
  await expect.poll(() => desktop.xdotool('type', '~').then(pane), { interval: 300 }).toMatch(/❯\s~/);
  await desktop.xdotool('type', ' write the report');
  await expect
    .poll(() => model.requestFor('write the report') ?? desktop.xdotool('key', 'Return'), { interval: 400 })
    .toBeTruthy();
  await expect.poll(desktop.tray.menu).toContainEqual(expect.stringMatching(/^◆ api: .*touch report\.txt/));

  await desktop.tray.choose('Quit');
  await until('the app to end', () => !processesMentioning(sandbox.root).some((entry) => entry.pid === pid));
  await whileClosed?.();
  await muster('session', 'approve', 'api');
  await work.reached;
  expect(existsSync(join(project, 'report.txt'))).toBe(true);

  await muster('open');
  const reopened = await until('the window', async () => (await appPid()) !== pid && appPid());
  await desktop.xdotool('key', 'alt+F4');
  await until('the window to close', async () => (await desktop.windowsOf(reopened)).length === 0);
  work.release();
  await desktop.notifications.click(await desktop.notifications.waitFor('Report written'));
  await expect.poll(() => stateOf('api')).toBe('idle');
  // History runs in processes of its own, and an export in a worker.
  await expect
    .poll(async () => JSON.stringify(await muster('session', 'search', 'Written')))
    .toContain('shop');
  await muster('session', 'export', 'api', '--output', 'api.json');
  expect(readFileSync(join(sandbox.home, 'api.json'), 'utf8')).toContain('Report written');
}

const launcher = ({ paths }) => join(paths.runtime, 'bin', 'muster');

test('the package has its fuses set', async () => {
  expect(await getCurrentFuseWire(join(PACKAGE, 'muster-app'))).toMatchObject({
    [FuseV1Options.RunAsNode]: FuseState.ENABLE,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: FuseState.DISABLE,
    [FuseV1Options.EnableNodeCliInspectArguments]: FuseState.DISABLE,
    [FuseV1Options.OnlyLoadAppFromAsar]: FuseState.ENABLE,
  });
});

test('the packaged app needs no Node, and can be replaced while an agent waits', async () => {
  const scene = await setUp({ host: 'tmux', command: launcher, hasNode: false });
  const folder = join(scene.sandbox.root, 'opt', 'Muster 1');
  cpSync(PACKAGE, folder, { recursive: true, verbatimSymlinks: true });
  await scene.start(join(folder, 'muster-app'));
  await until('the command', () => existsSync(launcher(scene.sandbox)));
  await tellStory(scene, () => {
    rmSync(folder, { recursive: true });
    cpSync(PACKAGE, folder, { recursive: true, verbatimSymlinks: true });
  });
});

test('an AppImage’s command and terminals outlive its mount', async () => {
  const scene = await setUp({ host: 'pty', command: launcher, hasNode: false });
  const mount = join(scene.sandbox.root, '.mount_Muster');
  cpSync(PACKAGE, mount, { recursive: true, verbatimSymlinks: true });
  await scene.start(join(mount, 'muster-app'), { APPDIR: mount, APPIMAGE: `${mount}.AppImage` });
  await until('the command', () => existsSync(launcher(scene.sandbox)));
  expect(processesMentioning(mount).filter(({ text }) => text.includes(`${mount}/`))).toEqual([]);
  rmSync(mount, { recursive: true });
  await tellStory(scene);
});

test.for([
  ['tarball', 'pty'],
  ['git', 'tmux'],
])('npm install -g from a %s gives a command that opens the app', async ([source, host]) => {
  const command = () => join(INSTALLS, source, 'bin', 'muster');
  await tellStory(await setUp({ host, command, hasNode: true }));
});
