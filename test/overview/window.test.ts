import { beforeAll, expect, test } from 'vitest';
import { member, TEAM_CONFIG } from '../messaging/team.ts';
import { axeViolations } from '../rig/axe.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox({ config: TEAM_CONFIG });
const ui = sharedWindow(sandbox, desktop);

const card = (title: string) =>
  ui.page.getByRole('gridcell').filter({ has: ui.page.getByTitle(title, { exact: true }) });
const grid = () => ui.page.getByRole('grid');
const untilCursor = (title: string) => card(title).and(ui.page.locator('[aria-selected=true]')).waitFor();
const untilHeadings = (...texts: string[]) =>
  expect.poll(() => ui.page.getByRole('rowheader').allTextContents()).toEqual(texts);
const untilLast = (title: string, line: string) =>
  expect.poll(() => card(title).locator('[data-lines] > :last-child').textContent()).toBe(line);
const stateOf = async (session: string) => (await sandbox.call('session.get', { session })).state;

async function openOverview() {
  await ui.press('ctrl+alt+o');
  await ui.untilFocused(ui.page.getByRole('region', { name: 'Overview' }));
}

beforeAll(() => ui.button('Overview').waitFor());

test('an empty overview says what to do, and fills as sessions come', async () => {
  await openOverview();
  await ui.untilFocused(ui.button('New session…'));
  await member(sandbox, 'api', { tool: 'reporting', group: 'backend' });
  await member(sandbox, 'docs', { tool: 'reporting', group: 'site' });
  await untilHeadings('Idle 2');
  await ui.untilFocused(grid());
});

test('cards show new output as text, move with their state, and leave a reply unseen', async () => {
  await sandbox.json('session', 'send', 'api', 'say <img src=x> is fixed');
  await sandbox.json('session', 'send', 'docs', 'ask npm publish; say Published');
  await untilHeadings('Waiting 1', 'Finished 1');
  await untilLast('api', '● <img src=x> is fixed');
  await untilCursor('api');
  expect(await ui.page.locator('.xterm').count()).toBe(0);
  expect(await axeViolations(ui.app, 'main')).toEqual([]);
  expect(await stateOf('api')).toBe('finished');
});

test('nothing is asked for while the window is hidden, and the cards catch up after', async () => {
  // Playwright keeps a page visible whatever becomes of its window.
  const setHidden = (value: boolean) =>
    ui.page.evaluate(`Object.defineProperty(document, 'hidden', { value: ${value}, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'))`);
  await setHidden(true);
  const { id } = await sandbox.call('session.get', { session: 'api' });
  const follow = () => sandbox.call('overview.follow', { viewer: 'beside', sessionIds: [id] });
  await follow();
  await sandbox.json('session', 'send', id, 'say Meanwhile', '--wait');
  await expect.poll(async () => (await follow())[id]).toContain('● Meanwhile');
  await untilLast('api', '● <img src=x> is fixed');
  await setHidden(false);
  await untilLast('api', '● Meanwhile');
});

test('the keyboard regroups, renames, answers from the menu, filters and opens', async () => {
  await ui.press('v');
  await untilHeadings('backend 1', 'site 1');
  await ui.press('j');
  await untilCursor('docs');
  await ui.press('r');
  await ui.untilFocused(grid().getByRole('textbox'));
  await ui.type('vjkl/manual\n');
  await untilCursor('vjkl/manual');
  await ui.untilFocused(grid());

  await ui.press('shift+F10');
  await ui.page.getByRole('menuitem', { name: 'Deny' }).press('Enter');
  await expect.poll(() => stateOf('vjkl/manual')).not.toBe('blocked');
  await ui.untilFocused(grid());

  await ui.type('/nothing');
  await ui.page.getByText('No session matches').waitFor();
  await ui.press('Escape');
  await untilHeadings('backend 1', 'site 1');
  await ui.untilFocused(grid());
  await ui.type('/backend');
  await untilHeadings('backend 1');
  await ui.press('Down', 'Return');
  await ui.untilFocused(ui.pane('api'));
  await sandbox.untilState('api', 'idle');
});

test('a shortcut acts on the card, and only cards in sight are in the page', async () => {
  const add = (index: number) =>
    sandbox.call('session.add', {
      path: sandbox.home,
      title: `later ${index}`,
      group: 'site',
      command: 'echo Started; cat',
    });
  for (let index = 0; index < 80; index++) await add(index);
  await openOverview();
  await ui.press('End');
  await untilCursor('later 79');
  await ui.press('ctrl+shift+r');
  await expect.poll(() => stateOf('later 79')).toBe('idle');
  await untilLast('later 79', 'Started');
  expect(await ui.page.getByRole('gridcell').count()).toBeLessThan(30);
});
