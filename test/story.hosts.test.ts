import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { BURST_MS } from '../src/main/desktop/announcer.ts';
import { focusedPane, screenOf } from './desktop/helpers.ts';
import { type App, until } from './rig/desktop.ts';
import { done, gate, say, shell } from './rig/mock-model/index.ts';
import { processesMentioning } from './rig/processes.ts';
import { testShop } from './rig/shop.ts';
import { SUITE_HOSTS } from './rig/suite.ts';
import { testApp } from './rig/test-desktop.ts';
import { paneOf, rowOf, WindowDriver } from './window/driver.ts';

const SUMMARY = 'Added the login route & its tests';
const LONG_REPLY = Array.from({ length: 120 }, (_, n) => `Step ${n + 1} of the work.`).join('\n\n');
const CLAUDE_IS_READY = 'manual mode on';

async function startClaude(app: App, title, task = '') {
  await app.page.keyboard.press('Control+Shift+N');
  const dialog = app.page.getByRole('dialog', { name: 'New session' });
  await dialog.getByRole('radio', { name: 'Claude Code' }).check();
  await dialog.getByLabel('Folder').fill('~/shop');
  await dialog.getByLabel('Title').fill(title);
  await dialog.getByLabel('Task', { exact: true }).fill(task);
  await dialog.getByLabel('Own worktree').uncheck();
  await dialog.getByRole('button', { name: 'Start session' }).click();
  await expect.poll(() => focusedPane(app)).toBe(title);
}

/** Claude Code ignores an Enter that closely follows typing or a new dialog. */
async function enterUntil(app: App, isTaken) {
  await expect.poll(() => isTaken() || app.page.keyboard.press('Enter'), { interval: 400 }).toBeTruthy();
}

