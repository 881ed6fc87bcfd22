import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { installAgent } from '../rig/agents/index.ts';
import { axeViolations } from '../rig/axe.ts';
import { httpError, startMockModel } from '../rig/mock-model/index.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const model = await startMockModel();
afterAll(() => model.close());
const path = sandbox.project('api');
const api = () => sandbox.call('session.get', { session: 'api' });

beforeAll(async () => {
  installAgent(sandbox, 'claude', model, { trusted: [path] });
  for (const name of ['changelog', 'release-notes']) {
    const folder = join(sandbox.paths.root, 'skills', name);
    mkdirSync(folder, { recursive: true });
    const steps =
      '## Steps\n\n1. Read `git log` since the last tag.\n2. Group the <b>changes</b> by **effect**.';
    writeFileSync(
      join(folder, 'SKILL.md'),
      `---\nname: ${name}\ndescription: Writes the ${name}.\n---\n${steps}\n`,
    );
  }
  await sandbox.json('launch', path, '-c', 'claude', '-m', 'first words', '--no-assert-done', '--wait');
});
const ui = sharedWindow(sandbox, desktop);

test('a skill is previewed and attached from the keyboard, and the session restarts with it', async () => {
  const { terminalId } = await api();
  await ui.choose(ui.row('api'), 'Skills…');
  await ui.untilFocused(ui.page.getByRole('combobox', { name: 'Find a skill' }));
  await ui.page.keyboard.press('ArrowDown');
  const preview = ui.page.getByRole('region', { name: 'Preview' });
  await preview.getByText('Writes the release-notes.').waitFor();
  await preview.getByText('Group the <b>changes</b> by').waitFor();
  await ui.page.keyboard.press('Enter');
  await ui.button('Detach').waitFor();
  expect(existsSync(join(path, '.claude/skills/release-notes/SKILL.md'))).toBe(true);
  expect(await axeViolations(ui.app)).toEqual([]);

  await ui.page.keyboard.press('Escape');
  await expect.poll(async () => (await api()).terminalId ?? terminalId).not.toBe(terminalId);
  await sandbox.json('session', 'send', 'api', 'second words', '--wait');
  const { prompts, body } = model.requestFor('second words');
  expect([prompts.length, JSON.stringify(body).includes('Writes the release-notes')]).toEqual([2, true]);
});

test('a session at its limit says when that resets, and can be set to carry on', async () => {
  model.on('too much', [httpError(429, { message: 'Usage limit reached. Try again in 3 hours.' })]);
  await sandbox.json('session', 'send', 'api', 'too much');
  await ui.row('api').getByText('Usage limit · resets').waitFor();
  await ui.choose(ui.row('api'), 'Carry on when the limit resets');
  await ui.row('api').getByText('Usage limit · carries on').waitFor();
});

test('an account is added in Settings, and a session is switched to it', async () => {
  await ui.button('Settings').click();
  await ui.page.getByRole('tab', { name: 'Skills' }).click();
  await ui.page.getByText('2 skills').waitFor();
  expect(await axeViolations(ui.app)).toEqual([]);
  await ui.page.getByRole('tab', { name: 'Accounts' }).click();
  await ui.page.getByRole('group', { name: 'Claude Code' }).getByLabel('New account').fill('work');
  await ui.page.keyboard.press('Enter');
  await ui.button('Sign in to work').waitFor();
  await ui.page.getByText('Which one new sessions use').click();
  expect(await axeViolations(ui.app)).toEqual([]);
  expect(readFileSync(sandbox.paths.config, 'utf8')).toContain('accounts/work/claude');

  await ui.choose(ui.row('api'), 'Switch account…');
  await ui.page.getByRole('option', { name: /^work/ }).click();
  await ui.row('api').getByText('claude · work').waitFor();
  expect(await api()).toMatchObject({ account: 'work' });

  await ui.button('New session').click();
  await ui.page.getByLabel('Title').fill('second');
  await ui.page.getByRole('dialog').getByLabel('Account').selectOption('work');
  await ui.button('Start session').click();
  await ui.row('second').getByText('claude · work').waitFor();
});
