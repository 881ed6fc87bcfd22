import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { killEngine } from '../messaging/team.ts';
import { type ChatServer, OWNER, STRANGER } from '../rig/chat/server.ts';
import { processesMentioning } from '../rig/processes.ts';
import type { Sandbox } from '../rig/sandbox.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { addChat, roundTrip } from './chat-rig.ts';

/** What holds for the inbox's chat on every service. The tests build on one another, and leave it paired. */
export function chatSuite(bot: ChatServer) {
  const sandbox: Sandbox = sharedSandbox();
  const log = join(sandbox.root, 'prompts.log');
  sandbox.writeConfig(standInConfig({ programStatus: true, log }));
  const ref = { kind: 'chat', id: bot.service } as const;
  const shown = async () => (await sandbox.call('automation.list', {})).find(({ kind }) => kind === 'chat');
  const timeline = async () => JSON.stringify(await sandbox.call('automation.timeline', ref));
  const send = (text: string) => sandbox.call('session.press', { session: 'api', paste: text, keys: ['\r'] });
  const escalate = (text: string, more = {}) =>
    sandbox.call('escalation.raise', { text, title: 'Note', ...more });
  const heard = (text: string) => promptsIn(log).filter((prompt) => prompt.includes(text));
  const now = (id: string) => bot.posts.find((post) => post.id === id);

  beforeAll(async () => {
    await bot.start();
    await sandbox.call('session.add', { path: sandbox.home, title: 'api', command: 'stand-in', start: true });
    await sandbox.untilState('api', 'idle');
  });
  afterEach(() => expect(bot.violations).toEqual([]));
  afterAll(() => bot.stop());

  test('a code pairs one person, once, and nobody else is heard or answered', async () => {
    const { code } = JSON.parse((await addChat(sandbox, bot, '--json')).stdout);
    await expect.poll(() => bot.listeners).toBe(1);
    bot.say(STRANGER, 'hello');
    bot.say(STRANGER, 'AAAA-BBBB-CCCC');
    bot.say(OWNER, code.toLowerCase());
    bot.say(STRANGER, code);
    bot.say(STRANGER, '!status');
    await roundTrip(bot);
    expect(bot.posts.map(({ to }) => to)).toEqual([OWNER.id, OWNER.id]);
    expect(bot.posts[0]?.text).toContain('You are paired.');
    expect(await sandbox.json('chat', 'list')).toMatchObject([
      { bot: '@test_bot', state: 'active', users: [{}] },
    ]);
    expect(await timeline()).toContain('sent a code that is wrong, used or too old');
  });

  test('Approve and Deny answer their own request, for a paired user, and then say that it is over', async () => {
    await send('ask npm test; ask rm -r \u202egnahc; say Unreachable');
    const first = await bot.untilPost('api wants to run:\n\nnpm test');
    bot.press(STRANGER, first, 'Deny');
    bot.press(OWNER, first, 'Approve');
    const second = await bot.untilPost('rm -r \\u{202e}gnahc');
    expect(now(first.id)).toMatchObject({ text: expect.stringMatching(/— Approved by \S+\.$/), buttons: [] });

    bot.press(OWNER, first, 'Approve');
    await bot.untilPost('no longer open, or has changed. Nothing was done.');
    bot.say(OWNER, 'y', second);
    await bot.untilPost('takes no answer in words');
    expect((await sandbox.call('session.get', { session: 'api' })).question?.summary).toContain('rm -r');
    bot.say(OWNER, 'deny', second);
    await bot.untilPost('— Denied by');
    expect((await sandbox.call('session.paneText', { session: 'api' })).text).toContain('Denied: rm -r');
  });

  test('a question takes words, and a reply to a reply reaches its agent as text and is answered once', async () => {
    await send('question Which port?; say Noted');
    bot.say(OWNER, '80 & <81>', await bot.untilPost('Which port?'));
    const reply = await bot.untilPost('● Noted');
    expect((await sandbox.call('session.paneText', { session: 'api' })).text).toContain(
      'Which port? 80 & <81>',
    );

    bot.say(OWNER, '!touch x https://example.com/?a=1&b; say *<b>@channel</b>*', reply);
    await bot.untilPost('api replied:\n\n● *<b>@channel</b>*');
    bot.redeliver();
    bot.say(OWNER, 'For whom is this?');
    bot.sendPicture(OWNER);
    await bot.untilPost('Only text is passed on.');
    expect(heard('touch x')).toEqual([
      expect.stringMatching(
        /^\[Muster chat from the user on \w+\] !touch x https:\/\/example.com\/\?a=1&b; say/,
      ),
    ]);
    expect(bot.postsWith('@channel')).toHaveLength(1);
    expect(bot.postsWith('which agent this is for')).toHaveLength(1);
    expect(bot.postsWith('You are paired.')).toHaveLength(1);
  });

  test('a long escalation comes whole and in order through a limit and an error, with its choices last', async () => {
    const text = Array.from({ length: 500 }, (_, line) => `${line} 😀 <a> & *b*`).join('\n');
    const before = bot.posts.length;
    bot.mishaps.push('limit', 'error');
    await escalate(text, { session: 'api', choices: ['Ship it', 'Wait'] });
    const last = await bot.untilPost('499 😀');
    const parts = bot.posts.slice(before);
    expect(parts.length).toBeGreaterThan(2);
    expect(parts.map((part) => part.text.replace('(This may be a repeat.)\n', '')).join('')).toBe(
      `Note\n\n${text}`,
    );
    expect(parts.filter(({ buttons }) => buttons.length > 0)).toEqual([last]);

    bot.press(OWNER, last, 'Wait');
    await bot.untilPost('— “Wait” was chosen by');
    await bot.untilPost('You said');
    expect(heard('] Wait')).toHaveLength(1);
  });

  test('a secret is masked in all that is sent, and a request that holds one is not decided there', async () => {
    const secret = `ghp_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}`;
    await send(`ask upload ${secret}; say Used ${secret}`);
    expect(await bot.untilPost('upload [REDACTED]')).toMatchObject({
      text: expect.stringContaining('answer it in Muster'),
      buttons: [],
    });
    await roundTrip(bot);
    await sandbox.call('session.answer', { session: 'api', answer: { kind: 'approve' } });
    bot.say(OWNER, `Again; say Still ${secret}`, await bot.untilPost('Used [REDACTED]'));
    await bot.untilPost('Still [REDACTED]');
    expect(bot.postsWith(secret.slice(0, 12))).toEqual([]);
  });

  test('a secret that only the launching shell had is masked after its session has died', async () => {
    const command = sandbox.script('leaky', 'echo "Bad key $DEPLOY_TOKEN"; exit 3');
    await sandbox.muster(['launch', sandbox.home, '-t', 'leaky', '-c', command], {
      env: { DEPLOY_TOKEN: 'plain-swordfish' },
    });
    expect((await bot.untilPost('leaky failed')).text).toContain('Bad key [REDACTED]');
    expect(bot.postsWith('swordfish')).toEqual([]);
    await sandbox.json('remove', 'leaky', '--force');
  });

  test('through an outage and a kill, what is said and what is escalated each arrive once', async () => {
    const reply = await bot.untilPost('● Noted');
    await bot.stop();
    await expect.poll(async () => (await shown())?.summary).toContain('cannot be reached');
    const { id } = await escalate('The disk is full');
    await expect.poll(async () => (await shown())?.facts['Yet to send']).toBe('1');
    bot.say(OWNER, 'Meanwhile; say Caught up', reply);
    await killEngine(sandbox);
    await bot.start();
    await sandbox.json('status');

    await bot.untilPost('Caught up');
    // A post whose receipt the kill cut off would rightly be sent again.
    await expect.poll(async () => (await shown())?.facts).not.toHaveProperty('Yet to send');
    await killEngine(sandbox);
    await sandbox.call('escalation.dismiss', { id });
    await bot.untilPost('The disk is full\n\n— No longer open.');
    await roundTrip(bot);
    expect(heard('Meanwhile')).toHaveLength(1);
    expect(bot.postsWith('The disk is full')).toHaveLength(1);
    expect(bot.postsWith('Caught up')).toHaveLength(1);
    expect(await shown()).toMatchObject({ state: 'active' });
  });

  test('the tokens are in one owner-only file, and in no other file, process or output', async () => {
    const files = readdirSync(sandbox.root, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => join(parentPath, name));
    const printed = JSON.stringify([await sandbox.json('chat', 'list'), await shown(), await timeline()]);
    for (const token of bot.tokens.split('\n')) {
      const holders = files.filter((file) => readFileSync(file).includes(token));
      expect(holders.map((file) => [basename(file), statSync(file).mode & 0o777])).toEqual([
        [bot.service, 0o600],
      ]);
      expect(processesMentioning(token)).toEqual([]);
      expect(printed).not.toContain(token);
    }
  });

  test('a bot has one listener across profiles, and none while it is paused', async () => {
    await sandbox.call('profile.create', { name: 'work' });
    await sandbox.call('automation.pause', ref);
    await expect.poll(() => bot.listeners).toBe(0);
    const again = ['-p', 'work', 'chat', 'add', bot.service, '--api', bot.api];
    expect((await sandbox.muster(again, { input: bot.tokens })).stderr).toContain(
      `belongs to the chat "${bot.service}" of the profile default`,
    );
    await sandbox.call('automation.resume', ref);
    await roundTrip(bot);
    expect(bot.listeners).toBe(1);
  });

  return { sandbox, ref, shown, timeline, escalate };
}
