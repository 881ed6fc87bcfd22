import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';
import { logGitRuns, numbered, PIXEL, repoWithSession } from './repo.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const log = join(sandbox.root, 'prompts');
sandbox.writeConfig(standInConfig({ log }));
const gitRuns = logGitRuns(sandbox);
appendFileSync(join(sandbox.home, '.profile'), 'export EDITOR=nano\n');
sandbox.script('nano', 'echo "editing $1 ${2##*/}"; read -r line');
let repo;
beforeAll(async () => {
  const code = numbered(40, 'export const limit =');
  repo = await repoWithSession(
    sandbox,
    'api',
    { 'src/limit.ts': code, '.gitignore': '*.log\n', 'out.log': '' },
    'stand-in',
  );
  await sandbox.call('session.start', { session: 'api' });
});
const ui = sharedWindow(sandbox, desktop);

const panel = () => ui.page.getByRole('complementary', { name: 'Changes' });
const files = () =>
  panel()
    .getByRole('option')
    .evaluateAll((rows) => rows.map((row) => row.ariaLabel));
const changed = (side) => panel().locator(`[data-change=${side}] code`).allTextContents();
const keys = async (...names) => {
  for (const name of names) await ui.page.keyboard.press(name);
};
const shot = (name) => ui.page.screenshot({ path: `test-results/changes-${name}.png` });

test('a closed panel runs no git; an open one follows edits, in new folders too, in colour', async () => {
  await ui.row('api').click();
  await ui.untilFocused(ui.pane('api'));
  expect(gitRuns()).toEqual([]);
  await keys('Control+Shift+E');
  await panel().getByText('No changes').waitFor();
  await shot('empty');

  repo.replace('src/limit.ts', 'limit = 20\n', 'limit = 2000\n');
  await expect.poll(() => changed('new')).toEqual(['export const limit = 2000']);
  expect(await changed('old')).toEqual(['export const limit = 20']);
  await panel().locator('[data-change=new] [style*=keyword]', { hasText: 'export' }).waitFor();
  expect(await panel().locator('[data-change=new] mark').allTextContents()).toEqual(['2000']);

  repo.write({ 'web/img/logo.png': PIXEL });
  await expect.poll(files).toEqual(['src/limit.ts', 'web/img/logo.png']);
  repo.write({ 'web/img/notes.md': '<b>text</b>\n' });
  await expect.poll(files).toEqual(['src/limit.ts', 'web/img/logo.png', 'web/img/notes.md']);
  await keys('ArrowRight');
  await expect
    .poll(() =>
      panel()
        .getByAltText('After')
        .evaluate((image) => image.naturalWidth),
    )
    .toBe(1);
  await keys('ArrowRight');
  await expect.poll(() => changed('new')).toEqual(['<b>text</b>']);
});

test('lines are commented on, sent and resolved from the keyboard', async () => {
  await keys('ArrowLeft', 'ArrowLeft');
  await expect.poll(() => changed('old')).toHaveLength(1);
  await keys('ArrowDown', 'Shift+ArrowDown', 'c');
  await ui.untilFocused(panel().getByLabel('Comment on limit.ts, lines 20–21'));
  await ui.page.keyboard.type('Too high, use 200');
  await shot('writing');
  await keys('Enter');
  await panel().getByRole('article', { name: 'Comment on lines 20–21' }).waitFor();
  repo.replace('src/limit.ts', 'export', '// Limits\nexport');
  const card = panel().getByRole('article', { name: 'Comment on lines 21–22' });
  await card.waitFor();

  await keys('Control+Enter');
  await expect
    .poll(() => promptsIn(log))
    .toEqual([expect.stringMatching(/src\/limit.ts:21-22\n.*\n.*\nToo high, use 200$/)]);
  await card.getByText('Sent').waitFor();
  await keys('u');
  await shot('split');
  await keys('u', 'Home', 'n', 'n', 'r');
  await card.waitFor({ state: 'detached' });
});

test('files are viewed, discarded, restored, staged and committed from the keyboard', async () => {
  const edited = repo.read('src/limit.ts');
  await keys('Control+Backspace');
  await expect.poll(files).toEqual(['web/img/logo.png', 'web/img/notes.md']);
  await ui.button('Undo').waitFor();
  await keys('Control+z');
  await expect.poll(files).toHaveLength(3);
  expect(repo.read('src/limit.ts')).toBe(edited);

  await keys('v', 's');
  await panel().getByText('1 of 3 files viewed').waitFor();
  await panel().getByText('staged', { exact: true }).waitFor();
  await keys('Shift+C');
  await ui.untilFocused(panel().getByLabel('Commit message'));
  await ui.page.keyboard.type('Add notes');
  await keys('Enter');
  await expect.poll(files).toEqual(['src/limit.ts', 'web/img/logo.png']);
  expect(repo.sh('git show --name-only --format=%s')).toBe('Add notes\n\nweb/img/notes.md');
  await keys('Escape');
  await ui.untilFocused(ui.pane('api'));
});

test('an open panel runs no git while only an ignored file changes', async () => {
  await expect
    .poll(async () => {
      const before = gitRuns().length;
      for (let write = 0; write < 10; write++) await pause(100, repo.write({ 'out.log': `${write}` }));
      return gitRuns().length - before;
    })
    .toBe(0);
});

test('a push reaches the remote, and failing checks show on the row', async () => {
  const checks = [{ __typename: 'CheckRun', name: 'lint', status: 'COMPLETED', conclusion: 'FAILURE' }];
  const answer = {
    number: 7,
    url: 'https://github.invalid/o/r/pull/7',
    state: 'OPEN',
    statusCheckRollup: checks,
  };
  sandbox.script(
    'gh',
    `if [ "$2" = create ]; then echo "$*" > ../created; else cat ../created >&2 && echo '${JSON.stringify(answer)}'; fi`,
  );
  repo.sh(
    'git init -q --bare ../remote; git remote add origin ../remote; git push -q origin main; git switch -qc work',
  );
  await ui.button('Close changes').click();
  await ui.button('Changes').click();
  await ui.button('Create pull request').click();
  await ui.row('api').getByRole('img', { name: 'Pull request #7: checks failed' }).waitFor();
  await panel().getByText('lint').waitFor();
  expect(repo.sh('git -C ../remote rev-parse work')).toBe(repo.sh('git rev-parse HEAD'));
});

test('2,000 files and 50,000 lines put only what is in view on the page', async () => {
  const many = Array.from({ length: 2000 }, (_, index) => [
    `gen/${index % 20}/file-${index}.ts`,
    `export const n = ${index};\n`,
  ]);
  repo.write({ ...Object.fromEntries(many), 'big.ts': numbered(50_000, 'export const big =') });
  await panel().getByText('2,003 files').waitFor();
  await panel()
    .getByRole('listbox')
    .evaluate((list) => list.parentElement!.scrollTo(0, 0));
  await panel().getByRole('option', { name: 'big.ts' }).click();
  await panel().getByRole('region', { name: 'Diff of big.ts' }).waitFor();
  await keys('End');
  await panel().locator('code', { hasText: 'big = 50000' }).locator('[style*=keyword]').first().waitFor();
  expect(await panel().locator('*').count()).toBeLessThan(2000);
  await shot('crowded');
  await ui.app.resize(900, 600);
  await ui.page.emulateMedia({ colorScheme: 'dark' });
  await shot('narrow');
});

test('an editor that needs a terminal opens in a pane, at the line', async () => {
  await keys('e');
  await ui.page.locator('.xterm-rows', { hasText: 'editing +50000 big.ts' }).waitFor();
});
