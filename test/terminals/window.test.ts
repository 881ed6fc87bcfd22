import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';
import { terminalIn } from './screen.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const ui = await sharedWindow(sandbox, desktop);

const { terminal, rows, untilRow, recorded, show, start, startRecorder, placeOf, scrollUpTo } = terminalIn(
  ui,
  sandbox,
);

test('a shell takes real keys, and has the size of its pane', async () => {
  await sandbox.call('session.add', { title: 'shell', command: 'shell', path: sandbox.home, start: true });
  await show('shell');
  await ui.type('echo $((6 * 7))\n');
  await untilRow('42');
  const before = (await rows()).length;
  await ui.app.resize(1000, 600);
  await expect.poll(async () => (await rows()).length).toBeLessThan(before);
  await expect
    .poll(async () => {
      await ui.type('echo $(tput lines) rows\n');
      const shown = await rows();
      return shown.includes(`${shown.length} rows`);
    })
    .toBe(true);
});

test('columns line up around emoji, CJK and accents', async () => {
  await startRecorder('table', 'abcdefgh|\n✅ 日本 |\n🫠 e\u0301한글|\n❤️⚠️1️⃣ab|\n👩‍💻👍🏽🇩🇪ab|\n');
  await untilRow('✅ 日本 |');
  const places = await Promise.all([0, 1, 2, 3, 4].map((index) => placeOf('|', index)));
  for (const [x] of places) expect(Math.abs(x - places[0][0])).toBeLessThan(1.5);
});

test('one-cell symbols are drawn as text, and wide emoji are not', async () => {
  await startRecorder('symbols', '⏸⏺⏵⬝\n⏰\n⎿\n');
  await untilRow('⏰');
  const devtools = await ui.page.context().newCDPSession(ui.page);
  await devtools.send('DOM.enable');
  await devtools.send('CSS.enable');
  const fontsOfRow = async (row) => {
    const { root } = await devtools.send('DOM.getDocument');
    const selector = `.xterm-rows > div:nth-child(${row}) > span`;
    const { nodeIds } = await devtools.send('DOM.querySelectorAll', { nodeId: root.nodeId, selector });
    const used = await Promise.all(
      nodeIds.map((nodeId) => devtools.send('CSS.getPlatformFontsForNode', { nodeId })),
    );
    return [...new Set(used.flatMap(({ fonts }) => fonts.map((font) => font.familyName)))];
  };
  await expect.poll(() => fontsOfRow(1)).toEqual(['Noto Sans Symbols 2']);
  await expect.poll(() => fontsOfRow(2)).toEqual([expect.not.stringContaining('Symbols 2')]);
  await expect.poll(() => fontsOfRow(3)).toEqual([expect.stringMatching(/^Noto Sans Symbols(?! 2)/)]);
  await devtools.detach();
});

test('queries are answered once, and a paste is bracketed', async () => {
  const ask = `printf '\\033[?2004h\\033[H\\033[6n\\033]11;?\\007asked'`;
  await start(
    'asker',
    `stty -echo -icanon -icrnl; echo ready; head -c 1 > /dev/null; ${ask}; exec cat > asker.input`,
  );
  await untilRow('ready');
  await ui.type('x');
  await untilRow('asked');
  await ui.app.electron.evaluate(({ clipboard }) => clipboard.writeText('one\n日本'));
  await ui.press('ctrl+shift+v');
  await expect
    .poll(() => recorded('asker'))
    .toBe('\x1b[1;1R\x1b]11;rgb:ffff/ffff/ffff\x07\x1b[200~one\r日本\x1b[201~');
});

test('a view that is scrolled up stays put through a flood, and catches up on a key', async () => {
  await start(
    'reader',
    'seq 200; until [ -e go ]; do sleep 0.05; done; seq -f "%0100g" 20000; echo over; touch over; exec cat',
  );
  await scrollUpTo('1');
  writeFileSync(join(sandbox.home, 'go'), '');
  await expect.poll(() => existsSync(join(sandbox.home, 'over'))).toBe(true);
  expect((await rows())[0]).toBe('1');
  await ui.type('x');
  await untilRow('over');
});

test('an ended session shows its last output in colour', async () => {
  await start('ender', `printf '\\033[31mlast words\\033[0m\\n'; read line; exit 3`);
  await untilRow('last words');
  await ui.type('\n');
  await ui.page.locator('[data-ended-terminal] .xterm-fg-1', { hasText: 'last words' }).waitFor();
  expect((await rows())[0]).toBe('last words');
});

test.each(['tmux', 'pty'])(
  'on %s, reopening the app restores scrollback and a full-screen program',
  async (host) => {
    sandbox.writeConfig(`[terminal]\nhost = "${host}"\n`);
    await expect.poll(async () => (await sandbox.call('engine.doctor', {})).terminalHost).toBe(host);
    await start(`history-${host}`, 'echo first line; seq 300; exec cat');
    const title = `editor-${host}`;
    await startRecorder(title, '\x1b[?1049h\x1b[?1h\x1b[?1004h\x1b[?1000h\x1b[?1006h\x1b[HEditor');
    await untilRow('Editor');
    await ui.reopen();
    await untilRow('Editor');
    await ui.untilFocused(terminal());
    await ui.press('Up');
    await expect.poll(() => recorded(title)).toContain('\x1bOA');
    await ui.page.mouse.click(...(await placeOf('E')));
    const withoutFocusReports = () => recorded(title).replace(/\x1b\[[IO]/g, '');
    await expect.poll(withoutFocusReports).toBe('\x1bOA\x1b[<0;1;1M\x1b[<0;1;1m');

    await show(`history-${host}`);
    await untilRow('300');
    await scrollUpTo('first line');
    expect((await rows()).slice(0, 3)).toEqual(['first line', '1', '2']);
  },
);

test('neither a page that reloads nor a pane behind a zoomed one keeps a viewer', async () => {
  await show('shell');
  for (let count = 0; count < 3; count++) {
    await ui.page.reload();
    await untilRow('42');
  }
  const sessions = () =>
    execFileSync('tmux', ['-S', sandbox.paths.tmuxSocket, 'list-clients', '-F', '#{session_name}'], {
      encoding: 'utf8',
    });
  await expect.poll(() => sessions().match(/^[^_\n].*/gm)).toHaveLength(1);

  await ui.choose(ui.row('reader'), 'Open to the right');
  await expect.poll(() => sessions().match(/^[^_\n].*/gm)).toHaveLength(2);
  await ui.press('ctrl+shift+Return');
  await expect.poll(() => sessions().match(/^[^_\n].*/gm)).toHaveLength(1);
  await sandbox.call('session.press', {
    session: 'shell',
    keys: ['echo $((7 * 8)) $(($(tput cols) > 20))\r'],
  });
  await ui.press('ctrl+shift+Return');
  await ui.pane('shell').locator('.xterm-rows', { hasText: '56 1' }).waitFor();
});
