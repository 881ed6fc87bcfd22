import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { SETTLE_MS } from '../../src/shared/inbox.ts';
import { axeViolations } from '../rig/axe.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';
import { inboxOf } from './driver.ts';

const desktop = await sharedDesktop();
const { tray, notifications } = desktop;
const sandbox = sharedSandbox();
const log = join(sandbox.root, 'prompts');
sandbox.writeConfig(standInConfig({ programStatus: true, log }));
const ui = sharedWindow(sandbox, desktop);
const inbox = inboxOf(ui);
const { call, untilState } = sandbox;

async function start(title: string, task: string, state: 'blocked' | 'finished' = 'blocked') {
  await call('session.add', {
    title,
    path: sandbox.home,
    command: 'stand-in',
    task,
    assertDone: false,
    start: true,
  });
  await untilState(title, state);
}

const asks = async (session: string) => (await call('session.get', { session })).question?.summary;

/** Presses a key at the instant that an item is on the page in this state, however slow the machine is. */
const pressOnArrival = (title: string, init: KeyboardEventInit, isSettled: boolean) =>
  ui.page.evaluate(
    ([selector, event]) =>
      new Promise<void>((pressed) => {
        const look = () => {
          if (!document.querySelector(selector)) return;
          observer.disconnect();
          document.activeElement!.dispatchEvent(new KeyboardEvent('keydown', { ...event, bubbles: true }));
          pressed();
        };
        const observer = new MutationObserver(look);
        observer.observe(document.body, { subtree: true, childList: true, attributes: true });
        look();
      }),
    [`article[aria-label="${title}"][data-settled=${isSettled}]:has(pre)`, init] as const,
  );

test('the sidebar opens the inbox, where a doubled or held key approves only what was seen', async () => {
  await ui.button('Nothing needs you').click();
  await inbox.page().getByRole('heading', { name: 'Nothing needs you' }).waitFor();
  expect(await axeViolations(ui.app, 'main')).toEqual([]);
  await start('one', 'ask make one; work 900s');
  await start('two', 'ask make two; ask make more; work 900s');
  await inbox.untilSettled('one');
  expect(await axeViolations(ui.app, 'main')).toEqual([]);

  const doubled = pressOnArrival('two', { key: 'y' }, false);
  await inbox.untilSettled('one');
  await ui.press('y');
  await doubled;
  await untilState('one', 'working');
  await pressOnArrival('two', { key: 'y', repeat: true }, true);
  await inbox.untilSettled('two');
  expect(await asks('two')).toBe('Run make two');
});

test('a request that is replaced under the cursor cannot be answered in its place', async () => {
  await call('session.answer', { session: 'two', answer: { kind: 'approve' } });
  await inbox.item().getByText('answered or withdrawn').waitFor();
  await inbox.page().getByRole('option').getByText('make more').waitFor();
  await pressOnArrival('two', { key: 'y' }, true);
  expect(await inbox.item().locator('pre').textContent()).toBe('make two');
  await ui.press('j');
  await inbox.item().getByText('make more').waitFor();
  await inbox.untilSettled('two');
  expect(await asks('two')).toBe('Run make more');
  await ui.press('n');
  await untilState('two', 'idle');
});

test('a request that is longer than the page is approved only once its end has been shown', async () => {
  await ui.app.resize(900, 480);
  await start('long', `ask echo ${'many words '.repeat(180)}&& the-end; work 900s`);
  await inbox.item().getByRole('button', { name: 'Read on' }).waitFor();
  await ui.press('y', 'End');
  await inbox.item().getByRole('button', { name: 'Approve' }).waitFor();
  await inbox.untilSettled('long');
  expect(await asks('long')).toContain('many words');
  expect(await tray.submenu('long')).toEqual([]);
  await ui.press('y');
  await untilState('long', 'working');
  await ui.app.resize(1200, 760);
});

test('a snooze, a mute and Done are undone with one key, and the key for the next session passes them by', async () => {
  await start('first', 'say See https://example.com', 'finished');
  await start('second', 'say Hello', 'finished');
  await inbox.item('first').getByRole('link').waitFor();
  expect(await axeViolations(ui.app, 'main')).toEqual([]);
  for (const key of ['e', 'm']) {
    await ui.press(key);
    await inbox.page().getByRole('button', { name: 'Undo' }).waitFor();
    expect(await inbox.titles()).toEqual(['second']);
    await ui.press('u');
    await expect.poll(inbox.titles).toEqual(['first', 'second']);
    await inbox.item('first').waitFor();
  }
  await ui.press('s');
  await ui.untilFocused(ui.page.getByRole('dialog'));
  await ui.type('45m\n');
  await ui
    .row('first')
    .getByRole('img', { name: /^Snoozed until/ })
    .waitFor();
  await expect.poll(tray.tooltip).toBe('Muster: 1 session needs you');
  await ui.press('ctrl+shift+j');
  await ui.untilFocused(ui.pane('second'));
  await untilState('second', 'idle');
  await ui.choose(ui.row('second'), 'Mark as unread');
  await ui.button('Needs you 1').waitFor();
});

test('a draft is kept through a restart of the app, and is sent through the queue', async () => {
  await inbox.open();
  await inbox.item('second').getByLabel('Reply').waitFor();
  await ui.type('ryes, and');
  await ui.press('shift+Return');
  await ui.type('no');
  await expect.poll(() => call('inbox.get', { item: 'second' })).toMatchObject({ draft: 'yes, and\nno' });
  await ui.choose(ui.row('long'), 'Open in a new tab');
  await ui.reopen();
  await ui.pane('long').waitFor();
  await tray.choose('Open inbox');
  await inbox.item('second').getByLabel('Reply').waitFor();
  await ui.untilFocused(inbox.page());
  await ui.type('r more\n');
  await expect.poll(() => promptsIn(log).at(-1)).toBe('yes, and\nno more');
});

test('do not disturb holds back the notification and the sound until it ends, and the tray can answer', async () => {
  await expect.poll(tray.menu).toContainEqual(expect.stringMatching(/second: .*yes, and/));
  await ui.page.evaluate(() => {
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (at) {
      document.body.dataset.chimed = 'yes';
      start.call(this, at);
    };
  });
  await tray.choose('Do not disturb');
  await expect.poll(tray.tooltip).toBe('Muster: do not disturb');
  await expect.poll(notifications.open).toEqual([]);
  await ui.button('Turn on the sound').click();
  await ui.button('Turn off the sound').waitFor();
  await start('quiet', 'ask make test; work 900s');
  await expect.poll(() => tray.submenu('quiet')).toEqual(['Run make test', 'Approve', 'Deny', 'Open quiet']);
  expect([await notifications.open(), await ui.page.locator('[data-chimed]').count()]).toEqual([[], 0]);

  await ui.button('Do not disturb').click();
  await notifications.waitFor('quiet needs you');
  await ui.page.locator('[data-chimed]').waitFor();
  await pause(SETTLE_MS); // Any sooner, and the click would be taken as meant for the menu before.
  await tray.choose('Approve');
  await untilState('quiet', 'working');
});
