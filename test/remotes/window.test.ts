import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { BURST_MS } from '../../src/main/desktop/announcer.ts';
import { standInConductor } from '../automation/conductor-rig.ts';
import { heldAgents, openSession, screenOf } from '../desktop/helpers.ts';
import { inboxOf } from '../inbox/driver.ts';
import { axeViolations } from '../rig/axe.ts';
import { startSshHost } from '../rig/sshd.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';

const host = await startSshHost();
afterAll(host.dispose);
const lab = host.sandbox;
const log = join(lab.root, 'prompts');
lab.writeConfig(standInConfig({ programStatus: true, log }));
const project = lab.project('app');

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
host.trust(sandbox);
const ui = sharedWindow(sandbox, desktop);
const inbox = inboxOf(ui);

const dialog = () => ui.page.getByRole('dialog');
const shot = (name) => ui.page.screenshot({ path: `test-results/remote-${name}.png` });
const told = async (text) => (await desktop.notifications.all()).filter(({ body }) => body.includes(text));
const lost = () => ui.row('lab').getByText('Reconnecting…');

test('a host is added in the settings, after asking to copy Muster there', async () => {
  await sandbox.call('session.add', { title: 'here', path: sandbox.home, command: 'shell' });
  await ui.row('here').waitFor();
  await ui.page
    .getByRole('button', { name: /Search or run/ })
    .first()
    .click();
  await dialog().getByRole('combobox').fill('remote host');
  await ui.page.getByRole('option', { name: /Add or remove a remote host/ }).click();
  await ui.page.getByLabel('Name of the host').fill('lab');
  await ui.page.getByLabel('SSH destination').fill('two words');
  await ui.button('Add host').click();
  await ui.page
    .getByRole('alert')
    .getByText(/must be user@host/)
    .waitFor();

  await ui.page.getByLabel('SSH destination').fill('test-host');
  await ui.button('Add host').click();
  await ui.button('Copy and add').click();
  await ui.page.getByRole('group', { name: 'lab' }).getByText('Connected').waitFor();
  expect(await ui.outline()).toEqual(['My Sessions', '-here', 'lab']);
  await shot('settings');
});

test('a session starts on the host in a worktree, under its host, with a terminal that takes keys', async () => {
  await ui.choose(ui.row('lab'), 'New session…');
  await dialog().getByRole('radio', { name: 'stand-in' }).check();
  await dialog().getByLabel('Folder').fill('~/app');
  await dialog().getByLabel('Title').fill('api');
  await dialog().getByLabel('Task').fill('say Hello there');
  await dialog().getByLabel('Own worktree').check();
  await shot('new-session');
  await ui.button('Start session').click();
  await ui.untilFocused(ui.pane('api'));
  await expect.poll(() => screenOf(ui.app, 'api')).toContain('Hello there');
  expect(await ui.outline()).toEqual(['My Sessions', '-here', 'lab', '-api']);

  await lab.untilState('api', 'idle');
  await ui.page.keyboard.type('say Typed from afar');
  await ui.page.keyboard.press('Enter');
  await ui.row('api').getByText('Typed from afar').waitFor();
  await lab.untilState('api', 'idle');
  expect(await told('Typed from afar')).toEqual([]);
});

test('its changes are followed', async () => {
  const { path } = await lab.call('session.get', { session: 'api' });
  const panel = ui.page.getByRole('complementary', { name: 'Changes' });
  await ui.page.keyboard.press('Control+Shift+E');
  await panel.getByText('No changes').waitFor();
  writeFileSync(join(path, 'notes.txt'), 'written there\n');
  await expect
    .poll(() => panel.locator('[data-change=new] code').allTextContents())
    .toEqual(['written there']);
  await shot('changes');
  await ui.page.keyboard.press('Control+Shift+E');
});

