import { beforeAll, expect, test } from 'vitest';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from './driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const path = sandbox.project('app');
// It shows every byte that reaches it.
const command = sandbox.script('keys', 'stty raw -echo; printf ready:; exec cat -v');
beforeAll(async () => {
  for (const title of ['one', 'two', 'three'])
    await sandbox.call('session.add', { title, path, command, start: true });
});
const ui = sharedWindow(sandbox, desktop);

const received = async (session) => (await sandbox.call('session.paneText', { session })).text.trim();
const zone = (name) => ui.page.locator(`[data-drop-zone=${name}]`);
const header = (title) => ui.pane(title).locator('[data-pane-header]');

test('a split offers the sessions that are not shown, by keyboard', async () => {
  await ui.row('one').click();
  await ui.pane('one').getByText('ready:').waitFor();
  await ui
    .pane('one')
    .locator('.xterm')
    .evaluate((terminal) => (window.firstTerminal = terminal));
  await ui.press('ctrl+shift+d');
  await ui.untilFocused(ui.page.getByRole('region', { name: 'Empty pane' }));
  await ui.press('Down', 'Down', 'Return');
  await expect.poll(ui.boxes).toEqual({ one: [0, 0, 50, 100], two: [50, 0, 50, 100] });
});

test('a session dragged to an edge splits that pane', async () => {
  await ui.drag(ui.row('three'), ui.pane('two'), [0.5, 0.9], zone('down'));
  await expect
    .poll(ui.boxes)
    .toEqual({ one: [0, 0, 50, 100], two: [50, 0, 50, 50], three: [50, 50, 50, 50] });
});

test('shortcuts move the keyboard between panes and never reach a program, while plain Ctrl and Esc do', async () => {
  const route = [
    ['ctrl+shift+Up', 'two'],
    ['ctrl+shift+Left', 'one'],
    ['ctrl+shift+3', 'three'],
    ['ctrl+shift+2', 'two'],
  ];
  for (const [keys, title] of route) {
    await ui.pane(title).getByText('ready:').waitFor();
    await ui.press(keys);
    await ui.untilFocused(ui.pane(title));
    await ui.type(title);
  }
  await ui.press('ctrl+w', 'ctrl+d', 'Escape');
  await expect
    .poll(() => Promise.all(['one', 'two', 'three'].map(received)))
    .toEqual(['ready:one', 'ready:twotwo^W^D^[', 'ready:three']);
});

test('the keyboard goes back to the terminal after the palette, and after a click on the chrome', async () => {
  await ui.press('ctrl+shift+p');
  await ui.untilFocused(ui.page.getByRole('dialog'));
  await ui.type('thr\n');
  await ui.untilFocused(ui.pane('three'));
  await ui.press('ctrl+shift+slash');
  await ui.untilFocused(ui.page.getByRole('dialog', { name: 'Keyboard shortcuts' }));
  await ui.press('Escape');
  await ui.untilFocused(ui.pane('three'));
  await ui.page.getByRole('status', { name: 'Sessions by state' }).click();
  await ui.untilFocused(ui.pane('three'));
  await ui.type('!');
  await expect.poll(() => received('three')).toBe('ready:three!');
});

test('a header dragged to the centre of a pane swaps the two', async () => {
  await ui.drag(header('one'), ui.pane('three'), [0.5, 0.5], zone('centre'));
  await expect
    .poll(ui.boxes)
    .toEqual({ three: [0, 0, 50, 100], two: [50, 0, 50, 50], one: [50, 50, 50, 50] });
});

test('zoom fills the tab, and no split, swap or zoom rebuilds a terminal', async () => {
  await ui.press('ctrl+shift+Return');
  await expect.poll(ui.boxes).toEqual({ one: [0, 0, 100, 100] });
  await ui.button('Zoomed').click();
  await ui.pane('two').waitFor();
  expect(
    await ui
      .pane('one')
      .locator('.xterm')
      .evaluate((terminal) => terminal === window.firstTerminal),
  ).toBe(true);
});

test('a divider resizes the panes on both sides', async () => {
  const divider = ui.page.locator('[aria-label="Resize panes"][aria-orientation=vertical]');
  await ui.drag(
    divider,
    ui.page.getByRole('tabpanel'),
    [0.3, 0.25],
    divider.and(ui.page.locator('[aria-valuenow="30"]')),
  );
  await expect.poll(ui.boxes).toMatchObject({ three: [0, 0, 30, 100], two: [30, 0, 70, 50] });
});

test('opening a session that another tab shows goes to that tab', async () => {
  await ui.press('ctrl+shift+t');
  await ui.page.getByRole('tab', { name: 'New tab' }).dblclick();
  await ui.untilFocused(ui.page.getByRole('textbox', { name: 'Tab name' }));
  await ui.type('later\n');
  await ui.page.getByRole('tab', { name: 'later', selected: true }).waitFor();
  await ui.row('two').click();
  await ui.untilFocused(ui.pane('two'));
  expect(Object.keys(await ui.boxes()).sort()).toEqual(['one', 'three', 'two']);
});

test('a closed pane leaves its session running, and quitting right after keeps the layout', async () => {
  await ui.pane('two').getByRole('button', { name: 'Close pane' }).click();
  await ui.reopen();
  await expect.poll(ui.boxes).toEqual({ three: [0, 0, 30, 100], one: [30, 0, 70, 100] });
  await ui.pane('three').getByText('ready:three!').waitFor();
  await ui.press('ctrl+shift+bracketright');
  await ui.page.getByRole('tab', { name: 'later', selected: true }).waitFor();
  expect((await sandbox.call('session.get', { session: 'two' })).terminalId).toBeDefined();
});

test('the pane of a session that is removed elsewhere closes', async () => {
  await ui.press('ctrl+shift+bracketleft');
  await ui.pane('one').waitFor();
  await sandbox.call('session.remove', { session: 'one', force: true });
  await expect.poll(ui.boxes).toEqual({ three: [0, 0, 100, 100] });
  await ui.untilFocused(ui.pane('three'));
});
