import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { member, TEAM_CONFIG } from '../messaging/team.ts';
import { axeViolations } from '../rig/axe.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { inRepositories } from '../worktrees/helpers.ts';
import { sharedWindow } from './driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox({ config: TEAM_CONFIG });
const { repo, sh } = inRepositories(sandbox);
const path = repo('shop', 'git branch fix/checkout');
let agents: Awaited<ReturnType<typeof member>>[];
beforeAll(async () => {
  for (const [title, group] of Object.entries({ alpha: 'api', beta: 'api', gamma: 'api', delta: 'web' }))
    await sandbox.call('session.add', { title, group, path, command: 'shell' });
  agents = [];
  for (const title of ['ann', 'bob']) agents.push(await member(sandbox, title, { tool: 'reporting' }));
});
const ui = sharedWindow(sandbox, desktop);

const ALL = 'api -alpha -beta -gamma web -delta team -ann -bob';
const untilOutline = (text) => expect.poll(async () => (await ui.outline()).join(' ')).toBe(text);
const untilCursor = (name) =>
  expect
    .poll(() => ui.page.getByRole('tree').evaluate((tree) => tree.ariaActiveDescendantElement?.ariaLabel))
    .toBe(name);
const untilInList = () => ui.untilFocused(ui.page.getByRole('tree'));
const untilDialog = (name) => ui.untilFocused(ui.page.getByRole('dialog', { name }));
const toast = (text) => ui.page.locator('[data-toast]', { hasText: text });
const firstOption = () => ui.page.getByRole('option').first();
const pick = async (...names) => {
  for (const name of names) await ui.row(name).click({ modifiers: ['Control'] });
};

async function search(text, expected) {
  await ui.press('ctrl+shift+p');
  await untilDialog('Search or run…');
  if (text) await ui.type(text);
  await firstOption().getByText(expected).first().waitFor();
}

async function run(text, expected = text) {
  await search(text, expected);
  await ui.press('Return');
}

async function dismiss() {
  await ui.press('Escape');
  await ui.page.getByRole('dialog').waitFor({ state: 'detached' });
}

describe("agent-deck's keys", () => {
  test('j, k, h and l move and fold, and r renames', async () => {
    await ui.press('ctrl+shift+l');
    await untilInList();
    await ui.type('jjjk');
    await untilCursor('beta');
    await ui.type('hh');
    await untilOutline('api web -delta team -ann -bob');
    await ui.type('l');
    await untilOutline(ALL);
    for (const [keys, name] of [
      ['r', 'back'],
      ['r', 'api'],
    ]) {
      await ui.type(keys);
      await ui.untilFocused(ui.page.getByRole('textbox', { name: 'Group name' }));
      await ui.type(`${name}\n`);
      await untilCursor(name);
    }
  });

  test('n starts from the row, and ? lists the keys of the sidebar first', async () => {
    await ui.type('n');
    await untilDialog('New session');
    expect(await ui.page.getByLabel('Group', { exact: true }).inputValue()).toBe('api');
    await dismiss();
    await untilInList();
    await ui.type('?');
    await untilDialog('Keyboard shortcuts');
    expect(await ui.page.getByRole('heading', { level: 3 }).first().innerText()).toContain('sidebar');
    expect((await ui.page.getByRole('heading', { level: 3 }).first().boundingBox()).width).toBeGreaterThan(
      250,
    );
    expect(await axeViolations(ui.app, '[role=dialog]')).toEqual([]);
    await dismiss();
  });

  test('the signs filter by state, and a row under the cursor outlasts its state', async () => {
    const release = await agents[0].occupy();
    await ui.type('!');
    await untilOutline('team -ann');
    release();
    await ui.row('ann').and(ui.page.locator('[data-state=finished]')).waitFor();
    await ui.type('#');
    await untilOutline('api -alpha -beta -gamma web -delta team -bob');
    await ui.type('@');
    await untilOutline('team -ann');
    await ui.type('$');
    await ui.page.getByText('No session matches.').waitFor();
    await ui.type('$');
    await untilOutline(ALL);
  });

  test('/ filters by text, also in a folded group, and Enter opens the first match', async () => {
    await sandbox.call('group.update', { group: 'web', collapsed: true });
    await ui.type('/');
    await ui.untilFocused(ui.page.getByRole('search'));
    await ui.type('TA web');
    await untilOutline('web -delta');
    await ui.press('Return');
    await ui.untilFocused(ui.pane('delta'));
    await ui.button('Clear the filter').click();
    await sandbox.call('group.update', { group: 'web', collapsed: false });
    await untilOutline(ALL);
  });

  test('d removes and M moves, and undo takes both back, with the pane', async () => {
    await ui.press('ctrl+shift+l');
    await untilInList();
    await ui.press('End', 'k', 'k', 'k');
    await untilCursor('delta');
    await ui.type('d');
    await toast('Removed “delta”').waitFor();
    await ui.press('Home', 'j', 'M');
    await untilDialog('Move to group…');
    await ui.type('later\n');
    await untilOutline('api -beta -gamma web team -ann -bob later -alpha');
    await ui.press('ctrl+z', 'ctrl+z');
    await untilOutline(`${ALL} later`);
    await ui.pane('delta').waitFor();
    await ui.press('End', 'd');
    await untilOutline(ALL);
  });

  test('the keyboard is back in the list after a confirmation, so undo does not go to a terminal', async () => {
    await ui.press('Home', 'd');
    await ui.button('Delete group').press('Enter');
    await toast('Deleted the group “api”').waitFor();
    await ui.press('ctrl+z');
    await untilOutline(ALL);
  });

  test('an undo that would overwrite a later change says so, and changes nothing', async () => {
    await ui.press('Home', 'j', 'J');
    await untilOutline(ALL.replace('-alpha -beta', '-beta -alpha'));
    await sandbox.json('group', 'move', 'alpha', 'web');
    await ui.press('ctrl+z');
    await toast('Nothing was undone').waitFor();
    expect((await sandbox.call('session.get', { session: 'alpha' })).group).toBe('web');
    await sandbox.call('session.move', { session: 'alpha', group: 'api', before: 'beta' });
    await untilOutline(ALL);
  });
});

