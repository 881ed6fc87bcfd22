import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type App, ended, launchApp, spawnApp } from '../rig/desktop.ts';
import { processesMentioning } from '../rig/processes.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox, testSandbox } from '../rig/test-sandbox.ts';
import { askDesktop, heldAgents, STAND_IN } from './helpers.ts';

const desktop = await sharedDesktop();

test('by default there is no port and no request, and the socket and data are owner-only', async () => {
  const sandbox = testSandbox({ config: STAND_IN });
  const netLog = join(sandbox.root, 'net-log.json');
  // Not under Playwright, whose debugger listens on two ports.
  const app = spawnApp(sandbox, desktop, { args: [`--log-net-log=${netLog}`] });
  onTestFinished(() => void app.kill('SIGKILL'));
  await desktop.tray.menu();
  await heldAgents(sandbox, { api: 'say Hello' });

  const ours = [app.pid, ...processesMentioning(sandbox.root).map(({ pid }) => pid)];
  const sockets = execFileSync('ss', ['--all', '--tcp', '--udp', '--processes'], { encoding: 'utf8' }).split(
    '\n',
  );
  expect(sockets.filter((line) => ours.some((pid) => line.includes(`pid=${pid},`)))).toEqual([]);
  for (const path of [sandbox.paths.engineSocket, sandbox.paths.sockets, sandbox.paths.root]) {
    expect(statSync(path).mode & 0o077).toBe(0);
  }

  await desktop.tray.choose('Quit');
  await ended(app);
  expect(readFileSync(netLog, 'utf8').match(/"url":"(http|ws)[^"]*"/g)).toBeNull();
});

describe('the page', () => {
  const sandbox = sharedSandbox();
  const opened = join(sandbox.root, 'opened');
  const openedSoFar = () => (existsSync(opened) ? readFileSync(opened, 'utf8').trim().split('\n') : []);
  let app: App;

  beforeAll(async () => {
    for (const opener of ['xdg-open', 'xdg-email'])
      sandbox.script(opener, `printf '%s\\n' "$1" >> '${opened}'`);
    app = await launchApp(sandbox, desktop);
  });
  afterAll(() => app.quit());

  test('has no Node, and is granted no permission', async () => {
    expect(await app.page.evaluate('[typeof require, typeof process]')).toEqual(['undefined', 'undefined']);
    expect(await app.page.evaluate('Notification.requestPermission()')).toBe('denied');
    expect(await app.page.evaluate('navigator.clipboard.readText().catch((error) => error.name)')).toBe(
      'NotAllowedError',
    );
  });

  test('runs no inline script, and the rig reports that as it does an uncaught error', async () => {
    await app.page.evaluate(() => {
      document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }));
      setTimeout(() => {
        throw new Error('Thrown on purpose');
      });
    });
    await expect.poll(() => app.errors.join()).toMatch(/Content Security Policy.*Thrown on purpose/s);
    app.errors.length = 0;
    expect(await app.page.evaluate('window.ran')).toBeUndefined();
  });

  test('cannot leave or open a window', async () => {
    const other = `file://${join(sandbox.home, '.profile')}`;
    const refused = app.electron.evaluate(
      ({ BrowserWindow }) =>
        new Promise((resolve) =>
          BrowserWindow.getAllWindows()[0].webContents.once('will-frame-navigate', (event) =>
            resolve(event.defaultPrevented),
          ),
        ),
    );
    expect(await app.page.evaluate((url) => window.open(url) === null, other)).toBe(true);
    await app.page.evaluate((url) => void (location.href = url), other);
    expect(await refused).toBe(true);
    expect(await app.page.evaluate('location.pathname')).toMatch(/index\.html$/);
  });

  test('opens web and mail links, and no others', async () => {
    for (const url of ['file:///tmp', 'javascript:void 0', 'ssh://localhost', '--help', '']) {
      expect(await askDesktop(app, 'openLink', { url })).toEqual({
        error: { code: 'INVALID_INPUT', message: 'Muster opens only http, https and mailto links.' },
      });
    }
    const links = ['http://localhost:3000/a?b=$(c)', 'https://example.invalid/', 'mailto:a@example.invalid'];
    for (const url of links) await askDesktop(app, 'openLink', { url });
    await expect.poll(() => openedSoFar().sort()).toEqual(links);
  });

  test('opens config.toml, which is created if need be', async () => {
    await askDesktop(app, 'openConfig', {});
    await expect.poll(openedSoFar).toContain(`file://${sandbox.paths.config}`);
    expect(existsSync(sandbox.paths.config)).toBe(true);
  });

  test('reaches the clipboard through the shell', async () => {
    await askDesktop(app, 'writeClipboard', { text: '日本語 ✓\n' });
    expect(await askDesktop(app, 'readClipboard', {})).toEqual({ value: '日本語 ✓\n' });
  });

  test('gets an error for an unknown operation or bad input', async () => {
    const invalid = { error: { code: 'INVALID_INPUT' } };
    expect(await askDesktop(app, 'constructor', {})).toMatchObject(invalid);
    expect(await askDesktop(app, 'writeClipboard', { text: 1 })).toMatchObject(invalid);
    expect(await app.page.evaluate('muster.call("session.get", {})')).toMatchObject(invalid);
    expect(await app.page.evaluate('muster.call("constructor", {})')).toMatchObject(invalid);
  });

  test('is the only one that is answered', async () => {
    const preload = join(import.meta.dirname, '..', '..', 'out', 'preload', 'index.cjs');
    const outcome = await app.electron.evaluate(async ({ BrowserWindow }, preload) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL(
        `data:text/html,<meta http-equiv="Content-Security-Policy" content="default-src 'none'">`,
      );
      return other.webContents
        .executeJavaScript('muster.call("engine.info", {})')
        .finally(() => other.destroy());
    }, preload);
    expect(outcome).toMatchObject({ error: { code: 'INVALID_OPERATION' } });
  });
});
