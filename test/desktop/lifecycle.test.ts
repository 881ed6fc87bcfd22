import { readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { isEngineRunning } from '../../src/client/reach.ts';
import { hostConfig, HOSTS, isRunning, untilWritten } from '../cli/helpers.ts';
import { ended, spawnApp, until } from '../rig/desktop.ts';
import { processesMentioning } from '../rig/processes.ts';
import { sharedDesktop, testApp, testDesktop } from '../rig/test-desktop.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { heldAgents, openSession, screenOf, STAND_IN } from './helpers.ts';

const desktop = await sharedDesktop();

test('the app takes over from a headless engine, and hands back on Quit', async () => {
  const sandbox = testSandbox({ config: STAND_IN });
  const release = await heldAgents(sandbox, { api: 'done ok Survived' });
  const { terminalId } = await sandbox.untilState('api', 'working');
  expect(await sandbox.call('engine.info', {})).toMatchObject({ mode: 'headless' });

  const app = await testApp(sandbox, desktop);
  expect(await sandbox.call('engine.info', {})).toMatchObject({ mode: 'desktop', pid: app.pid });
  await desktop.tray.choose('Quit');
  expect(await app.ended()).toBe(0);

  expect(await isEngineRunning(sandbox.paths)).toBe(true);
  release();
  expect(await sandbox.untilState('api', 'finished')).toMatchObject({
    terminalId,
    completion: { summary: 'Survived' },
  });
});

test.for(['SIGTERM', 'SIGINT'])('%s quits as the menu does', async (signal) => {
  const sandbox = testSandbox({ config: STAND_IN });
  const app = await testApp(sandbox, desktop);
  await heldAgents(sandbox, { api: 'say Hello' });
  process.kill(app.pid, signal);
  expect(await app.ended()).toBe(0);
  expect(await isEngineRunning(sandbox.paths)).toBe(true);
  await sandbox.untilState('api', 'working');
});

test('an agent runs on through a crash of the app, and the next app shows it and types into it', async () => {
  const sandbox = testSandbox({ config: STAND_IN });
  const crashing = await testApp(sandbox, desktop);
  const release = await heldAgents(sandbox, { api: 'say Survived' });
  const { terminalId } = await sandbox.untilState('api', 'working');
  await openSession(crashing, 'api');
  process.kill(crashing.pid, 'SIGKILL');
  await crashing.ended();
  release();

  const app = await testApp(sandbox, desktop);
  await openSession(app, 'api');
  await expect.poll(() => screenOf(app, 'api')).toContain('● Survived');
  await app.page.keyboard.type('still here');
  await expect.poll(() => screenOf(app, 'api')).toContain('still here');
  expect(await sandbox.call('session.get', { session: 'api' })).toMatchObject({ terminalId });
});

test.for(HOSTS)(
  'a crash leaves no process of the window, though the app had started the %s host',
  async (host) => {
    const sandbox = testSandbox({ config: hostConfig(host) });
    const app = await testApp(sandbox, desktop);
    const helpers = await app.electron.evaluate((electron) =>
      electron.app.getAppMetrics().map(({ pid }) => pid),
    );
    await sandbox.call('session.add', { path: sandbox.home, command: 'cat', start: true });
    const isOfWindow = (pid) =>
      readdirSync(`/proc/${pid}/fd`).some((fd) =>
        readlinkSync(`/proc/${pid}/fd/${fd}`).includes('.org.chromium'),
      );
    process.kill(app.pid, 'SIGKILL');
    await expect.poll(() => helpers.filter(isRunning)).toEqual([]);
    await expect
      .poll(() => processesMentioning(sandbox.root).filter(({ pid }) => isOfWindow(pid)))
      .toEqual([]);
  },
);

test('a session gets no variable that the app set, or that came from the agent that started the app', async () => {
  const sandbox = testSandbox();
  const fromLauncher = {
    CLAUDECODE: '1',
    MUSTER_SESSION_ID: 'outer-session',
    APPDIR: '/tmp/.mount_muster',
    LD_LIBRARY_PATH: '/tmp/.mount_muster/usr/lib',
  };
  await testApp(sandbox, desktop, { env: fromLauncher });
  const command = 'env > env.tmp; mv env.tmp env';
  await sandbox.call('session.add', { path: sandbox.home, command, start: true });
  const variables = await untilWritten(join(sandbox.home, 'env'));
  expect(variables).toContain(`HOME=${sandbox.home}`);
  expect(variables).not.toMatch(/^(ELECTRON_|NODE_|CHROME_|CLAUDECODE=)|outer-session|\.mount_muster/m);
});

test('Quit while the app is still starting ends it without a message', async () => {
  const app = await testApp(testSandbox(), desktop);
  const child = app.electron.process();
  // As on a busy machine, Quit outlasts the rest of the start.
  await app.electron.evaluate(({ app: electron }) => {
    const exit = electron.exit.bind(electron);
    electron.exit = (code) => void setTimeout(exit, 1500, code);
    electron.quit();
  });
  await expect.poll(() => child.exitCode).toBe(0);
});

test('a stray error in the app is logged, and does not stop the engine', async () => {
  const sandbox = testSandbox();
  const app = await testApp(sandbox, desktop);
  await app.electron.evaluate(() => void setTimeout(() => JSON.parse('stray')));
  await expect
    .poll(() => readFileSync(join(sandbox.paths.root, 'logs', 'engine.log'), 'utf8'))
    .toContain('stray');
  expect(await sandbox.call('engine.info', {})).toMatchObject({ pid: app.pid });
});

test('Quit with nothing running leaves no process, and nothing outside the home', async () => {
  const sandbox = testSandbox();
  await (await testApp(sandbox, desktop)).quit();
  await expect.poll(() => processesMentioning(sandbox.root)).toEqual([]);
  expect(readdirSync(sandbox.home)).not.toContain('.config');
});

test('muster shutdown ends the app and leaves no engine', async () => {
  const sandbox = testSandbox({ config: STAND_IN });
  const app = await testApp(sandbox, desktop);
  await heldAgents(sandbox, { api: 'say Hello' });
  await sandbox.json('shutdown', '--stop-sessions');
  expect(await app.ended()).toBe(0);
  await expect.poll(() => processesMentioning(sandbox.root)).toEqual([]);
});

test('with no tray, launching again or clicking a notification brings back the same instance', async () => {
  const bare = await testDesktop({ tray: 'none' });
  const sandbox = testSandbox({ config: STAND_IN });
  const app = await testApp(sandbox, bare);
  const release = await heldAgents(sandbox, { api: 'ask make' });

  await app.closeWindow();
  const second = spawnApp(sandbox, bare);
  const windowsOfSecond = [];
  await until('the second app to end', async () => {
    windowsOfSecond.push(...(await bare.windowsOf(second.pid)));
    return second.exitCode !== null;
  });
  expect([second.exitCode, windowsOfSecond]).toEqual([0, []]);
  await expect.poll(app.isOnScreen).toBe(true);

  await app.closeWindow();
  release();
  await bare.notifications.click(await bare.notifications.waitFor('api needs you'));
  await expect.poll(app.isOnScreen).toBe(true);
  expect(await sandbox.call('engine.info', {})).toMatchObject({ pid: app.pid });
});

test('with a tray that passes on no click, launching again brings back the same instance', async () => {
  const sandbox = testSandbox();
  const app = await testApp(sandbox, desktop);
  await desktop.tray.menu();
  await app.closeWindow();
  expect(await ended(spawnApp(sandbox, desktop))).toBe(0);
  await expect.poll(app.isOnScreen).toBe(true);
  expect(await sandbox.call('engine.info', {})).toMatchObject({ pid: app.pid });
});

test('a click on an X11 tray icon brings back the window', async () => {
  const withTrayer = await testDesktop({ tray: 'trayer', width: 1000, height: 700 });
  const app = await testApp(testSandbox(), withTrayer);
  await app.closeWindow();
  // The icon may still be on its way.
  const clickIcon = () => withTrayer.xdotool('mousemove', '982', '14', 'click', '1').then(app.isOnScreen);
  await expect.poll(clickIcon, { interval: 600 }).toBe(true);
});

test("a start prints none of Node's warnings", async () => {
  const sandbox = testSandbox();
  const app = spawnApp(sandbox, desktop);
  onTestFinished(() => void app.kill('SIGKILL'));
  let stderr = '';
  app.stderr.on('data', (text) => (stderr += text));
  await until('the engine', () => isEngineRunning(sandbox.paths));
  await sandbox.json('shutdown');
  expect(await ended(app)).toBe(0);
  expect(stderr).not.toContain('Warning');
});

test('two homes are two apps', async () => {
  const sandboxes = [testSandbox(), testSandbox()];
  const apps = [];
  for (const sandbox of sandboxes) apps.push(await testApp(sandbox, desktop));
  const engines = await Promise.all(sandboxes.map((sandbox) => sandbox.call('engine.info', {})));
  expect(engines.map(({ pid }) => pid)).toEqual(apps.map(({ pid }) => pid));
});

test('a home that cannot be used gets a message, on screen and on stderr', async () => {
  const sandbox = testSandbox();
  const file = join(sandbox.home, 'a-file');
  writeFileSync(file, '');
  const app = spawnApp(sandbox, desktop, { env: { MUSTER_HOME: file } });
  onTestFinished(() => void app.kill('SIGKILL'));
  let stderr = '';
  app.stderr.on('data', (text) => (stderr += text));

  const dialog = await until('the message', async () => (await desktop.windowsOf(app.pid))[0]);
  await desktop.xdotool('windowactivate', '--sync', dialog, 'key', 'alt+F4');
  expect(await ended(app)).toBe(1);
  expect(stderr).toContain(`Muster cannot start: Cannot use ${file} as Muster's home`);
  expect(stderr).toContain('set MUSTER_HOME');
});
