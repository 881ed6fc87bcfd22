import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { standInConfig } from '../rig/stand-in.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from './driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox({ config: standInConfig() });
const path = sandbox.project('app');
const titled = (index) =>
  `Find out why the nightly reconciliation of invoices drifts by a cent in region ${index}`;
beforeAll(async () => {
  await sandbox.call('session.add', { title: 'broken', path, command: 'false', start: true });
  let sessionId;
  for (let index = 0; index < 30; index++)
    sessionId = (await sandbox.call('session.add', { title: titled(index), path, command: 'stand-in' })).id;
  const tab = {
    id: 'tab',
    root: { type: 'pane', id: 'pane', sessionId },
    focusedPaneId: 'pane',
    zoomed: false,
  };
  await sandbox.call('layout.save', {
    layout: { tabs: [tab], activeTabId: 'tab', sidebar: { width: 280, visible: true } },
  });
});
const ui = sharedWindow(sandbox, desktop);

/** The share of an element that nothing clips. */
const shareInView = (element) =>
  element.evaluate(
    (target) =>
      new Promise((done) =>
        new IntersectionObserver(([{ intersectionRatio }]) => done(intersectionRatio)).observe(target),
      ),
  );

async function dismiss(role) {
  await ui.press('Escape');
  await ui.page.getByRole(role).waitFor({ state: 'detached' });
}

test('the launch loads less than 800 kB of script', () => {
  const folder = join(import.meta.dirname, '..', '..', 'out', 'renderer');
  const scripts = readFileSync(join(folder, 'index.html'), 'utf8').match(/assets\/[^"]+\.js/g);
  expect(scripts.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0)).toBeLessThan(800_000);
});

test('the sidebar opens at the session in focus, whose long title has most of its row', async () => {
  const row = ui.row(titled(29));
  await expect.poll(() => shareInView(row)).toBeGreaterThan(0.95);
  const [title, whole] = [await row.getByText(titled(29)).boundingBox(), await row.boundingBox()];
  expect(title.width / whole.width).toBeGreaterThan(0.6);
  expect(await shareInView(row.getByText('stand-in'))).toBeGreaterThan(0.95);
});

test('a menu that opens in the middle of a small window is shown whole', async () => {
  await ui.app.resize(900, 640);
  await ui.page.mouse.click(120, 320, { button: 'right' });
  for (const item of [ui.page.getByRole('menuitem').first(), ui.page.getByRole('menuitem').last()])
    await expect.poll(() => shareInView(item)).toBeGreaterThan(0.95);
  await dismiss('menu');
});

test('a key that does not apply to the session says why', async () => {
  await ui.row(titled(28)).click();
  await ui.press('ctrl+shift+l');
  await ui.untilFocused(ui.page.getByRole('tree'));
  for (const [key, text] of Object.entries({ f: 'after its first reply', s: 'skills', a: 'asks nothing' })) {
    await ui.type(key);
    await ui.page.locator('[data-toast]', { hasText: text }).waitFor();
  }
});

test('the palette leads with the pages, shows no sliver of a status, and says why it lacks a command', async () => {
  await ui.press('ctrl+shift+p');
  const options = ui.page.getByRole('option');
  await options.filter({ hasText: 'Search history' }).waitFor();
  expect(await shareInView(options.getByText('Not started').first())).toBe(0);
  await ui.page.getByRole('combobox').fill('>approve request');
  await ui.page.getByText('No such command applies here').waitFor();
  await dismiss('dialog');
});

test('a new session is offered the custom tool when no other agent is installed', async () => {
  await ui.press('ctrl+shift+n');
  await ui.page.getByRole('radio', { name: 'Stand-in', checked: true }).waitFor({ state: 'attached' });
  await dismiss('dialog');
});

test('a count in the status bar filters the sidebar, and back', async () => {
  await ui.button('1 failed').click();
  await expect.poll(ui.outline).toEqual(['My Sessions', '-broken']);
  await ui.button('1 failed').click();
  await expect.poll(async () => (await ui.outline()).length).toBeGreaterThan(5);
});
