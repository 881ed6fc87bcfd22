import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { axeViolations } from '../rig/axe.ts';
import { standInConfig } from '../rig/stand-in.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from './driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox({ config: standInConfig({ programStatus: true }) });
const { call } = sandbox;
const path = sandbox.project('app');
const ui = sharedWindow(sandbox, desktop);

const dialog = () => ui.page.getByRole('dialog');
const untilClosed = () => dialog().waitFor({ state: 'detached' });
const api = () => call('session.get', { session: 'api' });

async function run(command: string) {
  await ui.page.keyboard.press('Control+Shift+P');
  await dialog().getByRole('combobox').fill(command);
  await dialog().getByRole('option', { name: command }).first().click();
}

beforeAll(async () => {
  await call('session.add', {
    title: 'api',
    group: 'team',
    path,
    command: 'stand-in',
    task: 'say All green',
    start: true,
  });
  await sandbox.untilState('api', 'finished');
  await ui.row('api').click();
});

test("a session's last reply is copied, and its state explained", async () => {
  await ui.choose(ui.row('api'), 'Copy last reply');
  await expect
    .poll(() => ui.app.electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('All green');
  await run('Explain its state');
  await dialog().getByRole('cell', { name: 'Working' }).first().waitFor();
  await ui.page.keyboard.press('Escape');
});

test('a form outlasts a shortcut and a stray click, and saves only what was edited', async () => {
  const { terminalId } = await api();
  await ui.choose(ui.row('api'), 'Settings and notes…');
  await dialog().getByLabel('Notes').fill('Ask <b>first</b>');
  await ui.page.keyboard.press('Control+Shift+I');
  await ui.page.mouse.click(5, 5);
  await dialog().getByLabel('Arguments').fill(`--suggest 'two words`);
  await ui.page.keyboard.press('Control+Enter');
  await dialog().getByRole('alert').getByText('A quote').waitFor();
  expect(await axeViolations(ui.app, '[role=dialog]')).toEqual([]);

  await call('session.set', { session: 'api', wrapper: 'nice {command}' });
  await dialog().getByLabel('Arguments').fill(`--suggest 'two words'`);
  await dialog().getByLabel('Restart it').check();
  await ui.button('Save').click();
  await untilClosed();
  expect(await api()).toMatchObject({
    notes: 'Ask <b>first</b>',
    extraArgs: ['--suggest', 'two words'],
    wrapper: 'nice {command}',
  });
  await expect.poll(async () => (await api()).terminalId ?? terminalId).not.toBe(terminalId);
  await ui.pane('api').getByTitle('Ask <b>first</b>').waitFor();
});

test("a group's default folder is set and cleared", async () => {
  for (const [typed, stored] of [
    ['~/app', path],
    ['', undefined],
  ]) {
    await ui.choose(ui.row('team'), 'Default folder…');
    await dialog().getByRole('textbox').fill(typed!);
    await ui.page.keyboard.press('Enter');
    await untilClosed();
    expect((await call('group.get', { group: 'team' })).defaultPath).toBe(stored);
  }
});

test('cleaning up removes only a worktree that holds no work, and saved work is deleted once that is confirmed', async () => {
  const folders = {};
  for (const branch of ['empty', 'dirty', 'saved']) {
    folders[branch] = (
      await call('session.add', { title: branch, path, command: 'shell', worktree: { branch } })
    ).path;
    if (branch !== 'empty') writeFileSync(join(folders[branch], 'work.txt'), 'Mine');
    if (branch === 'saved') await call('worktree.remove', { target: branch, force: true });
    else await call('session.remove', { session: branch });
  }
  await run('Clean up worktrees');
  await dialog()
    .getByRole('region', { name: 'these stay' })
    .getByText(/dirty · It holds 1 uncommitted file\.$/)
    .waitFor();
  expect(await axeViolations(ui.app, '[role=dialog]')).toEqual([]);
  await ui.button('Remove 1 worktree').click();
  await dialog().getByRole('listitem', { name: 'empty' }).waitFor({ state: 'detached' });
  expect([existsSync(folders['empty']), existsSync(folders['dirty'])]).toEqual([false, true]);

  await ui.button('Delete what was saved of saved').click();
  await ui.button('Delete for good').click();
  await ui.button('Done').click();
  expect((await call('worktree.list', {})).saved).toEqual([]);
});

test('a profile is made the default, and another deleted', async () => {
  for (const name of ['work', 'old']) await call('profile.create', { name });
  const profiles = async () =>
    (await call('profile.list', {})).map(({ name, isDefault }) => (isDefault ? `*${name}` : name)).sort();
  await expect
    .poll(() =>
      ui.page.evaluate(`muster.call('workspace.get', {}).then(({ value }) => value.profiles.length)`),
    )
    .toBe(3);
  await run('Delete a profile');
  await dialog().getByRole('option', { name: 'old' }).click();
  await ui.button('Delete profile').click();
  await run('Set the default profile');
  await dialog().getByRole('option', { name: 'work' }).click();
  await expect.poll(profiles).toEqual(['*work', 'default']);
  await call('profile.setDefault', { name: 'default' });
});

test('the health check leads to a report, which is saved as it was edited', async () => {
  const file = join(sandbox.home, 'report.md');
  await ui.app.electron.evaluate(({ dialog: native }, filePath) => {
    native.showSaveDialog = async () => ({ canceled: false, filePath });
  }, file);
  await run('Health check');
  await dialog().getByRole('img', { name: 'In order' }).first().waitFor();
  await ui.button('Report a problem…').click();
  await ui.button('Prepare report').click();
  await dialog().getByLabel('The report').fill('Only this');
  await ui.button('Save…').click();
  await ui.page.getByText('Saved the report as ~/report.md').waitFor();
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['Only this', 0o600]);
});

test('stopping all sessions ends the app too', async () => {
  await run('Stop all sessions and quit');
  const closed = ui.app.electron.waitForEvent('close');
  await ui.button('Stop all and quit').click({ noWaitAfter: true });
  await closed;
  expect(await sandbox.json('session', 'show', 'api')).toMatchObject({ state: 'stopped' });
});
