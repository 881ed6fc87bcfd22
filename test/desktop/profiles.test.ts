import { expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../src/client/client.ts';
import { refusal } from '../cli/helpers.ts';
import { sharedDesktop, testApp } from '../rig/test-desktop.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { paneOf, rowOf } from '../window/driver.ts';
import { focusedPane, heldAgents, openSession, STAND_IN } from './helpers.ts';

const desktop = await sharedDesktop();

test('the window, its layout, the tray and notifications follow the profile that is shown', async () => {
  const sandbox = testSandbox({ config: STAND_IN });
  const ask = await heldAgents(sandbox, { personal: 'ask make' });
  const app = await testApp(sandbox, desktop);
  const switcher = (name: string) => app.page.getByRole('button', { name: `Profile: ${name}` });
  await openSession(app, 'personal');

  await switcher('default').click();
  await app.page.getByRole('combobox').fill('work');
  await app.page.getByRole('option', { name: 'Create “work”' }).click();
  await switcher('work').waitFor();
  await sandbox.json('-p', 'work', 'launch', '-t', 'invoices', '-c', 'shell');
  await openSession(app, 'invoices');
  ask();
  await switcher('work').locator('[data-count=blocked]').waitFor();
  expect(await rowOf(app, 'personal').count()).toBe(0);
  expect(await desktop.tray.menu()).toContain('No session needs you');
  expect(await desktop.notifications.all()).toEqual([]);

  await switcher('work').click();
  await app.page.getByRole('option', { name: 'default' }).click();
  await paneOf(app, 'personal').waitFor();
  await expect.poll(desktop.tray.menu).toContain('◆ personal: Run make');

  await app.closeWindow();
  await sandbox.json('-p', 'work', 'open', 'invoices');
  await switcher('work').waitFor();
  await expect.poll(() => focusedPane(app)).toBe('invoices');
  await expect.poll(app.isOnScreen).toBe(true);

  await sandbox.json('-p', 'work', 'session', 'stop', 'invoices');
  await sandbox.json('profile', 'delete', 'work');
  await paneOf(app, 'personal').waitFor();
});

test('open starts the app on the session, and says so when there is no display', async () => {
  const sandbox = testSandbox();
  await sandbox.json('profile', 'create', 'work');
  const { id } = await sandbox.json<{ id: string }>('-p', 'work', 'launch', '-t', 'api', '-c', 'shell');
  expect(await sandbox.muster(['open'])).toEqual(refusal('There is no display'));

  // Chromium's sandbox cannot start where a CI machine forbids user namespaces.
  const env = { ...desktop.env, ELECTRON_DISABLE_SANDBOX: '1' };
  expect(await sandbox.muster(['-p', 'work', 'open', 'api'], { env })).toMatchObject({ code: 0 });
  const { pid, mode } = await sandbox.call('engine.info', {});
  expect(mode).toBe('desktop');
  await expect.poll(() => desktop.windowsOf(pid)).toHaveLength(1);
  const work = createClient(sandbox.paths, { profile: 'work' });
  onTestFinished(work.close);
  await expect.poll(async () => JSON.stringify((await work.call('workspace.get', {})).layout)).toContain(id);
});
