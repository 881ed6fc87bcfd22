import { expect, test } from 'vitest';
import { axeViolations } from '../rig/axe.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';
import { GOAL_CONFIG, goalIn, UNTIL_FIXED } from './goal-rig.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox({ config: GOAL_CONFIG });
const ui = sharedWindow(sandbox, desktop);

test('a goal is started, paused and given a hint on the page, and notifies once', async () => {
  const goal = goalIn(sandbox, 'fix-the-login');
  const [page, dialog] = [ui.page.getByRole('region', { name: 'Automation' }), ui.page.getByRole('dialog')];
  await ui.button('Automation').click();
  await page.getByRole('button', { name: 'New goal…' }).click();
  await dialog.getByLabel('Goal', { exact: true }).fill('Fix the login');
  await dialog.getByLabel('Check', { exact: true }).fill(UNTIL_FIXED);
  await dialog.getByLabel('Folder').fill(goal.folder);
  await dialog.getByLabel('Nudge after').fill('soon');
  await ui.button('Start goal').click();
  await dialog.getByText('Nudge after takes a time').waitFor();
  expect(await axeViolations(ui.app)).toEqual([]);
  await dialog.getByLabel('Nudge after').fill('30m');
  await ui.button('Start goal').click();

  await page.getByRole('list', { name: 'Timeline' }).getByText('Cycle 3 of 24').waitFor();
  await expect.poll(goal.get).toMatchObject({ cycles: 4, limits: { maxIdleMs: 1_800_000 } });
  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByText('Goal · Paused').waitFor();
  goal.touch('fixed');
  await ui.button('Give a hint…').click();
  await dialog.getByLabel('Hint').fill('Look at the clock');
  await ui.page.keyboard.press('Control+Enter');
  await desktop.notifications.waitFor('Goal met: Fix the login');
  await expect.poll(() => goal.prompts().at(-1)).toContain('Look at the clock');
  expect([(await desktop.notifications.all()).length, await axeViolations(ui.app, 'main')]).toEqual([1, []]);
});
