import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFailed, test } from 'vitest';
import { agentsIn } from '../outside/terminal.ts';
import { AGENTS, installAgent } from '../rig/agents/index.ts';
import { axeViolations } from '../rig/axe.ts';
import { ask, gate, httpError, say, shell, startMockModel, tool } from '../rig/mock-model/index.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';
import { inboxOf } from '../inbox/driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const model = await startMockModel();
const [app, lone, untrusted] = ['app', 'lone', 'untrusted'].map(sandbox.project);
for (const agent of AGENTS) installAgent(sandbox, agent, model, { trusted: [app, lone] });
const ui = sharedWindow(sandbox, desktop);
const inbox = inboxOf(ui);
afterAll(model.close);

const file = (name: string) => join(app, name);
const OLD = 'const host = "db";\nconst port = 80;\nconst retries = 3;\n';
const REPLY = '## Plan\n\n| Step | Risk |\n|---|---|\n| `migrate` | **low** |\n\n<b>Shall I?</b>';

/** Each agent stays at work once it has its answer, so that nothing new comes in. */
const busy = gate();
const edit = (name: string) => ({
  file_path: file(name),
  old_string: 'port = 80',
  new_string: 'port = 8080',
});
const SESSIONS = {
  'claude edit': ['blocked', tool('Read', { file_path: file('claude.ts') }), tool('Edit', edit('claude.ts'))],
  'gemini edit': ['blocked', tool('replace', { ...edit('gemini.ts'), instruction: 'Move the port' })],
  'codex command': ['blocked', shell('touch denied')],
  'pi command': ['blocked', shell('touch approved')],
  'claude question': ['blocked', ask('Which colour?', ['Red', 'Blue'])],
  'opencode question': ['blocked', ask('Which store?', ['MySQL', 'Redis'])],
  'codex trust': ['blocked'],
  'codex error': ['failed', httpError(400, { message: 'The model is overloaded.' })],
  'pi exit': ['finished', say('I will remember the plum.')],
  'claude reply': ['finished', say(REPLY)],
} as const;
type Title = keyof typeof SESSIONS;

const taskOf = (title: Title) => `Do the ${title} task`;
const resultsOf = (title: Title) => model.requestFor(taskOf(title))?.toolResults.at(-1);

async function start(title: Title) {
  const [state, ...steps] = SESSIONS[title];
  model.on(taskOf(title), state === 'blocked' ? [...steps, busy] : steps);
  const path = { 'codex trust': untrusted, 'pi exit': lone }[title as string] ?? app;
  const command = title.split(' ')[0];
  await sandbox.call('session.add', {
    title,
    path,
    command,
    task: taskOf(title),
    assertDone: false,
    start: true,
  });
  await sandbox.untilState(title, state);
}

/** What the user sees of each item, and then presses. */
const TURNS: Record<Title, () => Promise<unknown>> = {
  async 'claude edit'() {
    expect(await inbox.changes()).toEqual(['2−const port = 80;', '2+const port = 8080;']);
    expect(await axeViolations(ui.app, 'article')).toEqual([]);
    await press('claude edit', 'y');
  },
  async 'gemini edit'() {
    expect(await inbox.changes()).toEqual(['2−const port = 80;', '2+const port = 8080;']);
    await press('gemini edit', 'y');
  },
  async 'codex command'() {
    expect(await inbox.item().locator('pre').textContent()).toBe('touch denied');
    await press('codex command', 'n');
  },
  async 'pi command'() {
    expect(await inbox.item().locator('pre').textContent()).toContain('touch approved');
    await press('pi command', 'y');
  },
  async 'claude question'() {
    await inbox.item().getByRole('button', { name: 'Blue Choose Blue' }).waitFor();
    await press('claude question', '2');
  },
  async 'opencode question'() {
    await inbox.item().getByRole('button', { name: 'Redis' }).waitFor();
    await write('Your own answer', 'Postgres, as before\n');
  },
  async 'codex trust'() {
    await inbox.item().getByRole('button', { name: 'Trust and continue' }).waitFor();
    await press('codex trust', '1');
  },
  async 'codex error'() {
    await inbox.item().getByText('The model is overloaded.').waitFor();
    await press('codex error', 'r');
  },
  async 'pi exit'() {
    await inbox
      .item()
      .getByText(/Killed by SIGKILL|Exited with code 137/)
      .waitFor();
    await press('pi exit', 'r');
  },
  async 'claude reply'() {
    await inbox.item().getByRole('heading', { name: 'Plan' }).waitFor();
    expect(await inbox.item().getByRole('cell').allTextContents()).toEqual(['migrate', 'low']);
    await inbox.item().getByText('<b>Shall I?</b>').waitFor();
    await write('Reply', 'Yes, and not on a Friday\n');
  },
};

