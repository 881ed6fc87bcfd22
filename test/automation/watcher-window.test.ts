import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { TEAM_CONFIG } from '../messaging/team.ts';
import { axeViolations } from '../rig/axe.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';
import { standInConductor } from './conductor-rig.ts';
import { post, quotedIn } from './watcher-rig.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox({ config: TEAM_CONFIG });
const ui = sharedWindow(sandbox, desktop);
const dialog = () => ui.page.getByRole('dialog');

test('a watcher is set up, routed, edited and removed on the Automation page', async () => {
  const ops = await standInConductor(sandbox, 'ops', '--no-heartbeat');
  await ui.button('Automation').click();
  await ui.page.getByRole('region', { name: 'Automation' }).getByRole('button', { name: /^New/ }).click();
  await ui.page.getByRole('option', { name: 'Watcher' }).click();
  await dialog().getByLabel('Name').fill('builds');
  await ui.button('Email').click();
  await ui.button('This server').click();
  await dialog().getByText('all mail from outside').waitFor();
  await ui.page.screenshot({ path: 'test-results/watcher-email.png' });
  await ui.button('Webhook').click();
  await dialog().getByLabel('Port').fill('http');
  await ui.page.keyboard.press('Enter');
  await dialog().getByRole('alert').getByText('The port must be a number').waitFor();
  expect(await axeViolations(ui.app)).toEqual([]);
  await dialog().getByLabel('Port').fill('0');
  await ui.page.keyboard.press('Enter');

  await ui.button('Copy token').click();
  await ui.page.getByText('Copied.').waitFor();
  const token = await ui.app.electron.evaluate(({ clipboard }) => clipboard.readText());
  const address = await ui.page.getByRole('article').getByRole('definition').getByText(/^http/).innerText();
  for (const sender of ['ci', 'other'])
    await post(address, `<b>${sender}</b> failed`, { 'x-webhook-token': token, 'x-webhook-sender': sender });

  await ui.button('Waiting events…').click();
  const row = (text: string) => dialog().getByRole('listitem').filter({ hasText: text });
  await row('<b>other</b> failed').waitFor();
  expect(await axeViolations(ui.app)).toEqual([]);
  await row('<b>ci</b> failed').getByRole('button', { name: 'Route sender' }).click();
  await expect.poll(() => quotedIn(ops.prompts('watcher'))).toEqual(['<b>ci</b> failed']);
  await row('other').getByRole('button', { name: 'Dismiss' }).click();
  await dialog().getByText('No event is waiting.').waitFor();
  await ui.page.keyboard.press('Escape');

  await ui.button('Routes…').click();
  await dialog().getByLabel('Sender').fill('*@example.com');
  await ui.button('Add').click();
  await row('*@example.com').waitFor();
  expect(await axeViolations(ui.app)).toEqual([]);
  await ui.button('Remove the route for ci').click();
  await expect
    .poll(async () => Object.keys(await sandbox.json('watcher', 'routes')))
    .toEqual(['*@example.com']);
  await ui.page.keyboard.press('Escape');

  await ui.button('Edit…').click();
  expect(await dialog().getByLabel('Port').inputValue()).toBe(new URL(address).port);
  await dialog().getByLabel('Tunnel or proxy').fill('a.example.com, b.example.com');
  await ui.button('Save').click();
  await dialog().waitFor({ state: 'detached' });
  expect(await sandbox.call('watcher.source', { name: 'builds' })).toMatchObject({
    allowHosts: ['a.example.com', 'b.example.com'],
  });
  expect(await sandbox.call('watcher.token', { name: 'builds' })).toBe(token);

  await ui.button('Remove…').click();
  await dialog().getByRole('button', { name: 'Remove' }).click();
  await expect.poll(() => sandbox.call('watcher.list', {})).toEqual([]);
});

test("a mail watcher's form keeps its trust and its password, and an emptied field goes back to its default", async () => {
  const name = 'mail';
  const source = { type: 'email', server: 'imaps://127.0.0.1', user: 'me', trust: 'server' } as const;
  const { secretFile } = await sandbox.call('watcher.create', {
    ...source,
    name,
    folder: 'Alerts',
    secret: 'hunter2',
  });
  async function edit(change: () => Promise<void>) {
    await ui.page.getByRole('article', { name }).getByRole('button', { name: 'Edit…' }).click();
    await change();
    await ui.button('Save').click();
    await dialog().waitFor({ state: 'detached' });
    return sandbox.call('watcher.source', { name });
  }
  await ui.page.getByRole('option', { name }).click();
  expect(await edit(() => dialog().getByLabel('Folder or label').clear())).toEqual({
    ...source,
    folder: 'INBOX',
  });
  expect(await edit(() => ui.button('Known servers').click())).toMatchObject({ trust: 'known' });
  expect(readFileSync(secretFile!, 'utf8').trim()).toBe('hunter2');
});
