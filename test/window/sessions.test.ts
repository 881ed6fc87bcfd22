import { expect, test } from 'vitest';
import { standInConfig } from '../rig/stand-in.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from './driver.ts';

const config = `default_tool = "stand-in"\n${standInConfig({ programStatus: true })}`;
const desktop = await sharedDesktop();
const sandbox = sharedSandbox({ config });
const path = sandbox.project('app');
const ui = sharedWindow(sandbox, desktop);

const dialog = () => ui.page.getByRole('dialog');
const start = (title, task) => sandbox.call('session.add', { title, task, path, group: 'team', start: true });
const titles = async () => (await sandbox.call('session.list', {})).map(({ title }) => title);

test('the first screen starts a session, and a wrong folder or agent is explained in the form', async () => {
  await ui.page.getByText('Start your first agent').waitFor();
  await ui.press('Return');
  await ui.untilFocused(dialog().getByLabel('Folder'));
  await ui.type('~/nowhere\n');
  await dialog()
    .getByRole('alert')
    .getByText(/nowhere/)
    .waitFor();
  await dialog()
    .getByRole('radio', { name: /Claude Code/ })
    .check();
  await dialog()
    .getByText(/is not installed.*claude/)
    .waitFor();
  expect(await titles()).toEqual([]);

  await dialog().getByRole('radio', { name: 'stand-in' }).check();
  await dialog().getByLabel('Folder').fill('~/app');
  await dialog().getByLabel('Task').fill('say Hello there');
  await dialog().getByLabel('DONE line').check();
  await dialog().getByLabel('Own worktree').uncheck();
  // A task survives a slip of the finger.
  await ui.press('Escape');
  await dialog().waitFor({ state: 'detached' });
  await ui.press('ctrl+shift+n');
  await ui.untilFocused(dialog());
  await ui.press('ctrl+Return');
  await ui.pane('app').getByText('AGENTDECK_DONE=== status=ok').first().waitFor();
  await ui.untilFocused(ui.pane('app'));
});

test('attention rolls up, and one key goes to the blocked session before the finished one', async () => {
  await start('finisher', 'done ok <img src=x> shipped');
  await sandbox.untilState('finisher', 'finished');
  await start('asker', 'ask npm test');
  await ui
    .row('asker')
    .getByText(/npm test/)
    .waitFor();
  await ui.row('finisher').getByText('<img src=x> shipped').waitFor();
  expect(await ui.row('team').locator('[data-count]').allTextContents()).toEqual(['1', '1']);

  await ui.page.getByRole('button', { name: 'Needs you 2' }).waitFor();
  await ui.press('ctrl+shift+j');
  await ui.untilFocused(ui.pane('asker'));
  await ui.page.getByRole('tab').locator('[data-count=blocked]').waitFor();
  await ui.press('ctrl+shift+j');
  await ui.untilFocused(ui.pane('finisher'));
  // Looking at it counts as having seen it.
  await sandbox.untilState('finisher', 'idle');
});

test('a session that fails shows the cause and its last output, and restarts', async () => {
  await ui.type('say last words; exit 3\n');
  const pane = ui.pane('finisher');
  await pane.getByRole('status').getByText(/3/).waitFor();
  await pane.getByText('last words').first().waitFor();
  await pane.getByRole('button', { name: 'Restart' }).click();
  await sandbox.untilState('finisher', 'idle');
  await ui.untilFocused(pane.locator('.xterm'));
});

test('removing a running session asks first', async () => {
  await ui.choose(ui.row('asker'), 'Remove');
  await ui.untilFocused(ui.button('Cancel'));
  await ui.press('Return');
  await dialog().waitFor({ state: 'detached' });
  expect(await titles()).toContain('asker');
  await ui.choose(ui.row('asker'), 'Remove');
  await ui.button('Stop and remove').click();
  await expect.poll(titles).not.toContain('asker');
});

test('an item of the native menu runs its command', async () => {
  await ui.app.electron.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()
      .items.flatMap(({ submenu }) => submenu.items)
      .find(({ label }) => label === 'Stop session')
      .click(),
  );
  await ui.pane('finisher').getByText('Stopped.').waitFor();
});

test('a broken config.toml shows a banner until it is mended, and the theme follows the setting', async () => {
  sandbox.writeConfig('theme = \n');
  const banner = ui.page.locator('[data-problem=config]');
  await banner.getByText(/line 1/).waitFor();
  const background = () =>
    ui.page.getByRole('tabpanel').evaluate((panes) => getComputedStyle(panes).backgroundColor);
  for (const [theme, color] of [
    ['dark', 'rgb(16, 17, 20)'],
    ['light', 'rgb(255, 255, 255)'],
  ]) {
    sandbox.writeConfig(`theme = "${theme}"\n${config}`);
    await expect.poll(background).toBe(color);
  }
  expect(await banner.count()).toBe(0);
});

test('nothing animates while the window is idle', async () => {
  await ui.row('app').click();
  await ui.untilFocused(ui.pane('app').locator('.xterm'));
  await expect.poll(() => ui.page.evaluate(() => document.getAnimations().length)).toBe(0);
  // The browser blinks a caret without an animation, even one that cannot be seen.
  const caret = () => getComputedStyle(document.activeElement!).getPropertyValue('caret-animation');
  expect(await ui.page.evaluate(caret)).toBe('manual');
});

test('a fault in drawing the window shows a screen that leads back', async () => {
  await ui.page.evaluate(() => {
    const { scrollIntoView } = Element.prototype;
    Element.prototype.scrollIntoView = () => {
      Element.prototype.scrollIntoView = scrollIntoView;
      throw new Error('A planted fault.');
    };
  });
  await ui.press('ctrl+shift+t');
  await ui.page.getByText('Your sessions are not affected. A planted fault.').waitFor();
  await ui.button('Try again').click();
  await ui.row('app').click();
  await ui.untilFocused(ui.pane('app').locator('.xterm'));
});
