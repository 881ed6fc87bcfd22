import { expect, test } from 'vitest';
import { killEngine } from '../messaging/team.ts';
import { OWNER, STRANGER } from '../rig/chat/server.ts';
import { Slack } from '../rig/chat/slack.ts';
import { roundTrip } from './chat-rig.ts';
import { chatSuite } from './chat-suite.ts';

const bot = new Slack();
const { sandbox, ref, escalate } = chatSuite(bot);

test('a post whose answer is lost, or that a kill cuts short, is found and not sent again', async () => {
  bot.mishaps.push('lost-answer', 'hang');
  await escalate('First in doubt');
  await escalate('Second in doubt');
  const second = await bot.untilPost('Second in doubt');
  await killEngine(sandbox);
  await sandbox.json('status');
  await roundTrip(bot);
  bot.press(OWNER, second, 'Dismiss');
  await bot.untilPost('— Dismissed by');
  expect(bot.postsWith('Note\n\n').filter(({ text }) => text.includes('in doubt'))).toHaveLength(2);
});

test('it takes a new socket when Slack asks, and catches up on several pages of history', async () => {
  const { connections } = bot;
  bot.refresh();
  await expect.poll(() => [bot.connections, bot.listeners]).toEqual([connections + 1, 1]);
  await sandbox.call('automation.pause', ref);
  await expect.poll(() => bot.listeners).toBe(0);
  const before = bot.postsWith('To answer a message').length;
  for (let count = 0; count < 20; count++) bot.say(OWNER, '!help');
  bot.say(STRANGER, '!help');
  await sandbox.call('automation.resume', ref);
  await roundTrip(bot);
  expect(bot.postsWith('To answer a message')).toHaveLength(before + 20);
});

test('a missing or wrong token is refused, and is not repeated', async () => {
  const add = (input: string) =>
    sandbox.muster(['chat', 'add', 'slack', '--name', 'other', '--api', bot.api], { input });
  expect((await add(bot.botToken)).stderr).toContain('Slack needs two tokens');
  const { stderr } = await add(`xapp-1-wrong\n${bot.botToken}`);
  expect(stderr).toContain('Slack does not accept a token (invalid_auth). Nothing was saved.');
  expect(await sandbox.call('chat.list', {})).toHaveLength(1);
});
