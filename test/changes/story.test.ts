import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installAgent } from '../rig/agents/index.ts';
import { say, shellUnasked, startMockModel } from '../rig/mock-model/index.ts';
import { testApp, testDesktop } from '../rig/test-desktop.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { WindowDriver } from '../window/driver.ts';
import { checkoutAt } from './repo.ts';

const edit = (limit) => [shellUnasked(`echo 'limit = ${limit}' > limits.py`), say(`The limit is ${limit}.`)];

test('two real agents edit one line: the conflict shows, a comment is acted on, one merges and the other is refused', async () => {
  const model = await startMockModel();
  onTestFinished(model.close);
  const desktop = await testDesktop();
  const sandbox = testSandbox();
  const repo = checkoutAt(sandbox, sandbox.project('shop'));
  repo.write({ 'limits.py': 'limit = 10\n' });
  repo.commit();
  installAgent(sandbox, 'claude', model, { trusted: [repo.path] });
  model.on('raise the limit', edit(500));
  model.on('lower the limit', edit(5));
  model.on('Too high', edit(50));

  const ui = Object.assign(new WindowDriver(sandbox, desktop), { app: await testApp(sandbox, desktop) });
  const { page } = ui;
  const panel = page.getByRole('complementary', { name: 'Changes' });
  const added = () => panel.locator('[data-change=new] code').allTextContents();
  const warning = (row, other) =>
    ui.row(row).getByRole('img', { name: `Conflicts with ${other} in limits.py` });
  async function commitAndFinish(message) {
    await panel.getByRole('button', { name: 'Commit…' }).click();
    await panel.getByLabel('Commit message').fill(message);
    await page.keyboard.press('Enter');
    await panel.getByRole('button', { name: 'Commit…', disabled: true }).waitFor();
    await panel.getByRole('button', { name: 'Finish…' }).click();
  }
  const finish = () => page.getByRole('dialog').getByRole('button', { name: 'Finish', exact: true }).click();

  for (const branch of ['raise', 'lower'])
    await sandbox.json(
      'launch',
      repo.path,
      '-c',
      'claude',
      '-t',
      branch,
      '--worktree',
      branch,
      '-m',
      `${branch} the limit`,
    );
  await warning('raise', 'lower').waitFor();
  await warning('lower', 'raise').waitFor();

  await ui.choose(ui.row('raise'), 'Review changes');
  await expect.poll(added).toEqual(['limit = 500']);
  await panel.locator('[data-change=new]').click();
  await page.keyboard.press('c');
  await panel.getByLabel('Comment on limits.py').fill('Too high, make it 50');
  await page.keyboard.press('Enter');
  await ui.button('Send 1 comment').click();
  await expect.poll(added).toEqual(['limit = 50']);
  await panel.getByText('changed since').waitFor();
  await ui.row('raise').getByText('The limit is 50.').waitFor();

  await commitAndFinish('Raise the limit');
  await finish();
  await page.getByRole('status').getByText('Merged “raise” into main').waitFor();
  await ui.row('raise').waitFor({ state: 'detached' });
  expect(repo.read('limits.py')).toBe('limit = 50\n');

  await panel.getByText('No session here').waitFor();
  await warning('lower', 'main').waitFor();
  await ui.choose(ui.row('lower'), 'Review changes');
  await expect.poll(added).toEqual(['limit = 5']);
  await commitAndFinish('Lower the limit');
  const lower = checkoutAt(sandbox, join(repo.path, '.worktrees', 'lower'));
  const state = () =>
    [repo, lower].map(({ sh }) => sh('git for-each-ref; git --no-optional-locks status; cat limits.py'));
  const before = state();
  await finish();
  await page
    .getByRole('dialog')
    .getByRole('alert')
    .getByText(/conflicts with main.*limits\.py/s)
    .waitFor();
  expect(state()).toEqual(before);
  expect((await sandbox.call('session.get', { session: 'lower' })).terminalId).toBeDefined();
});