test('ask reaches it from this machine, and an agent can do no more than talk to it', async () => {
  expect(await sandbox.muster(['ask', 'lab:api', 'Are you there?'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Are you there?'),
  });
  expect((await sandbox.muster(['ask', 'lab:nobody', 'Hello'])).stderr).toContain('no session "nobody"');

  sandbox.writeConfig(readFileSync(sandbox.paths.config, 'utf8') + standInConfig());
  const { id } = await sandbox.call('session.add', {
    title: 'mine',
    path: sandbox.home,
    command: 'stand-in',
  });
  const asAgent = (...args) => sandbox.muster(args, { env: { MUSTER_SESSION_ID: id } });
  expect((await asAgent('session', 'stop', 'lab:api')).stderr).toContain('can only message');
  expect((await asAgent('session', 'send', '--wait', 'lab:api', '/exit')).code).toBe(0);
  expect(promptsIn(log).at(-1)).toMatch(/^\[Muster message from an agent .*\] \/exit/);
  await sandbox.call('session.remove', { session: id });

  const ops = await standInConductor(sandbox, 'ops');
  expect((await ops.muster('ask', 'lab:api', 'Hi')).stderr).toContain('may act without asking');
  await sandbox.json('conductor', 'teardown', 'ops', '--remove');
  await sandbox.json('group', 'delete', 'conductor');
});

test('a request is notified, and answered in the inbox', async () => {
  (await heldAgents(lab, { web: 'ask make test; say Made' }))();
  await desktop.notifications.waitFor('web on lab needs you');
  await expect.poll(desktop.tray.menu).toContain('◆ web: Run make test');
  await inbox.open();
  await inbox.untilSettled('web');
  await inbox
    .item('web')
    .getByText(/^stand-in · lab:~/)
    .waitFor();
  await inbox
    .item()
    .getByRole('button', { name: /^Approve/ })
    .first()
    .click();
  await inbox.item('web').getByText('Made').waitFor();
  await openSession(ui.app, 'web');
  await lab.untilState('web', 'idle');
});

test('an escalation from outside any session names its host, and is dismissed there', async () => {
  await lab.json('escalate', 'The disk is full');
  await inbox.open();
  await inbox
    .page()
    .getByRole('option', { name: /The disk is full/ })
    .click();
  await inbox.item().getByText('From outside any session · on lab').waitFor();
  await inbox.untilSettled('muster escalate');
  await inbox.item().getByRole('button', { name: 'Dismiss' }).click();
  await expect
    .poll(async () => (await lab.call('inbox.list', {})).items.map(({ kind }) => kind))
    .not.toContain('escalation');
});

test('a whole host is muted from its row, on this machine alone', async () => {
  await ui.choose(ui.row('lab'), 'Mute group');
  await ui.row('api').getByRole('img', { name: 'Muted' }).waitFor();
  (await heldAgents(lab, { quiet: 'done ok Unheard' }))();
  await ui.row('quiet').getByText('Unheard').waitFor();
  expect((await lab.call('session.get', { session: 'quiet' })).muted).toBeUndefined();
  await shot('muted');
  await sandbox.json('inbox', 'unmute', '--group', 'lab:');
  await ui.row('api').getByRole('img', { name: 'Muted' }).waitFor({ state: 'detached' });
  await lab.call('session.remove', { session: 'quiet', force: true });
  expect(await told('Unheard')).toEqual([]);
});

test('open shows its pane', async () => {
  expect((await sandbox.muster(['open', 'lab:no-such'])).stderr).toContain(
    'On lab: No session matches "no-such". See "muster --host lab list"',
  );
  await sandbox.json('open', 'lab:api');
  await ui.untilFocused(ui.pane('api'));
});

test('a dropped link shows, and loses no pane, message or DONE, even over a restart of the app', async () => {
  const finish = await heldAgents(lab, { docs: 'done ok Wrote the docs' });
  await openSession(ui.app, 'docs');
  await openSession(ui.app, 'api');
  host.cut();
  await lost().waitFor();
  await ui.pane('api').getByText('Reconnecting to lab').waitFor();
  finish();
  await lab.untilState('docs', 'finished');
  const send = (...args) => sandbox.muster(['session', 'send', 'lab:api', ...args]);
  expect((await send('--no-wait', 'say First')).stdout).toContain('lab is out of reach');
  expect((await send('--timeout', '200ms', 'say Never')).stderr).toContain('Nothing was sent');
  await send('--no-wait', 'say Second');

  await ui.reopen();
  await lost().waitFor();
  await ui.pane('api').getByRole('button', { name: '2 queued messages' }).waitFor();
  await shot('reconnecting');
  expect(await axeViolations(ui.app)).toEqual([]);
  await openSession(ui.app, 'api');
  await ui.page.keyboard.type('Never');
  expect(await told('Wrote the docs')).toEqual([]);

  host.restore();
  await sandbox.call('remote.retry', { name: 'lab' });
  await expect.poll(() => told('Wrote the docs')).toMatchObject([{ title: 'docs on lab is done' }]);
  await ui.row('api').getByText('Second').waitFor();
  await expect.poll(() => screenOf(ui.app, 'api')).toContain('Second');
  expect(promptsIn(log).filter((prompt) => /First|Never|Second/.test(prompt))).toEqual([
    'say First',
    'say Second',
  ]);

  host.cut();
  await lost().waitFor();
  host.restore();
  await sandbox.call('remote.retry', { name: 'lab' });
  // Within a burst, the next notification would list the earlier one too.
  await pause(BURST_MS);
  (await heldAgents(lab, { last: 'done ok Over' }))();
  await desktop.notifications.waitFor('last on lab is done');
  expect(await told('Wrote the docs')).toHaveLength(1);
});

test('its worktree is finished on the host', async () => {
  await lab.untilState('api', 'idle');
  const [{ id }] = await lab.call('session.list', {});
  await sandbox.call('changes.commit', { session: `lab:${id}`, message: 'Add notes' });
  await ui.choose(ui.row('api'), 'Finish…');
  await dialog().getByRole('button', { name: 'Finish', exact: true }).click();
  await ui.page.getByText(/Merged .* into main/).waitFor();
  expect(existsSync(join(project, 'notes.txt'))).toBe(true);
});

test('removing the host leaves its agents alone, and hands back what could not be sent', async () => {
  host.cut();
  await lost().waitFor();
  await sandbox.call('message.send', { session: 'lab:web', text: 'Do not lose this' });
  await sandbox.json('remote', 'remove', 'lab');
  await expect.poll(ui.outline).toEqual(['My Sessions', '-here']);
  const { items } = await sandbox.call('inbox.list', {});
  expect(items).toMatchObject([{ summary: expect.stringContaining('Do not lose this') }]);
  expect((await lab.call('session.get', { session: 'web' })).terminalId).toBeDefined();
});
