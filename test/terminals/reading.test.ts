import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { axeViolations } from '../rig/axe.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';
import { terminalIn } from './screen.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox({ env: { VISUAL: 'xdg-open' } });
const ui = sharedWindow(sandbox, desktop);
const screen = terminalIn(ui, sandbox);
const { rows, untilRow, start, startRecorder, recorded, configure } = screen;
const inHome = (name) => join(sandbox.home, name);

describe('find', () => {
  const bar = () => ui.page.getByRole('search', { name: 'Find in terminal' });
  const field = () => bar().getByRole('textbox');
  const untilCount = (text) => expect.poll(() => bar().getByRole('status').textContent()).toBe(text);
  const current = () => ui.page.locator('.xterm-rows [style*="#ff9632"]').allTextContents();

  test('counts matches through the history, by case and by pattern, and types nothing', async () => {
    const filler = 'filler\n'.repeat(3000);
    await startRecorder(
      'log',
      `first Error 404\n${filler}日本 ⚠️ error 500\n${'x'.repeat(3000)}\nlast ERROR\n`,
    );
    await untilRow('last ERROR');
    await ui.press('ctrl+shift+f');
    await ui.untilFocused(field());
    await ui.type('error');
    await untilCount('1 of 3');
    await ui.press('Return');
    await untilCount('2 of 3');
    await expect.poll(async () => (await current()).join('')).toBe('error');
    await ui.press('Return');
    await untilRow('first Error 404');
    await ui.press('alt+c');
    await untilCount('1 of 1');
    await ui.press('alt+r');
    await field().fill('\\d+|q*');
    await untilCount('1 of 2');
    await field().fill('x{3000}');
    await untilCount('1 of 1');
    await field().fill('(');
    await bar().getByText('Unterminated group').waitFor();
    expect(await axeViolations(ui.app, '.terminal-pane')).toEqual([]);
    await field().fill('E.*4');
    await untilCount('1 of 1');
    await ui.press('Escape');
    await ui.untilFocused(screen.terminal());
    await ui.press('ctrl+shift+c', 'z');
    await expect.poll(screen.clipboard).toBe('Error 404');
    await expect.poll(() => recorded('log')).toBe('z');
  });

  test('follows output that never pauses, and searches what an ended session left', async () => {
    await start(
      'spin',
      `echo hit; until [ -e stop ]; do printf '\\r.'; sleep 0.05; [ -e more ] && rm more && echo hit; done`,
    );
    await ui.press('ctrl+shift+f');
    await field().fill('hit');
    await untilCount('1 of 1');
    writeFileSync(inHome('more'), '');
    await expect.poll(() => bar().getByRole('status').textContent()).toMatch(/of 2$/);
    writeFileSync(inHome('stop'), '');
    await ui.choose(ui.page.locator('[data-ended-terminal] .xterm'), 'Find…');
    await ui.untilFocused(field());
    await untilCount('1 of 2');
  });
});

describe('links', () => {
  const marked = (url, text) => `\x1b]8;;${url}\x07${text}\x1b]8;;\x07`;
  const edited = () => (existsSync(inHome('edited')) ? readFileSync(inHome('edited'), 'utf8') : '');
  const opened = () => ui.app.electron.evaluate(() => globalThis.opened);
  /** A paint or a redraw between the pointing and the click drops the link, as it would for a user. */
  const open = (text, target, outcome) =>
    expect.poll(async () => {
      if (!(await outcome()) && (await screen.linkAt(text)) === target) await screen.clickWithCtrl();
      return outcome();
    });

  test('web and mail links open with Ctrl, and no other kind does', async () => {
    await ui.app.electron.evaluate(({ shell }) => {
      shell.openExternal = async (url) => void (globalThis.opened = url);
    });
    const links = `${marked('mailto:me@example.com', 'mail')} ${marked('other-app:run', 'other')}`;
    // A paint keeps no marked-up links, so they are printed over and over.
    await start(
      'web',
      `echo '(https://example.com/a).'; while sleep 0.3; do printf '\\r%s' '${links}'; done`,
    );
    await untilRow('mail other');
    await expect.poll(() => screen.linkAt('example')).toBe('https://example.com/a');
    await ui.page.mouse.down();
    await ui.page.mouse.up();
    await open('other', 'other-app:run', () => ui.page.getByText('opens only http').isVisible()).toBe(true);
    expect(await opened()).toBeUndefined();
    await open('mail', 'mailto:me@example.com', opened).toBe('mailto:me@example.com');
    await ui.app.electron.evaluate(() => void (globalThis.opened = undefined));
    await open('example', 'https://example.com/a', opened).toBe('https://example.com/a');
  });

  test('a file opens in the editor at its line, and is never run', async () => {
    mkdirSync(inHome('src'));
    for (const name of ['src/run.sh', 'src/my $(x).py'])
      writeFileSync(inHome(name), '#!/bin/sh\ntouch ~/ran\n', { mode: 0o755 });
    sandbox.script('code', 'echo "$@" > ~/editing; mv ~/editing ~/edited');
    sandbox.script('xdg-open', 'touch ~/ran');
    await startRecorder('files', `\x1b[?1000h\x1b[?1006h日本 src/gone.ts:1 (src/run.sh:12:3).\n`);
    await screen.untilText('run.sh');
    await open('run.sh', '~/src/run.sh', edited).toBe(`--goto ${inHome('src/run.sh')}:12:3\n`);
    expect(await screen.linkAt('gone')).toBeUndefined();
    await ui.type('z');
    await expect.poll(() => recorded('files')).toBe('z');

    rmSync(inHome('edited'));
    const url = `file://host${encodeURI(inHome('src/my $(x).py'))}#L7`;
    await start('marked', `while sleep 0.3; do printf '\\r%s' '${marked(url, 'script')}'; done`);
    await untilRow('script');
    await open('script', url, edited).toBe(`--goto ${inHome('src/my $(x).py')}:7\n`);
    expect(existsSync(inHome('ran'))).toBe(false);
  });

  test('paths are those of the folder that a shell has moved to, and only files count', async () => {
    await sandbox.call('session.add', { title: 'moved', command: 'shell', path: sandbox.home, start: true });
    await screen.show('moved');
    await ui.type('cd src\n');
    const paths = ['run.sh', 'b/src/run.sh', '~/src/run.sh', '../src', '/dev/null', 'none.ts'];
    const file = inHome('src/run.sh');
    await expect
      .poll(() => sandbox.call('terminal.findFiles', { session: 'moved', paths }))
      .toEqual([file, file, file, null, null, null]);
  });
});

