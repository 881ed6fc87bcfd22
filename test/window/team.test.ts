import { beforeAll, expect, test } from 'vitest';
import { member, OCCUPYING, TEAM_CONFIG } from '../messaging/team.ts';
import { sharedDesktop } from '../rig/test-desktop.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { sharedWindow } from './driver.ts';

const desktop = await sharedDesktop();
const sandbox = sharedSandbox({ config: TEAM_CONFIG });
let lead: Awaited<ReturnType<typeof member>>;
let helper: typeof lead;
beforeAll(async () => {
  lead = await member(sandbox, 'lead', { tool: 'reporting' });
  await sandbox.json('add', '-t', 'other', '-g', 'team', '-c', 'shell');
  helper = await member(sandbox, 'helper', { tool: 'reporting', flags: ['--no-transition-notify'] });
});
const ui = sharedWindow(sandbox, desktop);

const untilTeam = (text: string) =>
  expect.poll(async () => (await ui.outline()).join(' ').replace(/.*team /, '')).toBe(text);
const option = (name: string) => ui.page.getByRole('option', { name });

async function write(text: string) {
  await ui.page.getByRole('textbox', { name: 'Message' }).fill(text);
  await ui.button('Send').click();
  await ui.page.getByRole('dialog').waitFor({ state: 'detached' });
}

test('a child stands under its parent, folds away and still calls for attention', async () => {
  await ui.choose(ui.row('helper'), 'Set parent…');
  await option('lead').click();
  await untilTeam('-lead --helper -other');
  await ui.button('Hide its children').click();
  await untilTeam('-lead -other');
  await sandbox.json('session', 'send', 'helper', 'say ready', '--wait');
  await ui.row('lead').locator('[data-count=finished]').waitFor();

  await ui.page.reload();
  await untilTeam('-lead -other');
  await ui.button('Show its children').click();
  await ui.choose(ui.row('helper'), 'Unset parent');
  await untilTeam('-lead -other -helper');
});

test('messages are sent, queued with their reason, and cancelled', async () => {
  const release = await lead.occupy();
  await ui.choose(ui.row('lead'), 'Send message…');
  await write('say never');
  await ui.choose(ui.row('team'), 'Send message to all…');
  await write('hello all');
  await helper.untilPrompts(['say ready', '[Muster broadcast from the user] hello all']);

  await ui.row('lead').getByRole('button', { name: '2 queued messages' }).click();
  const first = ui.page.getByRole('listitem').filter({ hasText: 'say never' });
  await expect.poll(() => first.innerText()).toMatch(/You[^]*Waits, as it is working/);
  await first.getByRole('button', { name: 'Cancel' }).click();
  await first.waitFor({ state: 'detached' });
  release();
  await lead.untilPrompts([OCCUPYING, '[Muster broadcast from the user] hello all']);
  await ui.page.getByText('No message is waiting.').waitFor();
  await ui.button('Done').click();
});

test("a group's cap queues a start, which says why and goes ahead when the cap is lifted", async () => {
  await ui.choose(ui.row('team'), 'Limit agents at work…');
  await option('1 at once').click();
  await ui.row('team').getByText('max 1').waitFor();
  await lead.occupy();
  await sandbox.json('launch', '-t', 'late', '-g', 'team', '-c', 'reporting');
  await ui.row('late').click();
  await ui.pane('late').getByText('Waits for a place in team (max 1)').waitFor();
  await ui.choose(ui.row('team'), 'Limit agents at work…');
  await option('No limit').click();
  await sandbox.untilState('late', 'idle');
});
