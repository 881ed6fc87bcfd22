import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { BURST_MS } from '../../src/main/desktop/announcer.ts';
import { until } from '../rig/desktop.ts';
import { sharedDesktop, testApp } from '../rig/test-desktop.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { focusedPane, heldAgents, openSession, STAND_IN } from './helpers.ts';

const desktop = await sharedDesktop();
const { notifications, tray } = desktop;

/** Opens the app. `shown` lists the notifications since then. */
async function open(config = '') {
  const before = (await notifications.all()).length;
  const sandbox = testSandbox({ config: STAND_IN + config });
  const app = await testApp(sandbox, desktop);
  const shown = async () => (await notifications.all()).slice(before).map(({ title }) => title);
  return { sandbox, app, shown };
}

/** The colour of the badge in the tray's icon. */
async function badge() {
  const icon = await tray.icon();
  const has = (rgb) => icon.includes(Buffer.from(`ff${rgb}`.repeat(4), 'hex'));
  return (has('f5a623') && 'amber') || (has('2f6feb') && 'blue') || 'none';
}

test('the tray counts and lists the sessions that need the user, and jumps to each', async () => {
  const { sandbox, app } = await open();
  expect(await tray.menu()).toEqual(['No session needs you', 'Do not disturb', 'Open Muster', 'Quit Muster']);
  expect(await badge()).toBe('none');
  const finish = await heldAgents(sandbox, { api: 'done ok Added the login route' });
  const ask = await heldAgents(sandbox, { 'R&D_lab': 'ask make && make test' });
  await app.closeWindow();

  finish();
  await expect.poll(badge).toBe('blue');
  ask();
  await expect
    .poll(tray.menu)
    .toEqual([
      '2 sessions need you',
      '◆ R&D_lab: Run make && make test',
      '✓ api: Added the login route',
      'Open inbox',
      'Do not disturb',
      'Open Muster',
      'Quit Muster',
    ]);
  expect(await badge()).toBe('amber');
  expect(await tray.tooltip()).toBe('Muster: 2 sessions need you');

  await tray.choose('api');
  await expect.poll(app.isOnScreen).toBe(true);
  await expect.poll(() => focusedPane(app)).toBe('api');
  await expect.poll(tray.tooltip).toBe('Muster: 1 session needs you');

  await tray.choose('R&D');
  await expect.poll(() => focusedPane(app)).toBe('R&D_lab');
  await expect.poll(notifications.open).toEqual([]);
  expect(await badge()).toBe('amber');
});

test('a notification shows the summary as text, and opens its pane without passing through another', async () => {
  const { sandbox, app, shown } = await open();
  const finishOther = await heldAgents(sandbox, { other: 'say Hello' });
  await openSession(app, 'other');
  await app.closeWindow();
  finishOther();
  const other = await notifications.waitFor('other replied');
  await pause(BURST_MS); // Any sooner, and the two notifications would merge.
  const summary = '<b>bold</b> & <a href="http://localhost">a link</a>, 1 < 2';
  (await heldAgents(sandbox, { api: `done ok ${summary}` }))();

  const notification = await notifications.waitFor('api is done');
  expect(notification.body).toBe(summary);
  await notifications.click(notification);
  await expect.poll(() => focusedPane(app)).toBe('api');
  await sandbox.untilState('api', 'idle');
  expect(await sandbox.call('session.get', { session: 'other' })).toMatchObject({ state: 'finished' });
  await expect.poll(notifications.open).toEqual([other]);
  expect(await shown()).toEqual(['other replied', 'api is done']);
});

test('the pane in focus raises none, until its window is closed or minimised', async () => {
  const { sandbox, app, shown } = await open();
  const releaseWatched = await heldAgents(sandbox, { watched: 'done ok Seen at once' });
  const releaseOther = await heldAgents(sandbox, { other: 'error No luck' });
  await openSession(app, 'watched');
  releaseWatched();
  await sandbox.untilState('watched', 'idle');
  // Events are shown in order, so this one proves that the first was passed over.
  releaseOther();
  await notifications.waitFor('other failed');
  expect(await shown()).toEqual(['other failed']);
  await openSession(app, 'other');
  await expect.poll(notifications.open).toEqual([]);

  const minimise = () => desktop.xdotool('getactivewindow', 'windowminimize', '--sync');
  for (const [title, leave] of Object.entries({ closed: app.closeWindow, minimised: minimise })) {
    const release = await heldAgents(sandbox, { [title]: 'done ok Unseen' });
    await openSession(app, title);
    await leave();
    release();
    await notifications.click(await notifications.waitFor(title));
    await sandbox.untilState(title, 'idle');
  }
});

test('a burst ends as one notification, which opens the session that asks', async () => {
  const { sandbox, app, shown } = await open();
  const scripts = { a: 'done ok One', b: 'done fail Two', c: 'ask make', d: 'done ok Four' };
  (await heldAgents(sandbox, scripts))();

  const merged = await notifications.waitFor('4 sessions need you');
  expect(merged.body.split('\n').sort()).toEqual([
    'a is done: One',
    'b could not finish: Two',
    'c needs you: Run make',
    'd is done: Four',
  ]);
  expect(await notifications.open()).toEqual([merged]);
  expect((await shown()).length).toBeLessThan(4);
  await notifications.click(merged);
  await expect.poll(() => focusedPane(app)).toBe('c');
});

test('removing a session closes its notification', async () => {
  const { sandbox } = await open();
  (await heldAgents(sandbox, { api: 'ask make' }))();
  await notifications.waitFor('api needs you');
  await sandbox.call('session.remove', { session: 'api', force: true });
  await expect.poll(notifications.open).toEqual([]);
});

test('with notifications off the tray still counts, and switching them on replays nothing', async () => {
  const { sandbox, shown } = await open('[notifications]\ndesktop = false\n');
  (await heldAgents(sandbox, { quiet: 'done ok Not shown' }))();
  await expect.poll(tray.tooltip).toBe('Muster: 1 session needs you');

  const release = await heldAgents(sandbox, { loud: 'done ok Shown' });
  sandbox.writeConfig(STAND_IN);
  await until(
    'the new settings',
    async () => (await sandbox.call('workspace.get', {})).settings.desktopNotifications,
  );
  release();
  await notifications.waitFor('loud');
  expect(await shown()).toEqual(['loud is done']);
});

test('the menus that the tray has replaced are let go', async () => {
  const { sandbox, app } = await open();
  (await heldAgents(sandbox, { api: 'ask make' }))();
  const { id } = await sandbox.untilState('api', 'blocked');
  const items = () =>
    app.electron.evaluate(({ MenuItem }) => process.getBuiltinModule('v8').queryObjects(MenuItem));
  async function rename(title) {
    await sandbox.call('session.rename', { session: id, title });
    await expect.poll(tray.menu).toContain(`◆ ${title}: Run make`);
  }
  await rename('first');
  const before = await items();
  for (let number = 0; number < 10; number++) await rename(`api${number}`);
  await expect.poll(items).toBe(before);
});
