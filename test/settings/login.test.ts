import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isEngineRunning } from '../../src/client/reach.ts';
import { askDesktop } from '../desktop/helpers.ts';
import { until } from '../rig/desktop.ts';
import { sharedDesktop, testApp } from '../rig/test-desktop.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

const desktop = await sharedDesktop();

test('the autostart entry starts the app in the tray, from a home with an awkward name', async () => {
  const sandbox = testSandbox({ homeName: `100% "my" $home` });
  const entry = join(sandbox.home, '.config', 'autostart', 'muster.desktop');
  const app = await testApp(sandbox, desktop);
  await app.page.getByRole('button', { name: 'Settings', exact: true }).click();
  const toggle = app.page.getByRole('switch', { name: 'Start at login' });
  const turn = async (checked) => {
    await toggle.click();
    await app.page.getByRole('switch', { name: 'Start at login', checked }).waitFor();
  };
  await turn(true);
  await turn(false);
  expect(existsSync(entry)).toBe(false);
  await turn(true);

  const text = readFileSync(entry, 'utf8');
  appendFileSync(entry, 'X-GNOME-Autostart-enabled=false\n');
  expect(await askDesktop(app, 'startAtLogin', {})).toEqual({ value: false });
  writeFileSync(entry, text);
  await app.quit();

  // GLib's launcher, which is the one that GNOME and Xfce use.
  spawn('gio', ['launch', entry], { env: { ...sandbox.env, ...desktop.env }, stdio: 'ignore' });
  await until('the engine', () => isEngineRunning(sandbox.paths));
  const { mode, pid } = await sandbox.call('engine.info', {});
  await expect.poll(() => desktop.tray.menu()).toContain('Open Muster');
  expect([mode, await desktop.windowsOf(pid)]).toEqual(['desktop', []]);
  await sandbox.json('open');
  await until('the window', async () => (await desktop.windowsOf(pid)).length > 0);
});

test('the window opens where it was, and on a screen that is there if its own is gone', async () => {
  const sandbox = testSandbox();
  const bounds = (app) =>
    app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds());
  const record = join(sandbox.paths.root, 'desktop', 'window.json');
  let app = await testApp(sandbox, desktop);
  await app.resize(800, 500);
  await desktop.xdotool('getactivewindow', 'windowmove', '90', '70');
  await expect.poll(async () => (await bounds(app)).x).toBeLessThan(100);
  const moved = await bounds(app);
  await app.quit();

  app = await testApp(sandbox, desktop);
  await expect.poll(() => bounds(app)).toEqual(moved);
  await app.quit();

  writeFileSync(record, JSON.stringify({ x: 4000, y: 100, width: 3800, height: 2000 }));
  app = await testApp(sandbox, desktop);
  const { x, width } = await bounds(app);
  expect(x + width / 2).toBeLessThan(await app.page.evaluate('screen.width'));
  expect(width).toBeLessThanOrEqual(await app.page.evaluate('screen.width'));
});
