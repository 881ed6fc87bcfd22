import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type App, until } from '../rig/desktop.ts';
import { endProcess } from '../rig/processes.ts';
import { sharedDesktop, testApp } from '../rig/test-desktop.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { askDesktop, heldAgents, openSession, screenOf, STAND_IN } from './helpers.ts';

const desktop = await sharedDesktop();

const native = (app: App) =>
  app.electron.evaluate(({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    return {
      size: window.getContentSize(),
      maximized: window.isMaximized(),
      background: window.getBackgroundColor().toLowerCase(),
      menuBar: window.isMenuBarVisible(),
    };
  });

test('the size is remembered, maximised or not, and a damaged record of it does no harm', async () => {
  const sandbox = testSandbox();
  let app = await testApp(sandbox, desktop);
  const first = await native(app);
  await app.resize(900, 600);
  await app.quit();

  app = await testApp(sandbox, desktop);
  expect(await native(app)).toMatchObject({ size: [900, 600], maximized: false });
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].maximize());
  await app.page.waitForFunction('innerWidth > 1500');
  await app.quit();

  app = await testApp(sandbox, desktop);
  await expect.poll(() => native(app)).toMatchObject({ maximized: true });
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].unmaximize());
  await expect.poll(() => native(app)).toMatchObject({ size: [900, 600] });
  await app.quit();

  writeFileSync(join(sandbox.paths.root, 'desktop', 'window.json'), '{"width": 9');
  expect(await native(await testApp(sandbox, desktop))).toEqual(first);
});

test('the theme follows config.toml while the app runs', async () => {
  const sandbox = testSandbox({ config: 'theme = "dark"\n' });
  const app = await testApp(sandbox, desktop);
  const theme = async () => [
    (await native(app)).background,
    await app.page.evaluate('matchMedia("(prefers-color-scheme: dark)").matches'),
  ];
  await expect.poll(theme).toEqual(['#17181c', true]);
  sandbox.writeConfig('theme = "light"\n');
  await expect.poll(theme).toEqual(['#f6f6f7', false]);
});

test('Ctrl, Alt and function keys reach the terminal, and the menu bar has a key of its own', async () => {
  const sandbox = testSandbox();
  const typed = join(sandbox.root, 'typed');
  const command = sandbox.script('record-keys', `stty raw -echo; echo Listening; exec cat > '${typed}'`);
  await sandbox.call('session.add', { title: 'keys', path: sandbox.home, command, start: true });
  const app = await testApp(sandbox, desktop);
  await openSession(app, 'keys');
  await expect.poll(() => screenOf(app, 'keys')).toContain('Listening');
  await until('the menu', () => app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu()?.items.length));

  await desktop.xdotool('key', 'ctrl+w', 'ctrl+r', 'ctrl+q', 'ctrl+m', 'alt', 'x', 'alt+f', 'F10', 'F11');
  await expect.poll(() => readFileSync(typed, 'utf8')).toBe('\x17\x12\x11\rx\x1bf\x1b[21~\x1b[23~');
  expect(await native(app)).toMatchObject({ menuBar: false });

  await desktop.xdotool('key', 'ctrl+shift+F10');
  await expect.poll(() => native(app)).toMatchObject({ menuBar: true });
  await app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu().items[0].submenu.items[0].click());
  await app.page.getByRole('dialog').waitFor();
});

test('a page that crashes is reloaded, and still answers the tray', async () => {
  const sandbox = testSandbox({ config: STAND_IN });
  const app = await testApp(sandbox, desktop);
  const release = await heldAgents(sandbox, { api: 'done ok Survived' });
  await openSession(app, 'api');
  await app.closeWindow();

  const renderer = await app.electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getOSProcessId(),
  );
  process.kill(renderer, 'SIGKILL');
  release();
  await desktop.tray.choose('✓ api');
  await sandbox.untilState('api', 'idle');
  // Playwright's page does not come back from a crash, and a script that is sent to the dead one never ends.
  const text = () =>
    app.electron.evaluate(({ webContents }) =>
      Promise.race([
        webContents
          .getAllWebContents()[0]
          .executeJavaScript('document.querySelector(".xterm-rows")?.innerText'),
        new Promise((resolve) => setTimeout(resolve, 1000, 'no answer')),
      ]),
    );
  await expect.poll(text).toContain('Survived');
});

test('a page that hangs does not hold up Quit', async () => {
  const app = await testApp(testSandbox(), desktop);
  const renderer = await app.electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents()[0].getOSProcessId(),
  );
  process.kill(renderer, 'SIGSTOP');
  await desktop.tray.choose('Quit');
  expect(await app.ended()).toBe(0);
  endProcess(renderer);
});

test('the folder picker opens at the given folder, and returns the choice', async () => {
  const sandbox = testSandbox();
  const project = sandbox.project('my shop');
  const app = await testApp(sandbox, desktop);
  const picked = askDesktop(app, 'pickFolder', { defaultPath: '~/my shop' });
  const picker = await until('the picker', () =>
    desktop.xdotool('search', '--onlyvisible', '--name', 'Choose a folder'),
  );
  let outcome;
  void picked.then((value) => (outcome = value));
  await until(
    'the choice',
    async () =>
      outcome ?? void (await desktop.xdotool('windowactivate', picker, 'key', 'alt+o', 'sleep', '0.3')),
  );
  expect(outcome).toEqual({ value: project });
});
