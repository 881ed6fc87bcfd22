import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { askDesktop } from '../desktop/helpers.ts';
import { axeViolations } from '../rig/axe.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const log = join(sandbox.root, 'prompts.log');
sandbox.writeConfig(`# Written by hand\n${standInConfig({ log, programStatus: true })}`);
const repo = sandbox.project('api');
const ui = sharedWindow(sandbox, desktop);

const file = () => readFileSync(sandbox.paths.config, 'utf8');
const saved = () => parse(file());
const item = (name) => ui.page.getByRole('listitem', { name, exact: true });
const untilReady = (name) => item(name).getByRole('img', { name: 'Ready' }).waitFor();
const section = (name) => ui.page.getByRole('tab', { name, exact: true }).click();
const group = (name) => ui.page.getByRole('group', { name, exact: true });
const field = (name, within = ui.page) => within.getByLabel(name, { exact: true });
const violations = (within = '[aria-label=Settings]') => axeViolations(ui.app, within);
const dialog = () => ui.page.getByRole('dialog');

async function enter(input, text) {
  await input.fill(text);
  await input.press('Enter');
}

async function run(command) {
  await ui.page.keyboard.press('Control+Shift+P');
  await enter(dialog().getByRole('combobox'), `>${command}`);
}

test('an empty home shows a checklist, which follows what gets installed', async () => {
  await untilReady('git');
  await untilReady('tmux');
  await item('Codex').getByRole('button').click();
  await ui.button('Copied').waitFor();
  expect(await askDesktop(ui.app, 'readClipboard', {})).toEqual({ value: 'npm install -g @openai/codex' });
  expect(await violations('[data-pane-id]')).toEqual([]);

  sandbox.script('codex', 'echo 1.2.3');
  await untilReady('Codex');

  // An installer that extends the PATH is noticed when the user comes back to the window.
  mkdirSync(join(sandbox.home, 'opt'));
  writeFileSync(join(sandbox.home, 'opt', 'opencode'), '#!/bin/sh\n', { mode: 0o755 });
  appendFileSync(join(sandbox.home, '.profile'), 'PATH=$PATH:$HOME/opt\n');
  await ui.page.evaluate(`dispatchEvent(new Event('blur'))`);
  await untilReady('OpenCode');

  await ui.page.getByText('Adds a link, and a line to ~/.profile').waitFor();
  await ui.button('Add to PATH').click();
  await untilReady('muster');
  await ui.page.getByText('added its folder to the PATH in ~/.profile').waitFor();

  await ui.button('New session…').click();
  await dialog().getByRole('radio', { name: 'Codex', checked: true }).waitFor();
  await ui.button('Cancel').click();
});

test('Settings writes config.toml, follows it, and keeps a refused value in its field', async () => {
  await ui.press('ctrl+shift+comma');
  await field('Theme').selectOption('dark');
  await ui.page.waitForFunction(`matchMedia('(prefers-color-scheme: dark)').matches`);
  await sandbox.json('config', 'set', 'editor', 'zed');
  await expect.poll(() => field('Editor').inputValue()).toBe('zed');
  expect(await violations()).toEqual([]);
  await ui.button('Reset Editor').click();
  await expect.poll(() => saved().editor).toBeUndefined();

  await section('Worktrees');
  await enter(field('First port'), '80');
  await ui.page.getByRole('alert').getByText('1024').waitFor();
  expect([await field('First port').inputValue(), saved().worktree]).toEqual(['80', undefined]);
  expect(await violations()).toEqual([]);
  await field('First port').press('Escape');
  expect(await field('First port').inputValue()).toBe('20000');
  await ui.page.getByRole('alert').waitFor({ state: 'detached' });

  // Closing the page saves what was being typed.
  await field('Branch prefix').fill('me/');
  await ui.press('ctrl+shift+comma');
  await expect.poll(() => saved().worktree).toEqual({ branch_prefix: 'me/' });
  expect(file()).toContain('# Written by hand\n');
});

test('an agent gets its arguments, and a custom tool is added and deleted', async () => {
  await run('Settings');
  await section('Agents');
  await enter(field('Arguments', group('Codex')), `--search -c 'a="b c"'`);
  await expect.poll(() => saved().codex).toEqual({ extra_args: ['--search', '-c', 'a="b c"'] });

  await enter(field('Name of a new tool'), 'codex');
  await ui.page.getByText('The name “codex” is taken').waitFor();
  await enter(field('Name of a new tool'), 'aider');
  await field('Idle when it shows').fill('re:^> \nready');
  await field('Idle when it shows').blur();
  await expect
    .poll(() => saved().tools.aider)
    .toEqual({ command: 'aider', prompt_patterns: ['re:^> ', 'ready'] });
  expect(await violations()).toEqual([]);
  await ui.button('Delete aider').click();
  await ui.button('Delete').click();
  await expect.poll(() => Object.keys(saved().tools)).toEqual(['stand-in']);
});

