import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { installAgent } from '../rig/agents/index.ts';
import { startMockModel } from '../rig/mock-model/index.ts';
import { standInConfig } from '../rig/stand-in.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';
import { inRepositories, read } from './helpers.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox({ config: standInConfig() });
const { sh, repo, add } = inRepositories(sandbox);
const root = repo(
  'shop',
  `mkdir .muster; printf '#!/bin/sh\\n# <b>Install</b>\\necho "ready on $PORT"\\n' > .muster/worktree-setup.sh; commit Setup`,
);
const model = await startMockModel();
afterAll(() => model.close());
installAgent(sandbox, 'claude', model, { trusted: [root] });
const ui = sharedWindow(sandbox, desktop);

const dialog = () => ui.page.getByRole('dialog');
const click = (name: string) => dialog().getByRole('button', { name, exact: true }).click();
const listed = (name: string) =>
  dialog().getByRole('region', { name }).getByRole('listitem').allTextContents();
const [CLAUDE, STAND_IN, FORK] = ['fix-the-login-claude', 'fix-the-login-stand-in', 'other/way'];
const folder = (branch: string) => join(root, '.worktrees', branch.replace('/', '-'));

test('one task goes to two agents side by side, once the setup script is read and allowed', async () => {
  await ui.button('New session').first().click();
  await dialog().getByLabel('Folder').fill('~/shop');
  await dialog().getByLabel('Task', { exact: true }).fill('Fix the login');
  await dialog().getByRole('checkbox', { name: 'Stand-in' }).check();
  await dialog().getByText(`${CLAUDE}, ${STAND_IN}`).waitFor();
  await click('Start 2 agents');
  await dialog().getByText('# <b>Install</b>').waitFor();
  await ui.page.keyboard.press('Enter');
  await click('Cancel');
  expect(sh(root, 'git branch')).toBe('* main');

  await click('Start 2 agents');
  await click('Allow and continue');
  await expect.poll(ui.boxes).toEqual({ [CLAUDE]: [0, 0, 50, 100], [STAND_IN]: [50, 0, 50, 100] });
  await ui
    .pane(STAND_IN)
    .getByText(/ready on \d+/)
    .waitFor();
  await ui.pane(STAND_IN).getByText('You said: Fix the login').waitFor();
  await expect
    .poll(async () => (await sandbox.call('session.get', { session: CLAUDE })).preview)
    .toBeDefined();
  expect(model.requestFor('Fix the login')).toBeDefined();
});

test('a fork takes the conversation and the uncommitted work into a worktree of its own', async () => {
  sh(
    folder(CLAUDE),
    'echo claude > README.md; commit "Fix the redirect"; echo a > staged; git add staged; echo b > untracked',
  );
  await ui.choose(ui.row(CLAUDE), 'Fork into a worktree…');
  await dialog().getByLabel('New branch').fill(FORK);
  await click('Fork');
  const title = `${CLAUDE} fork`;
  await ui.pane(title).getByText('Fix the login').first().waitFor();
  for (const place of [ui.row(title), ui.pane(title)])
    await place.locator(`[data-branch="${FORK}"]`).waitFor();
  for (const branch of [CLAUDE, FORK])
    expect(sh(folder(branch), 'git status --short; cat README.md')).toBe('A  staged\n?? untracked\nclaude');
  expect(await sandbox.json('wt', 'info', FORK)).toMatchObject({ base: 'main' });

  sh(folder(FORK), 'echo key > .env; mkdir node_modules; touch node_modules/x');
  await sandbox.json('session', 'fork', title, '-t', 'third', '-w', 'third', '--with-state-and-gitignored');
  expect(sh(folder('third'), 'git status --short --ignored')).toBe('A  staged\n?? untracked\n!! .env');
  await sandbox.json('wt', 'remove', 'third', '--force');
});

test('Finish merges one, and is refused the other that conflicts', async () => {
  sh(folder(CLAUDE), 'commit "Add the rest"');
  sh(
    folder(STAND_IN),
    'echo stand-in > README.md; commit "Fix it otherwise"; echo secret > .env; mkdir node_modules; touch node_modules/x',
  );
  await ui.choose(ui.row(CLAUDE), 'Finish…');
  await dialog().getByLabel('How').selectOption('squash');
  await dialog().getByLabel('Commit message').fill('Fix the login');
  await click('Finish');
  await ui.page
    .getByRole('status')
    .getByText(/Merged .* into main/)
    .waitFor();
  await dialog().waitFor({ state: 'detached' });
  await ui.row(CLAUDE).waitFor({ state: 'detached' });
  expect(sh(root, 'git log -1 --format=%s; cat README.md')).toBe('Fix the login\nclaude');

  await ui.choose(ui.row(STAND_IN), 'Finish…');
  await click('Finish');
  await dialog()
    .getByRole('alert')
    .getByText(/conflicts with main.*README\.md/s)
    .waitFor();
  await click('Cancel');
  expect(sh(root, 'git status --short')).toBe('');
});

test('Remove lists what exists only there, stops at a file that came later, and can be undone', async () => {
  await ui.choose(ui.row(STAND_IN), 'Remove');
  await expect.poll(() => listed('Ignored files')).toEqual(['.env']);
  expect(await listed('Unmerged commits')).toEqual(['Fix it otherwise']);
  sh(folder(STAND_IN), 'echo late > late');
  await dialog().getByLabel('Delete the branch').check();
  await click('Save and delete worktree');
  await dialog().getByRole('alert').getByText('has changed meanwhile').waitFor();
  expect(await listed('Uncommitted files')).toEqual(['late']);

  await click('Save and delete worktree');
  await dialog().waitFor({ state: 'detached' });
  expect(existsSync(folder(STAND_IN))).toBe(false);
  await ui.button('Restore').last().click();
  await ui.pane(STAND_IN).waitFor();
  expect(['README.md', '.env', 'late'].map((name) => read(folder(STAND_IN), name))).toEqual([
    'stand-in',
    'secret',
    'late',
  ]);
});

test('work that was saved earlier is restored from the palette', async () => {
  await ui.press('ctrl+shift+p');
  await dialog().getByRole('combobox').fill('Restore a deleted');
  await ui.page.keyboard.press('Enter');
  await dialog().getByRole('option', { name: /third/ }).waitFor();
  await dialog().getByRole('option', { name: /third/ }).click();
  await ui.pane('third').waitFor();
  expect(read(folder('third'), '.env')).toBe('key');
});

test('Finish says so when there was nothing to merge', async () => {
  await add(repo('unmoved'), 'untouched');
  await ui.choose(ui.row('untouched'), 'Finish…');
  await click('Finish');
  await ui.page.getByRole('status').getByText('There was nothing to merge').waitFor();
  expect(await ui.page.getByText('Merged “untouched”').count()).toBe(0);
});
