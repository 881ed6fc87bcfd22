import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchApp } from '../rig/desktop.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { terminalIn } from '../terminals/screen.ts';
import { WindowDriver } from '../window/driver.ts';

const SESSIONS = 40;
const SWITCHES = 200;
const SOFTWARE_GL = ['--use-gl=angle', '--use-angle=swiftshader', '--ignore-gpu-blocklist'];

/** The fallback build of Electron has no ANGLE, so a copy of it gets that of one of Debian's Chromium packages. */
function electronWithAngle(): string {
  const own = dirname(process.execPath);
  if (existsSync(join(own, 'libGLESv2.so'))) return process.execPath;
  const angle = process.env.MUSTER_TEST_ANGLE;
  if (!angle)
    throw new Error('This Electron has no WebGL. Set MUSTER_TEST_ANGLE, as docs/terminals.md describes.');
  const copy = mkdtempSync(`${own}-angle-`);
  afterAll(() => rmSync(copy, { recursive: true }));
  execFileSync('cp', ['-al', `${own}/.`, copy]);
  const libraries = readdirSync(angle).filter((name) => /^(lib(EGL|GLESv2|vk_|vulkan)|vk_)/.test(name));
  execFileSync('cp', ['--remove-destination', ...libraries.map((name) => join(angle, name)), copy]);
  return join(copy, 'electron');
}

const executable = electronWithAngle();
const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const ui = new WindowDriver(sandbox, desktop);
const screen = terminalIn(ui, sandbox);
const colourOf = (number) => [number * 6, 250 - number * 6, 90];

beforeAll(async () => {
  const paints = sandbox.script(
    'paints',
    `for row in $(seq 9); do printf '\\033[48;2;%sm%20s\\033[0m|\\n' "$1"; done; printf '%s ⚠️|❤️|日本|👩‍💻|⏺ ✔ ┌─┐' "$2"; exec cat`,
  );
  for (let number = 0; number < SESSIONS; number++) {
    const command = `${paints} '${colourOf(number).join(';')}' t${number}`;
    await sandbox.call('session.add', { title: `t${number}`, command, path: sandbox.home, start: true });
  }
  ui.app = await launchApp(sandbox, desktop, { executable, args: SOFTWARE_GL });
  await ui.page.addInitScript(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    window.contexts = new Set();
    HTMLCanvasElement.prototype.getContext = function (kind, options) {
      const context = getContext.call(this, kind, options);
      if (kind === 'webgl2' && context) window.contexts.add(context);
      return context;
    };
  });
  await ui.page.reload();
  await ui.row('t0').waitFor();
}, 180_000);
afterAll(() => ui.app?.quit());

const liveContexts = () =>
  ui.page.evaluate(() => [...window.contexts].filter((gl) => !gl.isContextLost()).length);
const usesWebgl = async () => (await screen.terminal().locator('.xterm-rows').count()) === 0;

/** Each session prints a block in a colour of its own, which is read from the pixels. */
async function untilDrawn(number) {
  const { x, y } = await ui.pane(`t${number}`).boundingBox();
  const pixel = () =>
    ui.app.electron.evaluate(
      async ({ BrowserWindow }, area) => {
        const [blue, green, red] = (await BrowserWindow.getAllWindows()[0].capturePage(area)).toBitmap();
        return [red, green, blue];
      },
      { x: Math.round(x + 60), y: Math.round(y + 120), width: 1, height: 1 },
    );
  await expect.poll(pixel).toEqual(colourOf(number));
}

async function reveal(number) {
  const { id } = await sandbox.call('session.get', { session: `t${number}` });
  await ui.app.electron.evaluate(
    ({ BrowserWindow }, sessionId) =>
      BrowserWindow.getAllWindows()[0].webContents.send('muster:push', { type: 'reveal', sessionId }),
    id,
  );
  await ui.pane(`t${number}`).waitFor();
}

test('forty terminals are each drawn, through one context', async () => {
  for (let number = SESSIONS - 1; number >= 0; number--) {
    await reveal(number);
    await untilDrawn(number);
  }
  expect(await usesWebgl()).toBe(true);
  expect(await liveContexts()).toBe(1);
  await ui.page.screenshot({ path: 'test-results/terminal-webgl.png' });
}, 180_000);

test('through many switches of tab, only the panes in view hold a context', async () => {
  await ui.press('ctrl+shift+t');
  await reveal(1);
  await ui.choose(ui.row('t2'), 'Open to the right');
  await expect.poll(liveContexts).toBe(2);
  for (let count = 0; count < SWITCHES; count++) await reveal(count % 2 ? 2 : 0);
  for (const number of [1, 2]) await untilDrawn(number);
  expect(await liveContexts()).toBe(2);
  await ui.press('ctrl+shift+Return');
  await expect.poll(liveContexts).toBe(1);
  await ui.press('ctrl+shift+Return');
  await untilDrawn(1);
}, 600_000);

test('a change of theme, a lost context and the setting each leave the panes drawn', async () => {
  await sandbox.call('config.set', { edits: [{ key: ['theme'], value: 'dark' }] });
  await ui.page.waitForFunction(() => matchMedia('(prefers-color-scheme: dark)').matches);
  for (const number of [1, 2]) await untilDrawn(number);
  await ui.page.evaluate(() => {
    for (const gl of window.contexts) gl.getExtension('WEBGL_lose_context')?.loseContext();
  });
  await screen.untilText('t2');
  for (const number of [1, 2]) await untilDrawn(number);
  await ui.type('typed');
  await screen.untilText('typed');

  await reveal(0);
  await expect.poll(usesWebgl).toBe(true);
  await untilDrawn(0);
  await screen.configure({ gpu: false });
  await screen.untilText('t0');
  expect(await liveContexts()).toBe(0);
});