describe('the look', () => {
  const style = (name) =>
    screen
      .terminal()
      .evaluate((element, key) => getComputedStyle(element.querySelector('.xterm-rows'))[key], name);

  test('zoom keys resize the program and are saved, however fast they come', async () => {
    const before = (await rows()).length;
    await ui.press('ctrl+equal', 'ctrl+equal', 'ctrl+equal', 'ctrl+equal', 'ctrl+minus');
    await expect.poll(() => readFileSync(sandbox.paths.config, 'utf8')).toContain('font_size = 16');
    await expect.poll(() => style('fontSize')).toBe('16px');
    await expect.poll(async () => (await rows()).length).toBeLessThan(before);
    await ui.press('ctrl+0');
    await expect.poll(async () => (await rows()).length).toBe(before);
  });

  test('a scheme and a font apply at once, and faint colours stay readable', async () => {
    await startRecorder('colours', '\x1b[97mwhite\x1b[0m \x1b[38;2;250;240;200mpale\x1b[0m\n');
    await configure({ light_scheme: 'gruvbox', font_family: "0xProto, 'Fira Code'" });
    await expect.poll(() => style('color')).toBe('rgb(60, 56, 54)');
    expect(await style('fontFamily')).toMatch(/^"0xProto", "Fira Code", "JetBrains/);
    const background = await ui.page.locator('.terminal-pane').evaluate((pane) => pane.style.background);
    expect(background).toBe('rgb(251, 241, 199)');
    await untilRow('white pale');
    const pale = () =>
      ui.page.locator('.xterm-rows span', { hasText: 'pale' }).evaluate(({ style }) => style.color);
    await expect.poll(async () => Number((await pale()).match(/\d+/)[0])).toBeLessThan(128);
    await configure({ light_scheme: null, font_family: null });
  });

  test('Settings changes the scheme, and shows it', async () => {
    await ui.press('ctrl+shift+comma');
    await ui.page.getByRole('region', { name: 'Settings' }).getByText('Terminal', { exact: true }).click();
    await ui.page.getByLabel('Dark colours').selectOption('Dracula');
    await expect.poll(() => readFileSync(sandbox.paths.config, 'utf8')).toContain('dark_scheme = "dracula"');
    await ui.page.locator('[style*="background: rgb(40, 42, 54)"]').waitFor();
    expect(await axeViolations(ui.app, 'main')).toEqual([]);
  });

  test('screen reader mode gives the rows as text, and announces new output', async () => {
    await start('spoken', 'stty -echo; echo earlier; while read line; do echo heard; done');
    await configure({ screen_reader: true });
    await screen
      .terminal()
      .getByRole('listitem')
      .filter({ hasText: 'earlier' })
      .waitFor({ state: 'attached' });
    // After a paint, which is too much to announce, it stays silent until the next key.
    const announced = () => screen.terminal().locator('[aria-live]').textContent();
    await expect
      .poll(async () => (await announced()).includes('heard') || void (await ui.press('Return')), {
        interval: 200,
      })
      .toBe(true);
    await configure({ screen_reader: null });
  });
});