test("m, s and G open a session's MCP servers, its skills, and the search of all conversations", async () => {
  await sandbox.call('session.add', { title: 'coder', group: 'team', path, command: 'claude' });
  await untilOutline(`${ALL} -coder`);
  await ui.press('End');
  for (const [key, title] of Object.entries({ m: /MCP servers of .*coder/, s: /Skills of .*coder/ })) {
    await ui.type(key);
    await untilDialog(title);
    await dismiss();
    await untilInList();
  }
  await sandbox.call('session.remove', { session: 'coder' });
  await ui.type('G');
  await ui.untilFocused(ui.page.getByRole('region', { name: 'History' }));
  await ui.press('Escape');
  await ui.untilFocused(ui.pane('delta'));
  await ui.press('ctrl+shift+l');
  await untilInList();
  await untilOutline(ALL);
});

describe('several sessions at once', () => {
  test('a range from the keyboard is pinned, archived and brought back', async () => {
    await ui.press('Home', 'j', 'j', 'shift+Down', 'p');
    await untilOutline(ALL.replace('-alpha -beta -gamma', '-beta -gamma -alpha'));
    await ui.type('pA');
    await untilOutline('api -alpha web -delta team -ann -bob Archived');
    await toast('Archived 2 sessions').getByRole('button', { name: 'Undo' }).click();
    await untilOutline(ALL);
  });

  test('a selection made with the mouse is dragged as one', async () => {
    await pick('alpha');
    await ui.row('gamma').click({ modifiers: ['Shift'] });
    await pick('beta');
    await ui.page.getByText('2 selected').waitFor();
    await ui.drag(ui.row('gamma'), ui.row('web'), [0.4, 0.5], ui.page.locator('[data-drop=into]'));
    await untilOutline('api -beta web -delta -alpha -gamma team -ann -bob');
    await ui.press('ctrl+shift+z');
    await untilOutline(ALL);
  });

  test('a filter takes what it hides out of the selection', async () => {
    await pick('alpha', 'gamma');
    await ui.press('ctrl+shift+k');
    await ui.untilFocused(ui.page.getByRole('search'));
    await ui.type('alpha');
    await ui.page.getByText('1 selected').waitFor();
    expect(await axeViolations(ui.app, 'nav')).toEqual([]);
    await ui.press('Escape');
    await untilOutline(ALL);
  });

  test('they start together, and a message reaches the agents among them but no shell', async () => {
    await pick('team');
    await ui.choose(ui.row('ann'), 'Start');
    await sandbox.untilState('alpha', 'idle');
    await ui.row('alpha').getByText('Idle').waitFor();
    await ui.choose(ui.row('ann'), 'Send message…');
    await ui.page.getByRole('textbox', { name: 'Message' }).fill('say hello');
    await ui.button('Send').click();
    for (const { prompts } of agents) await expect.poll(() => prompts().at(-1)).toContain('say hello');
    expect(await sandbox.call('message.list', { session: 'alpha', all: true })).toEqual([]);
  });

  test('they open side by side', async () => {
    await ui.button('Open selected sessions side by side').click();
    await expect
      .poll(ui.boxes)
      .toEqual({ alpha: [0, 0, 33, 100], ann: [33, 0, 33, 100], bob: [67, 0, 33, 100] });
  });
});