async function press(title: Title, key: string) {
  await inbox.untilSettled(title);
  await ui.press(key);
}

async function write(label: string, text: string) {
  await inbox.item().getByLabel(label).waitFor();
  await ui.press('r');
  await ui.untilFocused(inbox.item().getByLabel(label));
  await ui.type(text);
}

test('an inbox of ten mixed items is cleared by keyboard, and each agent gets its answer', async () => {
  onTestFailed(async () => {
    await desktop.screenshot('test-results/failed-inbox.png');
    console.error(await sandbox.call('inbox.list', {}));
  });
  for (const name of ['claude.ts', 'gemini.ts']) writeFileSync(file(name), OLD);
  const waiting = Object.keys(SESSIONS) as Title[];
  const startNext = async () => {
    for (let title = waiting.shift(); title; title = waiting.shift()) await start(title);
  };
  await Promise.all([startNext(), startNext()]);
  const { conversationId } = await sandbox.call('session.get', { session: 'pi exit' });
  await sandbox.call('inbox.markRead', { item: 'pi exit' });
  process.kill((await agentsIn(sandbox, lone))[0].pid, 'SIGKILL');
  await sandbox.untilState('pi exit', 'failed');
  model.on('Carry on from where it stopped', [busy]);
  model.on('not on a Friday', [busy]);
  // The screen adds its options a moment after the hook.
  await expect
    .poll(async () =>
      (await sandbox.call('session.list', {})).filter((one) => one.question && !one.question.options),
    )
    .toEqual([]);

  await inbox.open();
  await expect
    .poll(() =>
      inbox
        .page()
        .getByRole('option')
        .evaluateAll((rows) => rows.map((row) => row.dataset.kind).join(' ')),
    )
    .toBe('permission permission permission permission question question dialog failure failure finished');
  for (const title of (await inbox.titles()) as Title[]) {
    await inbox.untilSettled(title);
    await TURNS[title]();
  }
  await inbox.page().getByRole('heading', { name: 'Nothing needs you' }).waitFor();

  const edited = OLD.replace('80', '8080');
  for (const name of ['claude.ts', 'gemini.ts'])
    await expect.poll(() => readFileSync(file(name), 'utf8')).toBe(edited);
  await expect.poll(() => existsSync(file('approved'))).toBe(true);
  await sandbox.untilState('codex command', 'idle');
  expect(existsSync(file('denied'))).toBe(false);
  await expect.poll(() => resultsOf('claude question')).toContain('"Blue"');
  await expect.poll(() => resultsOf('opencode question')).toContain('"Postgres, as before"');
  await expect.poll(() => model.requestFor(taskOf('codex trust'))).toBeDefined();
  await expect.poll(() => model.requestFor('Carry on')?.prompt).toContain(taskOf('codex error'));
  await expect
    .poll(() => model.requestFor('not on a Friday'))
    .toMatchObject({ prompts: [taskOf('claude reply'), 'Yes, and not on a Friday'] });
  expect(await sandbox.untilState('pi exit', 'idle')).toMatchObject({ conversationId });
  await expect
    .poll(() => sandbox.call('session.paneText', { session: 'pi exit' }))
    .toMatchObject({ text: expect.stringContaining('remember the plum') });
  expect((await sandbox.call('inbox.list', {})).items).toEqual([]);
  expect(await ui.page.getByRole('alert').allTextContents()).toEqual([]);
}, 180_000);
