import { expect, test } from 'vitest';
import { sharedSubject } from '../agents/real-agent.ts';
import { claude } from '../conformance/profiles/claude.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedWindow } from '../window/driver.ts';

const desktop = await sharedDesktop();
const agent = await sharedSubject(claude);
const { sandbox, model } = agent;
const ui = sharedWindow(sandbox, desktop);
const untilInList = () => ui.untilFocused(ui.page.getByRole('tree'));

test('an agent that is removed with d, undone and started with R goes on with its conversation', async () => {
  await agent.start();
  await agent.until('idle');
  await agent.converse('remember the walrus');
  await ui.row('main').waitFor();
  const { id, conversationId } = await agent.get();
  await ui.press('ctrl+shift+l');
  await untilInList();
  await ui.press('End', 'd');
  await ui.button('Stop and remove').press('Enter');
  await ui.page.getByText('Removed “main”').waitFor();
  await ui.press('ctrl+z');
  await ui.page.getByText('It stays stopped').waitFor();
  expect((await sandbox.call('session.paneText', { session: id })).text).toContain('remember the walrus');

  await ui.press('R');
  expect(await agent.until('idle')).toMatchObject({ id, conversationId });
  await agent.converse('what was it');
  expect(model.requestFor('what was it').prompts[0]).toContain('remember the walrus');
});

test('f forks it beside itself', async () => {
  await ui.row('main').and(ui.page.locator('[data-state=finished]')).waitFor();
  await ui.press('f');
  await expect.poll(async () => Object.keys(await ui.boxes())).toHaveLength(2);
  const [original, fork] = await sandbox.call('session.list', {});
  expect(fork.forkedFrom).toBe(original.id);
});