describe('what drags, from the keyboard', () => {
  test('a pane swaps, moves to an edge and is resized', async () => {
    await run('swap right', 'Swap with the pane to the right');
    await expect.poll(async () => (await ui.boxes()).alpha).toEqual([33, 0, 33, 100]);
    await ui.press('ctrl+shift+x');
    await untilDialog(/Where to/);
    await ui.type('below bob\n');
    await expect
      .poll(ui.boxes)
      .toEqual({ ann: [0, 0, 50, 100], bob: [50, 0, 50, 50], alpha: [50, 50, 50, 50] });
    await ui.press('ctrl+shift+backslash', 'Right', 'Right');
    await expect.poll(async () => (await ui.boxes()).ann[2]).toBeGreaterThan(50);
    await ui.press('Escape');
    await ui.untilFocused(ui.pane('alpha'));
  });

  test('a tab moves by key and by dragging', async () => {
    const tabs = ui.page.getByRole('tab');
    const untilTabs = (names) =>
      expect.poll(() => tabs.evaluateAll((all) => all.map((tab) => tab.ariaLabel))).toEqual(names);
    await ui.press('ctrl+shift+Prior');
    await untilTabs(['ann', 'delta']);
    await ui.drag(tabs.first(), tabs.last(), [0.4, 0.5], ui.page.locator('[role=tab][data-drop]'));
    await untilTabs(['delta', 'ann']);
  });
});

describe('the palette', () => {
  test('opens on what was used last, which leads back to the session before', async () => {
    await run('gamma');
    await ui.untilFocused(ui.pane('gamma'));
    await run('beta');
    await ui.untilFocused(ui.pane('beta'));
    await search('', 'gamma');
    expect(await axeViolations(ui.app, '[role=dialog]')).toEqual([]);
    await ui.press('Return');
    await ui.untilFocused(ui.pane('gamma'));
  });

  test('opens a session beside the focused one with Shift+Enter', async () => {
    await search('@beta', 'beta');
    await ui.press('shift+Return');
    await expect
      .poll(async () => Object.keys(await ui.boxes()))
      .toEqual(expect.arrayContaining(['beta', 'gamma']));
    await ui.press('ctrl+shift+w');
    await ui.untilFocused(ui.pane('gamma'));
  });

  test('folds every group, and a key steps through the sessions that are left in the list', async () => {
    await run('fold all', 'Fold all groups');
    await untilOutline('api web team');
    await ui.row('api').click();
    await untilOutline('api -alpha -beta -gamma web team');
    await ui.press('ctrl+alt+Next');
    await ui.untilFocused(ui.pane('alpha'));
  });

  test('goes to a group, and to the session on a branch', async () => {
    await run('#web', 'web');
    await untilInList();
    await untilCursor('web');
    await ui.row('delta').waitFor();
    await run(`:${sh(path, 'git branch --show-current')}`, /shop · Open/);
    await ui.untilFocused(ui.page.locator('[data-focused=true]'));
  });

  test('starts a session on a branch that has none, in a worktree', async () => {
    await run('fix/che', /Start a session/);
    await untilDialog('New session');
    await ui.page.getByRole('radio', { name: 'Shell' }).check({ force: true });
    await ui.page.getByLabel('Existing branch').press('Enter');
    await ui.pane('fix/checkout').waitFor();
    const session = await sandbox.call('session.get', { session: 'fix/checkout' });
    expect(sh(session.path, 'git branch --show-current')).toBe('fix/checkout');
  });
});

