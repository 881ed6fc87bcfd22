import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { axeViolations } from '../rig/axe.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';
import { transcript } from './transcripts.ts';

const DAY_MS = 24 * 60 * 60_000;
const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const { home } = sandbox;
const app = sandbox.project('app');
const launches = join(home, 'launches');
// The real CLIs resume and fork in real-agent.ts. This one only tells how it was started.
sandbox.script(
  'claude',
  `case "$*" in *--resume*) echo "$CLAUDE_CONFIG_DIR $*" >> '${launches}'; exec sleep 600; esac`,
);
sandbox.writeConfig('[accounts.work.claude]\nconfig_dir = "~/work"\n');
const ui = sharedWindow(sandbox, desktop);

const press = async (...keys) => {
  for (const key of keys) await ui.page.keyboard.press(key);
};
const hits = () => ui.page.getByRole('listbox', { name: 'Conversations' }).getByRole('option');
const current = () => ui.page.locator('article[aria-current=true]');
const launched = () => (existsSync(launches) ? readFileSync(launches, 'utf8').trim().split('\n') : []);
const highlighted = () => ui.page.evaluate(`[...CSS.highlights.get('history-match')].map(String)`);
const isInView = () =>
  current().evaluate((row) => {
    const { top } = row.getBoundingClientRect();
    return top > 40 && top < row.ownerDocument.documentElement.clientHeight - 60;
  });
let long;

test('with no conversations, says what will be here', async () => {
  await press('Control+Shift+H');
  await ui.page.getByRole('heading', { name: 'No conversations yet' }).waitFor();
  expect(await axeViolations(ui.app, 'main')).toEqual([]);
  await press('Escape');
});

test('lists recent conversations, and narrows them by typing and by filters', async () => {
  const filler = Array.from({ length: 400 }, (_, n) => ({ say: `Step ${n}.\n\n${'More. '.repeat(n % 70)}` }));
  long = transcript(home, 'claude', { cwd: app, folder: join(home, 'work') }).add(
    { user: 'Fix the login' },
    ...filler,
    { say: 'The **refresh_token** <img src=x> expires.' },
    ...filler,
    { run: 'npm test', output: `${'ok\n'.repeat(5000)}FAIL renews the token` },
    ...filler,
  );
  transcript(home, 'codex', { at: Date.now() - 10 * DAY_MS }).add({ user: 'Rotate each token' });
  for (let n = 0; n < 60; n++)
    transcript(home, 'pi', { at: Date.now() - (20 + n) * DAY_MS }).add({ user: `Chore ${n}` });

  await press('Control+Shift+H');
  await expect.poll(() => hits().first().textContent()).toContain('Fix the login');
  await expect
    .poll(() =>
      press('PageDown').then(() => ui.page.getByRole('option', { selected: true }).last().textContent()),
    )
    .toContain('Chore 59');
  await ui.page.keyboard.type('token');
  await expect.poll(() => hits().locator('mark').allTextContents()).toEqual(['token', 'token']);
  expect(await axeViolations(ui.app, 'main')).toEqual([]);

  for (const [filter, label, title] of [
    ['Agent', 'Codex', 'Rotate each token'],
    ['Project', '~/app', 'Fix the login'],
    ['Date', 'Last 7 days', 'Fix the login'],
  ]) {
    const select = ui.page.getByRole('combobox', { name: filter, exact: true });
    await select.selectOption({ label });
    await expect.poll(() => hits().allTextContents()).toEqual([expect.stringContaining(title)]);
    await select.selectOption('');
    await expect.poll(() => hits().count()).toBe(2);
  }
});

test('a hit opens at its message, and the keys lead to a match in a folded tool call', async () => {
  await press('Enter');
  await expect.poll(() => current().textContent()).toBe('The refresh_token <img src=x> expires.');
  await expect.poll(isInView).toBe(true);
  expect(await current().locator('strong').textContent()).toBe('refresh_token');
  expect(await highlighted()).toEqual(['token']);
  expect(await ui.page.locator('article').count()).toBeLessThan(60);

  await press('n');
  await expect.poll(() => current().textContent()).toContain('FAIL renews the token');
  expect(await axeViolations(ui.app, 'main')).toEqual([]);
  await press('Enter');
  await expect.poll(() => current().textContent()).toBe('Run npm testmatch');
  await press('[');
  await expect.poll(() => current().textContent()).toContain('Fix the login');
  await expect.poll(isInView).toBe(true);
});

test('resuming starts one session in the right data folder, and then leads to it', async () => {
  await press('r');
  await ui.pane('Fix the login').waitFor();
  await expect.poll(launched).toEqual([expect.stringMatching(`^${home}/work .*--resume ${long.id}$`)]);

  await press('Control+Shift+H');
  await hits().first().waitFor();
  await press('Control+Enter');
  await ui.pane('Fix the login').waitFor();
  expect(await sandbox.call('session.list', {})).toMatchObject([{ path: app, conversationId: long.id }]);
  expect(launched()).toHaveLength(1);
});

test("a session's menu shows its conversation at the end, from where it can be forked", async () => {
  long.add({ say: 'Just written.' });
  await ui.choose(ui.row('Fix the login'), 'View conversation');
  await expect.poll(() => current().textContent()).toBe('Just written.');
  await expect.poll(isInView).toBe(true);
  long.add({ say: 'And more.' });
  await sandbox.call('session.rename', { session: 'Fix the login', title: 'login' });
  await ui.page.getByText('And more.').waitFor();
  await press('f');
  await ui.pane('login fork').waitFor();
  await expect
    .poll(() => launched()[1])
    .toMatch(new RegExp(`^${home}/work .*--resume ${long.id} --fork-session`));
});

test('a conversation whose folder is gone asks for another', async () => {
  transcript(home, 'claude', { cwd: join(home, 'deleted') }).add({ user: 'Orphan' });
  await press('Control+Shift+H');
  await ui.page.getByRole('combobox', { name: 'Search all conversations' }).fill('orphan');
  await expect.poll(() => hits().allTextContents()).toEqual([expect.stringContaining('Orphan')]);
  await press('Control+Enter');
  await ui.button('Choose a folder…').waitFor();
  expect(await sandbox.call('session.list', {})).toHaveLength(2);
});
