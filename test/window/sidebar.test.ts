import { beforeAll, expect, test } from 'vitest';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from './driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const path = sandbox.project('app');
const add = (title, group) => sandbox.call('session.add', { title, group, path, command: 'shell' });
beforeAll(async () => {
  for (const title of ['a', 'b', 'c']) await add(title);
});
const ui = sharedWindow(sandbox, desktop);

const untilOutline = (text) => expect.poll(async () => (await ui.outline()).join(', ')).toBe(text);

async function drop(source, target, place) {
  const height = { before: 0.12, into: 0.5, after: 0.88 }[place];
  await ui.drag(
    ui.row(source),
    ui.row(target),
    [0.4, height],
    ui.row(target).and(ui.page.locator(`[data-drop=${place}]`)),
  );
}

async function name(label, text) {
  await ui.untilFocused(ui.page.getByRole('textbox', { name: label }));
  await ui.type(`${text}\n`);
}

test('groups are made in place, at the top level or inside another', async () => {
  await ui.button('New group').click();
  await name('Group name', 'api');
  await ui.choose(ui.row('api'), 'New group inside');
  await name('Group name', 'auth');
  await ui.row('auth').waitFor();
  await ui.press('ctrl+shift+g');
  await name('Group name', 'web');
  await untilOutline('My Sessions, -a, -b, -c, api, -auth, web');
});

test('sessions are dragged into groups and into order', async () => {
  await drop('a', 'auth', 'into');
  await untilOutline('My Sessions, -b, -c, api, -auth, --a, web');
  await drop('c', 'a', 'before');
  await untilOutline('My Sessions, -b, api, -auth, --c, --a, web');
  await drop('b', 'c', 'after');
  await untilOutline('api, -auth, --c, --b, --a, web');
});

test('groups are dragged into order and into one another', async () => {
  await drop('web', 'api', 'before');
  await untilOutline('web, api, -auth, --c, --b, --a');
  await drop('auth', 'web', 'into');
  await untilOutline('web, -auth, --c, --b, --a, api');
  expect((await sandbox.call('session.get', { session: 'a' })).group).toBe('web/auth');
});

test('the keyboard alone folds, reorders, renames and moves', async () => {
  await ui.press('ctrl+shift+l');
  await ui.untilFocused(ui.page.getByRole('tree'));
  await ui.press('End', 'alt+Up');
  await untilOutline('api, web, -auth, --c, --b, --a');
  await ui.press('End', 'F2');
  await name('Session title', '<b>x</b>');
  await ui.row('<b>x</b>').getByText('<b>x</b>').waitFor();
  await ui.press('shift+F10');
  await ui.untilFocused(ui.page.getByRole('menu'));
  await ui.type('mo');
  await ui.untilFocused(ui.page.getByRole('menuitem', { name: 'Move to group…' }));
  await ui.press('Return');
  await ui.untilFocused(ui.page.getByRole('dialog'));
  await ui.type('api\n');
  await untilOutline('api, -<b>x</b>, web, -auth, --c, --b');
  await ui.press('End', 'Left', 'Left');
  await untilOutline('api, -<b>x</b>, web, -auth');
  await ui.press('Escape');
});

test('a refused change is told in a toast, and changes nothing', async () => {
  await ui.choose(ui.row('api'), 'Rename');
  await name('Group name', 'web');
  await ui.page.getByRole('alert').getByText(/web/).waitFor();
  await untilOutline('api, -<b>x</b>, web, -auth');
});

test("a refusal gives the window's next step, and the command its own", async () => {
  await ui.choose(ui.row('api'), 'Rename');
  await name('Group name', 'web/api');
  await ui.page.getByRole('alert').getByText('To nest it, drag it onto another group.').waitFor();
  await expect(sandbox.call('group.rename', { group: 'api', name: 'web/api' })).rejects.toThrow(
    'muster group change',
  );

  for (const request of [
    ['group.delete', { group: 'web' }],
    ['group.delete', { group: 'gone' }],
    ['session.stop', { session: 'gone' }],
  ]) {
    const { error } = await ui.page.evaluate((sent) => muster.call(...sent), request);
    expect(error.message).not.toMatch(/muster |--/);
  }
});

test('deleting a group asks first, and keeps its sessions', async () => {
  await ui.choose(ui.row('auth'), 'Delete');
  await ui.page.getByRole('dialog').getByText('move to “web”').waitFor();
  await ui.button('Delete group').click();
  await untilOutline('api, -<b>x</b>, web, -c, -b');
});

test('an archived session is kept apart until it is brought back', async () => {
  await ui.choose(ui.row('c'), 'Archive');
  await ui.row('Archived').click();
  await untilOutline('api, -<b>x</b>, web, -b, Archived, -c');
  await ui.choose(ui.row('c'), 'Unarchive');
  await untilOutline('api, -<b>x</b>, web, -c, -b');
});

test('the default group shows again once it holds a session', async () => {
  await add('stray');
  await untilOutline('My Sessions, -stray, api, -<b>x</b>, web, -c, -b');
});

test('a row names a command line in place of "shell", and never repeats its title', async () => {
  await add('shell');
  await sandbox.call('session.add', { title: 'server', path, command: 'npm start' });
  await expect.poll(() => ui.row('server').innerText()).toMatch(/^server\s+npm start\s/);
  expect((await ui.row('shell').innerText()).match(/shell/g)).toHaveLength(1);
});

test('a long list keeps only the rows in view in the page, and the last is one key away', async () => {
  await Promise.all(Array.from({ length: 150 }, (_, index) => add(`bulk ${index}`, 'api')));
  await ui.page.getByText('156 sessions').waitFor();
  expect((await ui.outline()).length).toBeLessThan(40);
  await ui.press('ctrl+shift+l');
  await ui.untilFocused(ui.page.getByRole('tree'));
  await ui.press('End', 'Return');
  await ui.pane('b').getByText('Not started yet').waitFor();
});

test('the sidebar hides and comes back', async () => {
  await ui.press('ctrl+shift+b');
  await untilOutline('');
  await ui.button('Show or hide the sidebar').click();
  await ui.row('b').waitFor();
});