/** What agents' hooks have left for an engine to read. */
const spooled = (sandbox) =>
  readdirSync(sandbox.paths.spool, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join();

const paneBoxes = (app: App) =>
  Promise.all(['api', 'tests'].map((title) => paneOf(app, title).boundingBox()));

describe.each(SUITE_HOSTS)('with the real Claude Code on the %s host', (host) => {
  test('two agents run from first start to the DONE notification, and outlive the app', async () => {
    const { model, desktop, sandbox, project } = await testShop(host);
    const { notifications, tray } = desktop;
    const [apiWork, testsWork] = [gate(), gate()];
    model.on('add a login route', [apiWork, say(LONG_REPLY), done('ok', SUMMARY)]);
    model.on('write the report', [testsWork, shell('touch report.txt'), say('The report is written.')]);
    const screenshot = (name) => desktop.screenshot(join('test-results', `story-${host}-${name}.png`));
    const agents = async () =>
      (await sandbox.call('session.list', {})).map(({ title, group, terminalId }) => ({
        title,
        group,
        terminalId,
      }));

    // Start Claude Code, split the pane and start a second agent.
    let app = await testApp(sandbox, desktop);
    await app.page.getByRole('button', { name: 'New session' }).first().waitFor();
    await startClaude(app, 'api');
    await desktop.xdotool('key', 'ctrl+shift+d');
    await app.page.getByRole('region', { name: 'Empty pane' }).waitFor();
    await startClaude(app, 'tests');
    expect(await sandbox.call('engine.doctor', {})).toMatchObject({ terminalHost: host, pid: app.pid });

    // Drag both into a group.
    await desktop.xdotool('key', 'ctrl+shift+g');
    await app.page.getByRole('tree').getByRole('textbox').fill('backend');
    await app.page.keyboard.press('Enter');
    // The lower one first: two quick presses on one spot would be a double click.
    for (const title of ['tests', 'api']) {
      const group = rowOf(app, 'backend');
      await Object.assign(new WindowDriver(sandbox, desktop), { app }).drag(
        rowOf(app, title),
        group,
        [0.4, 0.5],
        group.and(app.page.locator('[data-drop=into]')),
      );
      await expect.poll(() => rowOf(app, title).getAttribute('data-in-group')).toBe('backend');
    }

    // Switch panes from the keyboard, and give each a task.
    for (const [title, keys, task] of [
      ['api', 'ctrl+shift+Left', 'add a login route'],
      ['tests', 'ctrl+shift+2', 'write the report'],
    ]) {
      await desktop.xdotool('key', keys);
      await expect.poll(() => focusedPane(app)).toBe(title);
      await expect.poll(() => screenOf(app, title)).toContain(CLAUDE_IS_READY);
      await desktop.xdotool('type', task);
      await expect.poll(() => screenOf(app, title)).toContain(task);
      await enterUntil(app, () => model.requestFor(task));
      await sandbox.untilState(title, 'working');
    }
    const [running, layout] = [await agents(), await paneBoxes(app)];
    expect(layout[0].x + layout[0].width).toBeLessThanOrEqual(layout[1].x);

    // Close the window. The tray shows that one needs permission.
    await app.closeWindow();
    testsWork.release();
    await expect.poll(tray.menu).toContainEqual(expect.stringMatching(/^◆ tests: .*touch report\.txt/));
    expect(await tray.tooltip()).toBe('Muster: 1 session needs you');
    await notifications.waitFor('tests needs you');

    // The other ends its turn. A notification shows the summary, and a click opens that pane.
    await pause(BURST_MS); // Any sooner, and the two notifications would merge.
    apiWork.release();
    const notification = await notifications.waitFor(SUMMARY);
    expect(notification).toMatchObject({ title: 'api is done', body: SUMMARY });
    await screenshot('notified');
    await notifications.click(notification);
    await expect.poll(app.isOnScreen).toBe(true);
    await expect.poll(() => focusedPane(app)).toBe('api');
    await sandbox.untilState('api', 'idle');
    await expect.poll(() => screenOf(app, 'api')).toContain('Step 120 of');
    await screenshot('opened');
    await notifications.waitFor('tests needs you');

    // Quit and reopen: both are still running, with their scrollback, in the same layout.
    await tray.choose('Quit');
    expect(await app.ended()).toBe(0);
    app = await testApp(sandbox, desktop);
    await expect.poll(() => screenOf(app, 'api')).toContain('Step 120 of');
    await expect.poll(() => screenOf(app, 'tests')).toContain('Do you want to proceed?');
    expect(await agents()).toEqual(running);
    expect(await paneBoxes(app)).toEqual(layout);
    expect(await focusedPane(app)).toBe('api');
    await screenshot('reopened');

    expect(await screenOf(app, 'api')).not.toContain('Step 1 of');
    await paneOf(app, 'api').hover();
    await expect
      .poll(() => app.page.mouse.wheel(0, -1000).then(() => screenOf(app, 'api')))
      .toContain('Step 1 of');

    // The question is still up, and can be answered.
    await tray.choose('tests');
    await expect.poll(() => focusedPane(app)).toBe('tests');
    await enterUntil(app, () => existsSync(join(project, 'report.txt')));
    await sandbox.untilState('tests', 'idle');
    await expect.poll(tray.tooltip).toBe('Muster: no session needs you');
    expect((await notifications.all()).map(({ title }) => title)).toEqual(['tests needs you', 'api is done']);
  });

  test('kill -9 of the app loses no session and no DONE', async () => {
    const { model, desktop, sandbox } = await testShop(host);
    const work = gate();
    model.on('add a login route', [work, say('All set.'), done('ok', SUMMARY)]);
    let app = await testApp(sandbox, desktop);
    await app.page.getByRole('button', { name: 'New session' }).first().waitFor();
    await startClaude(app, 'api', 'add a login route');
    await until('the task to reach the model', () => model.requestFor('add a login route'));
    const { id, terminalId } = await sandbox.untilState('api', 'working');
    // Were its pane in focus at the next start, it would rightly raise no notification.
    await app.page.keyboard.press('Control+Shift+T');
    await until(
      'the layout to be saved',
      async () => (await sandbox.call('workspace.get', {})).layout?.tabs.length === 2,
    );

    await app.kill();
    work.release();
    await until('the Stop hook', () => spooled(sandbox).includes(SUMMARY));
    expect(processesMentioning(sandbox.root).filter(({ text }) => text.includes('serve.cjs'))).toEqual([]);

    app = await testApp(sandbox, desktop);
    expect(await desktop.notifications.waitFor(SUMMARY)).toMatchObject({
      title: 'api is done',
      body: SUMMARY,
    });

    // After a second crash it is still unseen, and is not announced again.
    await app.kill();
    app = await testApp(sandbox, desktop);
    await desktop.tray.choose(`✓ api: ${SUMMARY}`);
    await expect.poll(() => screenOf(app, 'api')).toContain('All set.');
    expect(await sandbox.untilState('api', 'idle')).toMatchObject({ id, terminalId });
    await app.closeWindow();
    await sandbox.call('session.add', { title: 'marker', path: sandbox.home, command: 'false', start: true });
    await desktop.notifications.waitFor('marker failed');
    expect((await desktop.notifications.all()).map(({ title }) => title)).toEqual([
      'api is done',
      'marker failed',
    ]);
  });
});
