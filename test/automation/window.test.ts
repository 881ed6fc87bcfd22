import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { isEngineRunning } from '../../src/client/reach.ts';
import { inboxOf } from '../inbox/driver.ts';
import { axeViolations } from '../rig/axe.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';

const desktop = await sharedDesktop();
const { tray, notifications } = desktop;
const sandbox = sharedSandbox();
const log = join(sandbox.root, 'prompts');
sandbox.writeConfig(standInConfig({ programStatus: true, log }));
const { call, json } = sandbox;

beforeAll(async () => {
  await call('session.add', { title: 'lead', path: sandbox.home, command: 'stand-in', start: true });
  await json('inbox', 'mute', 'lead');
  await json('escalate', 'Which <b>key</b> should I use?', '--title', 'Keys', '--session', 'lead');
});
const ui = sharedWindow(sandbox, desktop);
const inbox = inboxOf(ui);
const page = () => ui.page.getByRole('region', { name: 'Automation' });
const dialog = () => ui.page.getByRole('dialog');
const titles = async () => (await notifications.all()).map(({ title }) => title);

test('an escalation from before the window opened notifies once, counts in the tray, and takes a reply', async () => {
  const notification = await notifications.waitFor('Keys');
  expect(notification.body).toBe('Which <b>key</b> should I use?');
  await json(
    'escalate',
    'Release?',
    '--title',
    'Release',
    '--session',
    'lead',
    '--choice',
    'Ship',
    '--choice',
    'Wait',
  );
  await expect.poll(tray.menu).toEqual(expect.arrayContaining(['2 items need you', '⚑ Release: Release?']));
  await ui.page.locator('[data-needs-you="2"]').waitFor();

  await notifications.click(await notifications.waitFor('Release'));
  await inbox.untilSettled('Release');
  expect(await axeViolations(ui.app, 'main')).toEqual([]);
  await ui.page.keyboard.press('2');
  await expect.poll(() => promptsIn(log)).toEqual(['[Muster reply from the user to "Release?"] Wait']);

  await inbox.untilSettled('Keys');
  await ui.page.keyboard.press('r');
  await ui.page.keyboard.type('The blue');
  await expect
    .poll(async () => (await call('inbox.get', { item: (await json('inbox'))[0].id })).draft)
    .toBe('The blue');
  await ui.page.keyboard.type(' one\n');
  await expect.poll(() => promptsIn(log)[1]).toMatch(/\] The blue one$/);
  await expect.poll(notifications.open).toEqual([]);
  expect([await titles(), await tray.tooltip()]).toEqual([
    ['Keys', 'Release'],
    'Muster: no session needs you',
  ]);
});

test('a schedule is added, run, paused, edited and removed on the page', async () => {
  await ui.button('Automation').click();
  await page().getByRole('heading', { name: 'Nothing runs unattended yet' }).waitFor();
  expect(await axeViolations(ui.app, 'main')).toEqual([]);
  await page().getByRole('button', { name: 'New schedule…' }).click();
  await dialog().getByLabel('Name').fill('triage');
  await dialog().getByLabel('Prompt').fill('Look; say All <i>quiet</i>');
  await dialog().getByLabel('When').fill('0 25 * * *');
  await dialog().getByRole('status').getByText('is no cron expression').waitFor();
  await dialog().getByLabel('When').fill('0 6 29 2 *');
  await dialog().getByLabel('Time zone').selectOption('Asia/Tokyo');
  await dialog().getByRole('status').getByText('29 Feb, 06:00').waitFor();
  expect(await axeViolations(ui.app)).toEqual([]);
  await dialog().getByLabel('Send it to').selectOption({ label: 'lead' });
  await ui.button('Add schedule').click();

  await ui.button('Run now').click();
  await page().getByRole('list', { name: 'Timeline' }).getByText('All <i>quiet</i>').waitFor();
  expect(await axeViolations(ui.app, 'main')).toEqual([]);
  await ui.page.keyboard.press('p');
  await page().getByText('Schedule · Paused').waitFor();
  await ui.button('Edit…').click();
  await dialog().getByLabel('Name').fill('sorting');
  await ui.page.keyboard.press('Enter');
  await page().getByRole('article', { name: 'sorting' }).waitFor();
  expect(await json('schedule', 'list')).toMatchObject([
    { name: 'sorting', state: 'paused', time_zone: 'Asia/Tokyo', cron: '0 6 29 2 *' },
  ]);

  await json('schedule', 'add', 'other', '--cron', '@daily', '-m', 'Go', '-s', 'lead');
  await page().getByRole('option', { name: 'other' }).waitFor();
  await ui.untilFocused(page());
  await ui.page.keyboard.press('j');
  await page().getByRole('article', { name: 'other' }).getByRole('button', { name: 'Remove…' }).click();
  await dialog().getByRole('button', { name: 'Remove' }).click();
  await expect.poll(() => page().getByRole('option').count()).toBe(1);
});

test('a conductor is set up, edited and removed on the page', async () => {
  await page().getByRole('button', { name: 'New…' }).click();
  await ui.page.getByRole('option', { name: 'Conductor' }).click();
  await dialog().getByLabel('Name').fill('ops');
  await dialog().getByLabel('Agent').selectOption('stand-in');
  await dialog().getByLabel('Instructions').fill('Watch the API');
  expect(await axeViolations(ui.app)).toEqual([]);
  await ui.button('Start conductor').click();
  await page().getByRole('article', { name: 'ops' }).getByRole('button', { name: 'Edit…' }).click();
  await dialog().getByLabel('Policy').waitFor();
  expect(await dialog().getByLabel('Instructions').inputValue()).toBe('Watch the API');
  await dialog().getByLabel('Let it approve').check();
  await ui.button('Save').click();
  await expect.poll(() => call('conductor.list', {})).toMatchObject([{ name: 'ops', mayApprove: true }]);
  await ui.button('Heartbeat now').click();
  await ui.page.getByText(/^(Nothing was sent, as|Told ops what)/).waitFor();
  await ui.button('New session').click();
  await dialog().getByText('Recent').waitFor();
  expect(await dialog().getByRole('button', { name: 'ops' }).count()).toBe(0);
  expect(await dialog().getByRole('textbox', { name: 'Folder' }).inputValue()).toBe('~');
  await ui.button('Cancel').click();
  await ui.button('Remove…').click();
  await dialog().getByRole('button', { name: 'Remove' }).click();
  await expect.poll(() => page().getByRole('option').count()).toBe(1);
});

test('Quit leaves an engine running for a schedule alone', async () => {
  await json('session', 'stop', 'lead');
  await page().getByRole('button', { name: 'Resume' }).click();
  await page().getByText('Schedule · Active').waitFor();
  await tray.choose('Quit');
  expect(await ui.app.ended()).toBe(0);
  expect(await isEngineRunning(sandbox.paths)).toBe(true);
});
