import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';
import { SAMPLE_IMAGE, terminalIn } from './screen.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const ui = sharedWindow(sandbox, desktop);
const screen = terminalIn(ui, sandbox);
const { rows, untilRow, start, startRecorder, recorded, placeOf, clipboard } = screen;
const inHome = (name) => join(sandbox.home, name);
const untilSent = (title, text) => expect.poll(() => recorded(title)).toBe(text);
const bracketed = (text) => `\x1b[200~${text}\x1b[201~`;
const BRACKETS = '\x1b[?2004h';

test('the keys, the menu and the middle button paste, and nothing pasted can close its bracket', async () => {
  await startRecorder('paster', `${BRACKETS}word other\n`);
  await untilRow('word other');
  await screen.setClipboard('a\x1b[201~\x9b201~\nb');
  const text = bracketed('a[201~201~\rb');
  await ui.press('ctrl+shift+v');
  await untilSent('paster', text);
  await ui.press('shift+Insert');
  await untilSent('paster', text.repeat(2));
  await ui.choose(screen.terminal(), 'Paste');
  await untilSent('paster', text.repeat(3));
  await ui.page.mouse.dblclick(...(await placeOf('word')));
  await screen.terminal().click({ button: 'middle' });
  await untilSent('paster', text.repeat(3) + bracketed('word'));
});

test('history stays put under running output, and a plain drag selects it for copying', async () => {
  await start('long', 'seq -f "line %g   " 5000; while sleep 0.2; do echo more; done');
  await untilRow('more');
  await screen.terminal().hover();
  await expect.poll(() => ui.page.mouse.wheel(0, -120).then(rows)).not.toContain('more');
  await expect.poll(() => ui.press('ctrl+shift+End', 'ctrl+shift+Home').then(rows)).toContain('line 1');
  const [[left, top], [right, bottom]] = [await placeOf('l'), await placeOf('line 3')];
  await ui.page.mouse.move(left - 3, top);
  await ui.page.mouse.down();
  await ui.page.mouse.move(right + 200, bottom, { steps: 3 });
  await ui.page.mouse.up();
  await ui.choose(screen.terminal(), 'Copy');
  await expect.poll(clipboard).toBe('line 1\nline 2\nline 3');
  expect((await rows())[0]).toBe('line 1');
  await sandbox.call('session.stop', { session: 'long' });
});

test('scrolling up the moment that a busy session is shown reaches its history', async () => {
  await start('eager', 'seq -f "old %g" 100; while sleep 0.02; do echo new; done');
  await untilRow('new');
  await screen.show('paster');
  await untilRow('word other');
  await screen.show('eager');
  await expect.poll(() => ui.press('ctrl+shift+Home').then(rows), { interval: 1 }).toContain('old 1');
  await sandbox.call('session.stop', { session: 'eager' });
});

test('a place in the history is kept across a switch, and nothing of one session shows in the next', async () => {
  await start('book', 'seq -f "page %g" 70; exec cat');
  await screen.scrollUpTo('page 1');
  await screen.show('paster');
  await untilRow('word other');
  expect((await rows()).join('')).toBe('word other');
  await screen.show('book');
  await expect.poll(async () => (await rows())[0]).toBe('page 1');
  await ui.press('ctrl+shift+End');
  await untilRow('page 70');
});

test('a program may set the clipboard while it has the keyboard, and never read it', async () => {
  const set = (text) =>
    `printf '\\033]52;c;${text === '?' ? text : Buffer.from(text).toString('base64')}\\007'`;
  const when = (file) => `until [ -e ${file} ]; do ${set('?')}; sleep 0.05; done`;
  const often = (text, file) => `until [ -e ${file} ]; do ${set(text)}; sleep 0.05; done`;
  await start(
    'copier',
    `stty -echo -icanon; ${often('日本 ✓', 'copied')}; echo waiting; ${when('away')}; ${set('unasked')}; echo over; exec cat > copier.input`,
  );
  await expect.poll(clipboard).toBe('日本 ✓');
  writeFileSync(inHome('copied'), '');
  await untilRow('waiting');
  await ui.press('ctrl+shift+l');
  await ui.untilFocused(ui.page.getByRole('tree'));
  writeFileSync(inHome('away'), '');
  await untilRow('over');
  await screen.show('copier');
  await ui.type('z');
  await untilSent('copier', 'z');
  expect(await clipboard()).toBe('日本 ✓');
});

