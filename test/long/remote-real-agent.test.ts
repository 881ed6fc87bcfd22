import { setTimeout as pause } from 'node:timers/promises';
import { afterAll, expect, test } from 'vitest';
import { BURST_MS } from '../../src/main/desktop/announcer.ts';
import { installAgent } from '../rig/agents/index.ts';
import { done, gate, say, startMockModel } from '../rig/mock-model/index.ts';
import { startSshHost } from '../rig/sshd.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';

const model = await startMockModel();
afterAll(model.close);
const host = await startSshHost();
afterAll(host.dispose);
installAgent(host.sandbox, 'claude', model, { trusted: [host.sandbox.project('app')] });
const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const ui = sharedWindow(sandbox, desktop);

const launch = (title, task) =>
  sandbox.json('--host', 'box', 'launch', '~/app', '-t', title, '-c', 'claude', '-m', task);
const lost = () => ui.row('box').getByText('Reconnecting…');
const told = async () =>
  (await desktop.notifications.all()).filter(({ body }) => body.includes('Login fixed'));

test('the DONE that Claude Code writes while the link is cut is notified once', async () => {
  await host.addTo(sandbox, 'box');
  const midTurn = gate();
  model.on('fix the login', [say('Looking.'), midTurn, done('ok', 'Login fixed')]);
  await launch('api', 'fix the login');
  await midTurn.reached;
  await ui.row('api').waitFor();

  host.cut();
  await lost().waitFor();
  midTurn.release();
  await host.sandbox.untilState('api', 'finished');
  expect(await told()).toEqual([]);
  host.restore();
  await expect.poll(told).toMatchObject([{ title: 'api on box is done' }]);

  host.cut();
  await lost().waitFor();
  host.restore();
  // Within a burst, the next notification would list the earlier one too.
  await pause(BURST_MS);
  model.on('tidy up', [done('ok', 'Tidy')]);
  await launch('last', 'tidy up');
  await desktop.notifications.waitFor('last on box is done');
  expect(await told()).toHaveLength(1);
});
