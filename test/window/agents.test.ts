import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { isRunning } from '../cli/helpers.ts';
import { agentsIn, ownTmux, READY } from '../outside/terminal.ts';
import { installAgent } from '../rig/agents/index.ts';
import * as mock from '../rig/mock-model/index.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from './driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox();
const [app, api] = ['app', 'api'].map(sandbox.project);
const model = await mock.startMockModel();
installAgent(sandbox, 'claude', model, { trusted: [app, api] });
const ui = sharedWindow(sandbox, desktop);
const tmux = ownTmux(sandbox);

afterAll(async () => {
  tmux.close();
  await model.close();
});

const dialog = () => ui.page.getByRole('dialog');
const inDialog = (name: string) => dialog().getByRole('button', { name, exact: true });
const outside = (folder: string) => ui.page.getByRole('listitem', { name: `Claude Code in ~/${folder}` });
const say = (paste: string) => sandbox.call('session.press', { session: 'app', paste, keys: ['\r'] });
const session = () => sandbox.call('session.get', { session: 'app' });
/** The row names a command as soon as the agent takes it up, which is before it asks. */
const untilAsks = (text: string) =>
  ui.page.locator('[data-state=blocked] [data-status-line]').getByText(text).waitFor();

test('agents from other terminals are listed, and are ended or adopted after a confirmation', async () => {
  const [kept, other] = [tmux.open(app, 'claude'), tmux.open(api, 'claude')];
  await Promise.all([kept.untilShown(READY.claude), other.untilShown(READY.claude)]);
  await kept.prompt(model, 'remember the plum');
  await outside('app').getByText('You said: remember the plum').waitFor();
  const [{ pid }] = await agentsIn(sandbox, api);

  await ui.choose(outside('api'), 'End…');
  await dialog().getByText(`pid ${pid}`).waitFor();
  expect(isRunning(pid)).toBe(true);
  await inDialog('End agent').click();
  await other.untilShown('exited with');

  await outside('api').waitFor({ state: 'detached' });
  await outside('app').hover();
  await outside('app').getByRole('button', { name: 'Adopt…' }).click();
  await inDialog('Adopt').click();
  await ui.pane('app').getByText('You said: remember the plum').waitFor();
  await ui.page.getByText('Outside Muster').waitFor({ state: 'detached' });
  await sandbox.untilState('app', 'idle');
});

test('a request is shown whole before it is approved, and a later one is not approved in its place', async () => {
  const long = `touch second && echo ${'a-long-word '.repeat(30)}&& echo the-end`;
  model.on('make files', [mock.shell('touch first'), mock.shell(long), mock.shell('touch third')]);
  await say('make files');
  await untilAsks('Run touch first');
  await ui.choose(ui.row('app'), 'Approve…');
  await dialog().getByText('touch first').waitFor();
  await sandbox.json('session', 'approve', 'app');
  await untilAsks('Run touch second');
  await dialog().getByText('answered or withdrawn').waitFor();
  expect(await inDialog('Approve').isDisabled()).toBe(true);
  await inDialog('Cancel').click();

  await ui.choose(ui.row('app'), 'Approve…');
  await dialog().getByText(long).waitFor();
  await inDialog('Approve').click();
  await untilAsks('Run touch third');
  await ui.choose(ui.row('app'), 'Deny');
  await sandbox.untilState('app', 'idle');
  expect(['first', 'second', 'third'].filter((name) => existsSync(join(app, name)))).toEqual([
    'first',
    'second',
  ]);
});

test("a question's options are in the menu and the palette, and it takes the user's own words", async () => {
  const steps = [mock.ask('Which colour?', ['Red', 'Blue']), mock.ask('Which size?', ['Small', 'Large'])];
  model.on('paint it', [...steps, mock.ask('Which finish?', ['Matt', 'Gloss']), mock.say('Painted')]);
  await say('paint it');
  await expect.poll(session).toMatchObject({ question: { options: expect.arrayContaining(['Blue']) } });
  await untilAsks('Which colour?');
  await ui.choose(ui.row('app'), 'Blue');
  await untilAsks('Which size?');
  await ui.page.getByText('Search or run…').click();
  await dialog().getByText('Answer: Large').click();
  await expect.poll(session).toMatchObject({ question: { summary: 'Which finish?', freeform: 3 } });
  await ui.choose(ui.row('app'), 'Answer…');
  await dialog().getByLabel('Your own answer').fill('Satin');
  await inDialog('Send').click();
  await expect.poll(session).toMatchObject({ preview: 'Painted' });
  expect(
    model
      .requestFor('paint it')
      ?.toolResults.join()
      .match(/Red|Blue|Small|Large|Matt|Satin/g),
  ).toEqual(['Blue', 'Large', 'Satin']);
});

test('a fork opens beside its parent, and links back to it', async () => {
  await ui.choose(ui.row('app'), 'Fork');
  await ui.pane('app fork').getByText('Painted').waitFor();
  expect(await ui.boxes()).toEqual({ app: [0, 0, 50, 100], 'app fork': [50, 0, 50, 100] });
  await ui.button('Forked from app').click();
  await ui.untilFocused(ui.pane('app'));
  await sandbox.json('remove', 'app fork', '--force');
});

test('a session whose transcript is gone can start with a new conversation', async () => {
  const { conversationId } = await sandbox.call('session.stop', { session: 'app' });
  rmSync(join(sandbox.home, '.claude', 'projects'), { recursive: true });
  await ui.pane('app').getByRole('button', { name: 'Restart' }).click();
  await inDialog('Start with a new conversation').click();
  expect((await sandbox.untilState('app', 'idle')).conversationId).not.toBe(conversationId);
  await ui.row('app').click({ button: 'right' });
  await ui.page.getByRole('menuitem', { name: 'Stop' }).waitFor();
  expect(await ui.page.getByRole('menuitem', { name: 'Fork' }).count()).toBe(0);
  await ui.press('Escape');
});

test("the new-session form shows the agent's version, and passes a model on", async () => {
  await ui.button('New session').click();
  await dialog()
    .getByText(/Claude Code \d+\.\d+/)
    .waitFor();
  await dialog().getByLabel('Model').fill('claude-haiku-4-5');
  await dialog().getByLabel('Task').fill('say which model');
  await inDialog('Start session').click();
  await expect
    .poll(() => model.requestFor('say which model')?.body)
    .toMatchObject({ model: 'claude-haiku-4-5' });
});
