import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { heldAgents } from '../desktop/helpers.ts';
import { axeViolations } from '../rig/axe.ts';
import { launchApp } from '../rig/desktop.ts';
import { startSshHost } from '../rig/sshd.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { WindowDriver } from '../window/driver.ts';

const host = await startSshHost();
afterAll(host.dispose);
const lab = host.sandbox;
const log = join(lab.root, 'prompts');
lab.writeConfig(standInConfig({ programStatus: true, log }));
const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const ui = new WindowDriver(sandbox, desktop);
afterAll(() => ui.app?.quit());
beforeAll(async () => {
  await host.addTo(sandbox, 'lab');
  (await heldAgents(lab, { api: 'say Ready' }))();
  await lab.untilState('api', 'finished');
});

const times = (text) => promptsIn(log).filter((prompt) => prompt.includes(text)).length;
const send = (text) => sandbox.call('message.send', { session: 'lab:api', text });
const dialog = () => ui.page.getByRole('dialog');
const shot = (name) => ui.page.screenshot({ path: `test-results/remote-${name}.png` });

async function fillForm(folder, task) {
  await ui.button('New session').first().click();
  await dialog().getByLabel('Machine').selectOption('lab');
  await dialog().getByRole('radio', { name: 'stand-in' }).check();
  await dialog().getByLabel('Folder').fill(folder);
  await dialog().getByLabel('Task').fill(task);
  await dialog().getByLabel('Own worktree').check();
}

test('an ask gets its answer once, over a link that drops in mid-turn', async () => {
  const release = join(lab.root, 'answer');
  const asking = sandbox.muster(['ask', 'lab:api', `Well?; work until ${release}; say Forty-two`]);
  await lab.untilState('api', 'working');
  host.cut();
  writeFileSync(release, '');
  await expect.poll(() => lab.call('message.list', {})).toEqual([]);
  host.restore();
  expect(await asking).toMatchObject({ code: 0, stdout: expect.stringContaining('Forty-two') });
  expect(times('Forty-two')).toBe(1);
});

test('a message sent into a link that has silently died arrives once', async () => {
  host.freeze();
  expect(await send('say Frozen')).toMatchObject({ state: 'queued' });
  await expect.poll(() => times('Frozen'), { timeout: 60_000 }).toBe(1);
});

test('a queued message outlasts a killed engine, and a cancelled one is never sent', async () => {
  host.cut();
  await expect(sandbox.call('session.get', { session: 'lab:api' })).rejects.toThrow(/lab/);
  const { id } = await send('say Cancelled');
  await send('say Survivor');
  expect(await sandbox.call('message.list', { session: 'lab:api' })).toHaveLength(2);
  await sandbox.json('queue', 'cancel', id);
  process.kill((await sandbox.call('engine.info', {})).pid, 'SIGKILL');
  host.restore();
  await expect.poll(() => times('Survivor'), { timeout: 30_000 }).toBe(1);
  expect([times('Cancelled'), times('Frozen')]).toEqual([0, 1]);
  expect((await sandbox.muster(['wait', 'lab:api', '--until', 'idle'])).code).toBe(0);
});

test('groups, removal and undo work on the host, and the overview shows its lines', async () => {
  await lab.call('session.add', { title: 'spare', path: lab.home, group: 'backend', command: 'shell' });
  await sandbox.call('session.add', { title: 'here', path: sandbox.home, command: 'shell', start: true });
  ui.app = await launchApp(sandbox, desktop);
  await expect.poll(ui.outline).toEqual(['My Sessions', '-here', 'lab', '-api', '-backend', '--spare']);
  await ui.choose(ui.row('spare'), 'Remove');
  await expect.poll(ui.outline).not.toContain('--spare');
  await ui.button('Undo').click();
  await ui.choose(ui.row('spare'), 'Move to group…');
  await dialog().getByRole('combobox').fill('ops');
  await ui.page.keyboard.press('Enter');
  await expect.poll(async () => (await lab.call('session.get', { session: 'spare' })).group).toBe('ops');
  await ui.row('lab').click();
  await expect.poll(ui.outline).toEqual(['My Sessions', '-here', 'lab']);
  await ui.row('lab').click();

  await ui.page
    .getByRole('button', { name: /overview/i })
    .first()
    .click();
  const overview = ui.page.getByRole('region', { name: 'Overview' });
  await overview.getByText(/❯ say Survivor/).waitFor();
  await send('say Live');
  await overview.getByText(/❯ say Live/).waitFor();
  await shot('overview');
});

test("a host's setup script is shown for consent, and runs there", async () => {
  const project = lab.project('app');
  mkdirSync(join(project, '.muster'));
  writeFileSync(join(project, '.muster', 'worktree-setup.sh'), `touch ${lab.root}/was-set-up\n`);
  await ui.choose(ui.row('here'), 'Open to the right');
  await fillForm('~/app', 'say Hello');
  expect(await axeViolations(ui.app)).toEqual([]);
  await ui.button('Start session').click();
  await dialog()
    .getByText(/was-set-up/)
    .waitFor();
  await dialog()
    .getByRole('button', { name: /^Allow/ })
    .click();
  await expect.poll(() => existsSync(join(lab.root, 'was-set-up'))).toBe(true);
  // The script can run before the host has answered, and until then the form hides the sidebar from a reader.
  await dialog().waitFor({ state: 'detached' });
});

test('a form whose answer is lost with the link waits for it, and makes one session', async () => {
  const [reached, go] = [join(lab.root, 'reached'), join(lab.root, 'go')];
  const hook = `#!/bin/sh\ntouch ${reached}; until [ -e ${go} ]; do sleep 0.05; done\n`;
  writeFileSync(join(lab.project('web'), '.git/hooks/post-checkout'), hook, { mode: 0o755 });
  await fillForm('~/web', 'say Lost answer');
  await ui.button('Start session').click();
  await expect.poll(() => existsSync(reached)).toBe(true);
  host.cut();
  writeFileSync(go, '');
  await expect.poll(() => times('Lost answer')).toBe(1);
  expect([await dialog().count(), await ui.row('lab').count()]).toEqual([1, 0]);
  host.restore();
  await dialog().waitFor({ state: 'detached' });
  const sessions = await lab.call('session.list', {});
  expect(sessions.filter(({ path }) => path.includes('/web'))).toHaveLength(1);
});

test('a queued message whose session has stopped meanwhile comes back to the inbox', async () => {
  host.cut();
  await ui.row('lab').getByText('Reconnecting…').waitFor();
  await sandbox.call('message.send', { session: 'lab:spare', text: 'Too late' });
  host.restore();
  await expect
    .poll(async () => (await sandbox.call('inbox.list', {})).items)
    .toMatchObject([{ summary: expect.stringMatching(/not running.*Too late/) }]);
});

test('a refused login is named in the sidebar, the pane and the settings', async () => {
  await ui.row('api').click();
  writeFileSync(join(host.folder, 'authorized_keys'), '');
  host.cut();
  host.restore();
  await ui.row('lab').getByText('Cannot connect').waitFor();
  await ui
    .pane('api')
    .getByText(/refused the login/)
    .waitFor();
  await ui.app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setSize(900, 640));
  await ui.page.emulateMedia({ colorScheme: 'dark' });
  await shot('refused');
  await ui.page.getByRole('button', { name: /Settings/ }).click();
  await ui.page.getByText('Remote hosts').click();
  await ui.button('Try again').click();
  expect(await axeViolations(ui.app)).toEqual([]);
  await shot('refused-settings');
});
