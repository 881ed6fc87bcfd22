import { afterAll, expect, test } from 'vitest';
import { axeViolations } from '../rig/axe.ts';
import { OWNER } from '../rig/chat/server.ts';
import { Telegram } from '../rig/chat/telegram.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from '../window/driver.ts';

const [desktop, bot] = await Promise.all([sharedDesktop(), new Telegram().start()]);
const sandbox = sharedSandbox();
const ui = sharedWindow(sandbox, desktop);
afterAll(() => bot.stop());

test('a chat is connected, paired, unpaired and removed on the Automation page', async () => {
  const page = ui.page.getByRole('region', { name: 'Automation' });
  const dialog = ui.page.getByRole('dialog');
  await ui.button('Automation').click();
  await page.getByRole('button', { name: 'New chat…' }).click();
  await dialog.getByLabel('API address').fill(bot.api);
  await dialog.getByLabel('Bot token').fill(bot.newToken());
  await ui.page.keyboard.press('Enter');
  await dialog.getByText('Telegram does not accept the token').waitFor();
  expect(await axeViolations(ui.app, '[role=dialog]')).toEqual([]);
  await dialog.getByLabel('Bot token').fill(bot.tokens);
  await ui.page.keyboard.press('Enter');

  const code = await dialog.locator('code').innerText();
  expect(await axeViolations(ui.app, '[role=dialog]')).toEqual([]);
  await ui.page.keyboard.press('Enter');
  await ui.page.getByText('The code is copied.').waitFor();
  bot.say(OWNER, code);
  await dialog.waitFor({ state: 'detached' });
  await page.getByRole('article').getByText('Connects @owner with the inbox').waitFor();

  await page.getByRole('button', { name: 'People…' }).click();
  await dialog.getByRole('button', { name: 'Unpair @owner' }).click();
  await dialog.getByText('Nobody.').waitFor();
  await ui.page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Remove…' }).click();
  await ui.page.getByRole('button', { name: 'Remove', exact: true }).click();
  await expect.poll(() => sandbox.call('chat.list', {})).toEqual([]);
  await expect.poll(() => bot.listeners).toBe(0);
});
