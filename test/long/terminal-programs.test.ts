import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { AGENTS, installAgent } from '../rig/agents/index.ts';
import { say, startMockModel } from '../rig/mock-model/index.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { SAMPLE_IMAGE, terminalIn } from '../terminals/screen.ts';
import { sharedWindow } from '../window/driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const model = await startMockModel();
afterAll(model.close);
const path = sandbox.project('app');
for (const agent of AGENTS) installAgent(sandbox, agent, model, { trusted: [path] });
appendFileSync(join(sandbox.home, '.profile'), 'export EDITOR=vim\n');
writeFileSync(
  join(path, 'notes.txt'),
  Array.from({ length: 300 }, (_, at) => `note ${at + 1} 日本 end\n`).join(''),
);
copyFileSync(SAMPLE_IMAGE, join(path, 'My Screenshot.png'));
const ui = sharedWindow(sandbox, desktop);
const screen = terminalIn(ui, sandbox);
const { rows, untilRow, untilText, placeOf } = screen;
afterEach(({ task }) => task.result?.state === 'fail' && shot(`failed-${task.id}`));
const shot = (name) => ui.page.screenshot({ path: `test-results/terminal-${name}.png` });

async function open(title, command = title) {
  await sandbox.call('session.add', { title, command, path, start: true });
  await screen.show(title);
}

/** Not in the tree of the folder's files, which Gemini CLI sends too. */
const PATHS = /(?<!─My )Screenshot\.png|pasted\/image-/g;
/** Claude Code and Codex send the images. OpenCode knows that the mock model takes none, and the others send paths. */
const SIGN_OF_IMAGE = { gemini: PATHS, pi: PATHS, opencode: /does not support image/g };

const bodyWith = (text) =>
  model.requests.map(({ body }) => JSON.stringify(body)).find((body) => body.includes(text));

describe.each(AGENTS)('%s', (agent) => {
  const promptWith = (text) => expect.poll(() => model.requestFor(text)?.prompt.trim());

  async function submit(lastTyped) {
    await untilText(lastTyped);
    // Gemini CLI takes an Enter right after other keys for part of a paste.
    await expect
      .poll(async () => bodyWith(lastTyped) ?? void (await ui.press('Return')), { interval: 1000 })
      .toBeDefined();
    await expect
      .poll(async () => (await sandbox.call('session.get', { session: agent })).state)
      .toMatch(/idle|finished/);
  }

  test('takes Shift+Enter for one new line, and its reply lines up', async () => {
    const table = '| State | Name |\n| - | - |\n| ⚠️ | warn |\n| ✅ | 日本語 |\n| ❤️ | love |';
    model.on(`second-${agent}`, [say(`See notes.txt:12 for it.\n\n${table}`)]);
    await open(agent);
    await sandbox.untilState(agent, 'idle');
    await ui.type('first');
    await untilText('first');
    await ui.press('shift+Return');
    await ui.type(`second-${agent}`);
    await submit(`second-${agent}`);
    await promptWith(`second-${agent}`).toBe(`first\nsecond-${agent}`);
    await untilText('love');
    await expect.poll(() => screen.linkAt('notes.txt')).toBe('~/app/notes.txt');
    await shot(agent);
  });

  test('takes a dropped file and a pasted image', async () => {
    await screen.drop([join(path, 'My Screenshot.png')]);
    await untilText(/Screenshot|Image/);
    await screen.copyImage(SAMPLE_IMAGE);
    await ui.press('ctrl+shift+v');
    await untilText(/pasted|Image.*Image/);
    await ui.type(` look-${agent}`);
    await untilText(`look-${agent}`);
    await shot(`${agent}-images`);
    await submit(`look-${agent}`);
    expect(bodyWith(`look-${agent}`).match(SIGN_OF_IMAGE[agent] ?? /iVBORw0KGgo/g)).toHaveLength(2);
    await sandbox.call('session.stop', { session: agent });
  });
});

test('vim opens at a clicked line and column, takes the mouse and a paste, and leaves no pane', async () => {
  await open('shell');
  await ui.type('clear; echo notes.txt:150:6\n');
  await untilRow('notes.txt:150:6');
  await expect.poll(() => screen.linkAt('notes.txt')).toBe('~/app/notes.txt');
  await screen.clickWithCtrl();
  await untilText(/150,6/);
  await ui.type(':set mouse=a ttymouse=sgr autoindent\n');
  await ui.type(':echo "set" . "tled"\n');
  await untilText('settled');
  await ui.page.mouse.click(...(await placeOf('note 148')));
  await untilText(/148,\d/);
  await screen.setClipboard('  one\n  two\n');
  await ui.type('0i');
  await untilText('INSERT');
  await ui.press('ctrl+shift+v');
  await untilRow('  two');
  await ui.press('Escape');
  await shot('vim');
  await ui.type(':wq\n');
  await expect.poll(() => ui.page.locator('[data-pane-id]').count()).toBe(1);
  expect(readFileSync(join(path, 'notes.txt'), 'utf8')).toContain('\n  one\n  two\nnote 148');
});

test('less scrolls with the wheel, and gives the shell’s screen back', async () => {
  await ui.untilFocused(screen.terminal());
  await ui.type('less notes.txt\n');
  await untilRow('note 1 日本 end');
  await screen.terminal().hover();
  await expect.poll(() => ui.page.mouse.wheel(0, 120).then(rows)).not.toContain('note 1 日本 end');
  await ui.press('ctrl+shift+f');
  await ui.page.getByRole('textbox', { name: 'Find' }).fill('2 日本');
  await ui.page.getByText(/1 of \d/).waitFor();
  await shot('less');
  await ui.press('Escape');
  await ui.untilFocused(screen.terminal());
  await ui.type('q');
  await untilRow('notes.txt:150:6');
});

test('htop still takes clicks after the app is reopened', async () => {
  await ui.type('htop\n');
  await untilText('F10Quit');
  await ui.reopen();
  await untilText('F10Quit');
  await shot('htop');
  await ui.page.mouse.click(...(await placeOf('Quit')));
  await untilRow('notes.txt:150:6');
});