test('a dropped file and a pasted image each arrive as one bracketed paste of a path', async () => {
  await startRecorder('dropped', `${BRACKETS}ready`);
  await untilRow('ready');
  writeFileSync(inHome('My Screenshot.png'), '');
  await screen.drop([inHome('My Screenshot.png'), sandbox.bin]);
  const dropped = bracketed(`${sandbox.home}/My\\ Screenshot.png ${sandbox.bin} `);
  await untilSent('dropped', dropped);

  const folder = join(sandbox.paths.root, 'pasted');
  const old = join(folder, 'image-00000000.png');
  mkdirSync(folder);
  writeFileSync(old, '');
  utimesSync(old, 0, 0);
  await screen.copyImage(SAMPLE_IMAGE);
  await ui.press('ctrl+shift+v');
  await expect.poll(() => recorded('dropped')).toContain('pasted');
  const image = join(folder, readdirSync(folder)[0]);
  await untilSent('dropped', dropped + bracketed(`${image} `));
  expect(readFileSync(image, 'latin1')).toMatch(/^\x89PNG/);
  expect([folder, image].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(existsSync(old)).toBe(false);
});

test('composed text arrives once, and the keys that shape or confirm it stay with the input method', async () => {
  await startRecorder('ime', '');
  const devtools = await ui.page.context().newCDPSession(ui.page);
  const key = (type, key, code, more = {}) =>
    devtools.send('Input.dispatchKeyEvent', { type, key, code: key, windowsVirtualKeyCode: code, ...more });
  const compose = (text) =>
    devtools.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 });
  const commit = (text) => devtools.send('Input.insertText', { text });

  await compose('nihao');
  await key('rawKeyDown', 'Backspace', 8, { commands: [] });
  await key('rawKeyDown', 'Shift', 16);
  await compose('你好');
  await key('rawKeyDown', 'Enter', 229);
  await commit('你好');
  await key('keyUp', 'Enter', 13);
  await untilSent('ime', '你好');

  // A Korean input method hands on the same press once it has committed.
  const timestamp = Date.now() / 1000 - 1;
  await compose('한');
  await key('rawKeyDown', 'Enter', 229, { timestamp });
  await commit('한');
  await key('keyDown', 'Enter', 13, { timestamp, text: '\r' });
  await key('keyUp', 'Enter', 13);
  await untilSent('ime', '你好한');
  await ui.press('Return');
  await untilSent('ime', '你好한\r');
  await devtools.detach();
});

test('a full-screen program gets the left and middle buttons and the wheel, and Shift selects', async () => {
  await startRecorder('mouse', '\x1b[?1049h\x1b[?1000h\x1b[?1006h\x1b[HX target');
  await untilRow('X target');
  const place = await placeOf('X');
  await ui.page.mouse.click(...place);
  await ui.page.mouse.click(...place, { button: 'middle' });
  await ui.page.mouse.wheel(0, 120);
  await ui.page.mouse.click(...place, { button: 'right' });
  await ui.page.getByRole('menu').waitFor();
  await ui.press('Escape');
  await ui.untilFocused(screen.terminal());
  await screen.configure({ copy_on_select: true });
  await ui.page.keyboard.down('Shift');
  await expect
    .poll(async () => ui.page.mouse.dblclick(...(await placeOf('arge'))).then(clipboard))
    .toBe('target');
  await ui.page.keyboard.up('Shift');
  await screen.configure({ copy_on_select: null });
  await ui.type('z');
  await untilSent(
    'mouse',
    ['0;1;1M', '0;1;1m', '1;1;1M', '1;1;1m', '65;1;1M'].map((report) => `\x1b[<${report}`).join('') + 'z',
  );
});

test.each(['pty', 'tmux'])(
  'on %s, a shell gets no codes from Shift+Enter, or from the mouse after a program is killed',
  async (host) => {
    await screen.configure({ host });
    sandbox.script('dies', `printf '\\033[?1003h\\033[?1006h'; echo mouse on; read line; kill -9 $$`);
    await sandbox.call('session.add', { title: host, command: 'shell', path: sandbox.home, start: true });
    await screen.show(host);
    await ui.type("PS1='> '; dies");
    await ui.press('shift+Return');
    await untilRow('mouse on');
    await ui.press('Return');
    await untilRow('>');
    const takesMouse = () => screen.terminal().evaluate((element) => element.matches('.enable-mouse-events'));
    expect(await takesMouse()).toBe(true);
    const { x, y } = await screen.terminal().boundingBox();
    let moves = 0;
    await expect
      .poll(() => ui.page.mouse.move(x + 50 + (moves++ % 9) * 20, y + 50).then(takesMouse))
      .toBe(false);
    await ui.type('echo clean\n');
    await untilRow('clean');
    expect(await rows()).toContain('> echo clean');
  },
);

test('a program that heard it lost the focus hears when it is back', async () => {
  await screen.configure({ host: 'pty' });
  await startRecorder('focus', '\x1b[?1004hready');
  await untilRow('ready');
  await ui.press('ctrl+shift+l');
  await expect.poll(() => recorded('focus')).toMatch(/\[O$/);
  await screen.show('paster');
  await screen.show('focus');
  await expect.poll(() => recorded('focus')).toMatch(/\[I$/);
});

test('on a Mac, Option types the layout’s characters unless it is set to be Meta', async () => {
  await ui.page.addInitScript(() => Object.defineProperty(navigator, 'platform', { value: 'MacIntel' }));
  await ui.page.reload();
  await startRecorder('german', '');
  const devtools = await ui.page.context().newCDPSession(ui.page);
  async function option(code, text) {
    const press = { modifiers: 1, key: text, code, windowsVirtualKeyCode: code.at(-1).charCodeAt(0) };
    await devtools.send('Input.dispatchKeyEvent', { type: 'keyDown', text, ...press });
    await devtools.send('Input.dispatchKeyEvent', { type: 'keyUp', ...press });
  }
  for (const [code, text] of Object.entries({ KeyL: '@', Digit5: '[', Digit7: '|', KeyE: '€' }))
    await option(code, text);
  await untilSent('german', '@[|€');
  await screen.configure({ option_as_meta: true });
  await expect.poll(() => option('KeyL', '@').then(() => recorded('german'))).toContain('\x1bl');
});