test('a preset and a prompt made in Settings start the first session', async () => {
  await section('Saved prompts');
  await enter(field('Name of a new prompt'), 'draft');
  await field('Text').fill('Review it\nwith care');
  await field('Text').blur();
  await expect.poll(() => saved().prompts).toEqual({ draft: 'Review it\nwith care' });
  await enter(field('Name'), 'Review');
  await expect.poll(() => saved().prompts).toEqual({ Review: 'Review it\nwith care' });
  await ui.untilFocused(field('Name', group('Review')));

  await section('Presets');
  await enter(field('Name of a new preset'), 'Bug fix');
  await field('Agent').selectOption('stand-in');
  await enter(field('Arguments'), '--drop-enters 0');
  await enter(field('Folder'), '~/api');
  await enter(field('Group'), 'fixes');
  await field('Worktree').selectOption('Its own worktree');
  await field('Task').fill('say Fixed. ');
  await field('Task').blur();
  await expect.poll(() => saved().presets['Bug fix'].task).toBe('say Fixed.');
  expect(await violations()).toEqual([]);

  await run('New session from preset');
  await dialog().getByRole('option', { name: 'Bug fix' }).click();
  await field('Task', dialog()).press('End');
  await ui.button('Saved prompts').click();
  expect(await violations('[role=dialog]')).toEqual([]);
  await ui.page.getByRole('menuitem', { name: 'Review' }).click();
  await ui.untilFocused(field('Task', dialog()));
  await field('Title').fill('fixer');
  await ui.button('Start session').click();
  await ui.pane('fixer').waitFor();
  await expect.poll(() => promptsIn(log)).toEqual(['say Fixed.Review it\nwith care']);
  expect(await sandbox.call('session.get', { session: 'fixer' })).toMatchObject({
    group: 'fixes',
    extraArgs: ['--drop-enters', '0'],
    worktree: { repo, branch: 'me/fixer' },
  });
});

test('a saved prompt is pasted into a session and not sent, and never into its question', async () => {
  await ui.pane('fixer').getByText('Fixed.').nth(1).waitFor();
  await run('Insert saved prompt');
  await dialog().getByRole('option', { name: 'Review' }).click();
  await expect.poll(() => ui.pane('fixer').getByText('with care').count()).toBeGreaterThan(1);
  expect(promptsIn(log)).toHaveLength(1);
  await ui.type(', too\n');
  await expect.poll(() => promptsIn(log)[1]).toBe('Review it\nwith care, too');

  await run('Send message');
  await field('Message').fill('ask rm -r build');
  await ui.button('Saved prompts').click();
  await ui.page.getByRole('menuitem', { name: 'Save this text' }).click();
  await expect.poll(() => saved().prompts['ask rm -r build']).toBe('ask rm -r build');
  await ui.button('Send').click();
  await ui.page.locator('[data-pane-state=blocked]').waitFor();
  await run('Insert saved prompt');
  await dialog().getByRole('option', { name: 'Review' }).click();
  await ui.page.getByText('Answer that first').waitFor();
  expect((await sandbox.call('session.get', { session: 'fixer' })).state).toBe('blocked');
});

test('a preset chosen in the form keeps a typed task, and the form can be saved as one', async () => {
  await ui.press('ctrl+shift+n');
  await field('Task', dialog()).fill('My own words');
  await ui.button('Presets').click();
  await ui.page.getByRole('menuitem', { name: 'Bug fix' }).click();
  await expect.poll(() => field('Task', dialog()).inputValue()).toBe('say Fixed.\n\nMy own words');
  await field('Title').fill('Mine');
  await ui.button('Presets').click();
  await ui.page.getByRole('menuitem', { name: 'Save this form' }).click();
  await expect
    .poll(() => saved().presets.Mine)
    .toEqual({ ...saved().presets['Bug fix'], task: 'say Fixed.\n\nMy own words' });
  await ui.button('Cancel').click();
});

test('the editor setting opens files', async () => {
  await sandbox.call('config.set', { edits: [{ key: ['editor'], value: '~/opt/nvim -R' }] });
  const { command } = await sandbox.call('changes.edit', { session: 'fixer', path: 'README.md', line: 3 });
  expect(command).toMatch(/^\/.*\/opt\/nvim -R \\?\+3 .*README.md$/);
});

test('Help leads back to the checklist', async () => {
  await ui.app.electron.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()
      .items.find(({ label }) => label === 'Help')
      .submenu.items.find(({ label }) => label === 'Setup checklist')
      .click(),
  );
  await untilReady('muster');
});
