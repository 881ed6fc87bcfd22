import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isRunning, titles, untilWritten } from '../cli/helpers.ts';
import { rowOf } from '../window/driver.ts';
import { inRepositories } from '../worktrees/helpers.ts';
import { sharedDesktop, testApp } from '../rig/test-desktop.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

const desktop = await sharedDesktop();

async function usedHome() {
  const sandbox = testSandbox();
  await sandbox.json('add', '-t', 'api', '-c', 'cat');
  await sandbox.json('shutdown');
  return sandbox;
}

test('the window opens and lists the sessions while a startup file hangs, and then names the shell', async () => {
  const sandbox = await usedHome();
  writeFileSync(
    join(sandbox.home, '.profile'),
    'trap "" TERM HUP\necho Welcome\nsleep 600 &\necho $! > ~/pid\nwait\n',
  );
  const app = await testApp(sandbox, desktop);
  const starting = sandbox.json('session', 'start', 'api');
  const pid = await untilWritten(join(sandbox.home, 'pid'));
  await rowOf(app, 'api').waitFor();
  await app.page.getByText(/Your shell .* did not finish starting/).waitFor();
  expect(isRunning(pid)).toBe(false);
  await starting;
});

test('the window opens on a registry that was cut short, with its sessions and the reason', async () => {
  const sandbox = await usedHome();
  truncateSync(sandbox.paths.registry, 100);
  const app = await testApp(sandbox, desktop);
  await rowOf(app, 'api').waitFor();
  const banner = await app.page.getByText(/registry .* was damaged/).innerText();
  expect(readFileSync(/kept as (\S+\.json)/.exec(banner)[1])).toHaveLength(100);
});

test('20 commands at once, while the window is open, all hold there and after it', async () => {
  const sandbox = testSandbox();
  const app = await testApp(sandbox, desktop);
  const retitles = String.raw`printf '\033]0;its own title\007'; exec cat`;
  const kept = await Promise.all(
    Array.from({ length: 20 }, async (_, number) => {
      const { id } = await sandbox.json('launch', '-t', `added-${number}`, '-c', retitles);
      await sandbox.json('rename', id, `renamed-${number}`);
      if (number % 2 === 0) return `renamed-${number}`;
      await sandbox.json('remove', id, '--force');
      return [];
    }),
  );
  const expected = kept.flat().toSorted();
  const rows = app.page.locator('[role=treeitem][aria-level="2"]');
  await expect
    .poll(() => rows.evaluateAll((all) => all.map((row) => row.ariaLabel).sort()))
    .toEqual(expected);
  await rowOf(app, 'renamed-0').click();
  await app.quit();
  await sandbox.json('shutdown');
  expect((await titles(sandbox)).toSorted()).toEqual(expected);
});

test('Quit leaves the edited, untracked and ignored files of a worktree', async () => {
  const sandbox = testSandbox();
  const { sh, repo, add, stateOf } = inRepositories(sandbox);
  const path = await add(repo('shop'), 'work');
  sh(path, 'echo edited >> README.md; echo new > untracked; echo secret > .env');
  const before = stateOf(path);
  const app = await testApp(sandbox, desktop);
  await sandbox.json('session', 'start', 'work');
  await rowOf(app, 'work').click();
  await sandbox.json('session', 'stop', 'work');
  await app.quit();
  expect([stateOf(path), sh(path, 'cat untracked .env')]).toEqual([before, 'new\nsecret']);
});
