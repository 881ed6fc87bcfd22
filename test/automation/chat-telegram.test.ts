import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { userTerminal } from '../cli/user-terminal.ts';
import { OWNER, STRANGER } from '../rig/chat/server.ts';
import { Telegram } from '../rig/chat/telegram.ts';
import { MUSTER } from '../rig/sandbox.ts';
import { addChat, pairedChat, roundTrip } from './chat-rig.ts';
import { chatSuite } from './chat-suite.ts';
import { standInConductor } from './conductor-rig.ts';

const bot = new Telegram();
const { sandbox, ref, shown, timeline, escalate } = chatSuite(bot);

test('no button is left spinning, and update ids may start anew', async () => {
  await bot.untilAcknowledged();
  await sandbox.call('automation.resume', ref);
  await expect.poll(async () => (await shown())?.facts.Connection).toBe('Listening');
  bot.restartIds();
  await roundTrip(bot);
  expect(bot.spinning.size).toBe(0);
});

test('a post that may have arrived is sent again with a mark, and a refused one holds up no other', async () => {
  bot.mishaps.push('refusal', 'lost-answer');
  await escalate('Refused');
  await escalate('In doubt');
  await bot.untilPost('(This may be a repeat.)\nNote\n\nIn doubt');
  expect(bot.postsWith('Refused')).toEqual([]);
  expect(await timeline()).toContain('bot was blocked by the user');
});

test('a muted session is not passed on until it is unmuted, and an answer at the desk takes the buttons away', async () => {
  await sandbox.call('inbox.muteSession', { session: 'api', muted: true });
  await sandbox.call('message.send', { session: 'api', text: 'ask make quietly' });
  await sandbox.untilState('api', 'blocked');
  await escalate('After the muted one');
  await bot.untilPost('After the muted one');
  expect(bot.postsWith('make quietly')).toEqual([]);
  await sandbox.call('inbox.muteSession', { session: 'api', muted: false });
  await bot.untilPost('make quietly');
  await sandbox.call('session.answer', { session: 'api', answer: { kind: 'approve' } });
  expect((await bot.untilPost('make quietly\n\n— No longer open.')).buttons).toEqual([]);
});

test("a conductor's chat has its replies and its workers' requests, which the inbox's chat then leaves out", async () => {
  const own = await new Telegram().start();
  onTestFinished(() => own.stop());
  const conductor = await standInConductor(sandbox, 'ops');
  await pairedChat(sandbox, own, '--conductor', 'ops', '--name', 'ops');
  await sandbox.call('automation.pause', { kind: 'conductor', id: 'ops' });
  own.say(OWNER, '/clear; say All is well');
  await own.untilPost('ops is paused. Your message is kept for it.');
  await sandbox.call('automation.resume', { kind: 'conductor', id: 'ops' });
  expect((await own.untilPost('All is well')).text).toBe('● All is well');
  expect(conductor.prompts('chat')).toEqual([
    '[Muster chat from the user on Telegram] /clear; say All is well',
  ]);

  const { id: worker } = await sandbox.call('session.set', { session: 'api', parent: conductor.id });
  await sandbox.call('message.send', { session: 'api', text: 'ask make deploy' });
  await conductor.muster('escalate', 'Deploy tonight?');
  await escalate('For the inbox alone');
  own.say(OWNER, 'Yes; say Deploying', await own.untilPost('Deploy tonight?'));
  await own.untilPost('Deploying');
  own.press(OWNER, await own.untilPost('make deploy'), 'Approve');
  await own.untilPost('— Approved by @owner.');
  await bot.untilPost('For the inbox alone');
  expect(own.postsWith('For the inbox alone')).toEqual([]);
  expect(bot.posts.filter(({ text }) => /deploy|All is well/i.test(text))).toEqual([]);

  await sandbox.call('session.set', { session: 'api', parent: null });
  const refusal = await sandbox.muster(['chat', 'pair', 'ops'], { env: { MUSTER_SESSION_ID: worker } });
  expect(refusal.stderr).toContain('An agent cannot set up or change a chat');
  await sandbox.json('chat', 'remove', 'ops');
  expect(readdirSync(join(sandbox.paths.root, 'chat-tokens'))).toEqual(['telegram']);
  await expect.poll(() => own.listeners).toBe(0);
});

test('a second person is paired by a link, and is neither heard nor told once unpaired', async () => {
  const { link } = await sandbox.call('chat.pair', { name: 'telegram' });
  bot.say(STRANGER, `/start ${new URL(link ?? '').searchParams.get('start')}`);
  const toThem = (text: string) => bot.postsWith(text).filter(({ to }) => to === STRANGER.id);
  await expect.poll(() => toThem('For the inbox alone')).toHaveLength(1);
  await sandbox.json('chat', 'unpair', 'telegram', 'stranger');
  bot.press(STRANGER, toThem('For the inbox alone')[0]!, 'Dismiss');
  await escalate('For the owner alone');
  await bot.untilPost('For the owner alone');
  await roundTrip(bot);
  expect(toThem('For the owner alone')).toEqual([]);
  expect(bot.postsWith('Dismissed')).toEqual([]);
});

test('a webhook or a revoked token is named, and a new token, typed unseen, keeps the users', async () => {
  bot.hasWebhook = true;
  await sandbox.call('automation.resume', ref);
  await expect
    .poll(shown)
    .toMatchObject({ state: 'trouble', summary: expect.stringContaining('has a webhook') });
  Object.assign(bot, { hasWebhook: false, tokens: bot.newToken() });
  const titles = async () => (await sandbox.call('inbox.list', {})).items.map(({ title }) => title);
  await expect.poll(titles).toContain('The chat telegram is cut off');

  const script = `node '${MUSTER}' chat add telegram --api ${bot.api}; read -r end`;
  const terminal = userTerminal(sandbox, '/bin/sh', ['-c', script]);
  await terminal.untilShows('Bot token, not shown as you type:');
  terminal.type(`${bot.tokens}\r`);
  await terminal.untilShows('is set up');
  expect(terminal.screen()).not.toContain(bot.tokens.slice(-20));
  await roundTrip(bot);
  expect(await titles()).not.toContain('The chat telegram is cut off');
});

test('a token is taken from a file as editors save it, never from an argument, and no refusal repeats it', async () => {
  const file = join(sandbox.home, 'token');
  writeFileSync(file, `\uFEFF${bot.tokens}\r\n`);
  expect((await addChat(sandbox, bot, '--token-file', file)).code).toBe(0);
  const token = bot.newToken();
  const attempts = {
    'must be one of telegram, slack': [token],
    'too many arguments': ['telegram', token],
    'never an argument,': ['telegram', `--token=${token}`],
    'has no token': ['telegram', '--token-file', token],
    'letters, digits': ['telegram', '--name', token],
    'does not accept the token': ['telegram'],
  };
  for (const [cause, args] of Object.entries(attempts)) {
    const { code, stdout, stderr } = await sandbox.muster(['chat', 'add', '--api', bot.api, ...args], {
      input: token,
    });
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(cause) });
    expect(stdout + stderr).not.toContain(token.slice(-20));
  }
  const withPassword = bot.api.replace('//', '//user:secret@');
  await expect(
    sandbox.call('chat.add', { service: 'telegram', tokens: token, api: withPassword }),
  ).rejects.toThrow('must be an https address');
});