test('a folder dropped on a group offers a session there, and a file is explained', async () => {
  const folder = join(sandbox.home, "it's a folder");
  mkdirSync(folder);
  writeFileSync(join(folder, 'note'), '');
  const debug = await ui.page.context().newCDPSession(ui.page);
  const box = await ui.row('web').boundingBox();
  async function drop(file) {
    const at = { x: box.x + 60, y: box.y + 10, data: { items: [], files: [file], dragOperationsMask: 1 } };
    for (const type of ['dragEnter', 'dragOver'])
      await debug.send('Input.dispatchDragEvent', { type, ...at });
    await ui.page.getByText('Drop a folder to start a session in web').waitFor();
    await debug.send('Input.dispatchDragEvent', { type: 'drop', ...at });
  }
  await drop(join(folder, 'note'));
  await toast('Drop a folder here').waitFor();
  await drop(folder);
  await untilDialog('New session');
  await ui.page.getByLabel('Folder', { exact: true }).press('Enter');
  await ui.pane("it's a folder").waitFor();
  expect(await sandbox.call('session.get', { session: folder })).toMatchObject({ group: 'web' });
});

describe('changing keys', () => {
  const command = (name) => ui.page.getByRole('group', { name, exact: true });
  const written = () => readFileSync(sandbox.paths.config, 'utf8');
  const inMenuBar = (label) =>
    ui.app.electron.evaluate(
      ({ Menu }, wanted) =>
        Menu.getApplicationMenu()
          .items.flatMap(({ submenu }) => submenu.items)
          .find((item) => item.label === wanted).accelerator,
      label,
    );

  async function record(name, button, keys) {
    await command(name).getByRole('button', { name: button }).press('Enter');
    await ui.untilFocused(ui.page.getByLabel('Press the new keys'));
    if (keys) await ui.press(keys);
  }

  test('pressing keys in Settings rebinds a command, and menus and hints follow', async () => {
    await run('change keys', 'Change keys');
    await ui.page.getByLabel('Find a command or key').fill('new');
    await record('New group', 'Change Ctrl+Shift+G', 'g');
    await command('New group').getByText('g is needed for typing').waitFor();
    expect(await axeViolations(ui.app, 'main')).toEqual([]);
    await ui.press('F6');
    await ui.page.getByTitle('New group (F6)').waitFor();
    await expect.poll(() => inMenuBar('New group')).toBe('F6');
    expect(written()).toContain('group_new = "F6"');
    await ui.press('F6');
    await ui.untilFocused(ui.page.getByRole('textbox', { name: 'Group name' }));
    await ui.press('Escape');
  });

  test('keys that another command has are taken from it only on request, and a reset gives them back', async () => {
    await record('New group', 'Change F6', 'ctrl+shift+t');
    await command('New group').getByText('Ctrl+Shift+T is the key of “New tab”.').waitFor();
    expect(written()).toContain('group_new = "F6"');
    await ui.press('Return');
    await ui.page.getByTitle('New group (Ctrl+Shift+T)').waitFor();
    expect(written()).toContain('tab_new = ""');

    await command('New tab').getByRole('button', { name: 'Reset' }).click();
    await ui.button('Use it here').click();
    await expect.poll(written).toContain('group_new = ""');
    expect(written()).not.toContain('tab_new');
  });

  test('a key of the sidebar is removed, and all are reset', async () => {
    await record('New session…', 'Change n, in the sidebar');
    await ui.button('Remove this key').click();
    await expect.poll(written).toMatch(/\[sidebar_keys]\s+session_new = ""/);
    await ui.button('Reset all').click();
    await ui.page.getByRole('dialog').getByRole('button', { name: 'Reset all' }).click();
    await ui.page.getByTitle('New group (Ctrl+Shift+G)').waitFor();
    expect(written().trim()).toBe(TEAM_CONFIG.trim());
  });

  test('a clash written by hand is told, and text that is no key gets its line', async () => {
    sandbox.writeConfig('[keys]\napp_shortcuts = "shift+ctrl+t"\n');
    await ui.page.getByRole('alert').getByText('both keys.app_shortcuts and keys.tab_new').waitFor();
    await ui.press('ctrl+shift+t');
    await untilDialog('Keyboard shortcuts');
    await ui.type('keyboard');
    await expect.poll(() => ui.page.getByRole('definition').allInnerTexts()).toEqual(['Ctrl+Shift+T', '?']);
    await dismiss();
    sandbox.writeConfig('[keys]\n\napp_shortcuts = "Ctrl+Shfit+T"\n');
    await ui.page
      .getByRole('alert')
      .getByText(/line 3: .*"Ctrl\+Shfit\+T" is not a key/)
      .waitFor();
  });
});
