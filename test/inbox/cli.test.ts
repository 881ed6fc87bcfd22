import { join } from 'node:path';
import { expect, test } from 'vitest';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

const sandbox = sharedSandbox();
const log = join(sandbox.root, 'prompts');
const reader = sandbox.script(
  'reader',
  'for n in 1 2; do printf "Step $n? (y/n) "; read a; echo "got [$a]"; done; printf "> "; exec cat',
);
const READER = `[tools.reader]\ncommand = "${reader}"\nprompt_patterns = ["re:^> "]\nblocked_patterns = ["(y/n)"]\n`;
sandbox.writeConfig(standInConfig({ programStatus: true, log }) + READER);
const { call, json, muster, untilState } = sandbox;

async function start(title, task, state, group = 'team') {
  await call('session.add', {
    title,
    group,
    path: sandbox.home,
    command: 'stand-in',
    task,
    assertDone: false,
    start: true,
  });
  return (await untilState(title, state)).item;
}

const listed = async (...flags) => (await json('inbox', ...flags)).map(({ title }) => title);
const announced = async () => (await call('event.takeUnannounced', {})).map(({ title }) => title);

test('the inbox lists the most urgent first, and shows each in full', async () => {
  expect((await muster(['inbox'])).stdout).toBe('Nothing needs you.\n');
  await start('replied', 'say All is well; done ok Fixed', 'finished');
  await start('broke', 'error Overloaded', 'failed', 'team/sub');
  await start('asks', 'question Which port?', 'blocked', 'other');
  await start('runs', 'ask make deploy; ask make clean', 'blocked', 'other');
  expect(await json('inbox')).toMatchObject([
    { kind: 'permission', title: 'runs', summary: 'Run make deploy', muted: false, snoozed_until: null },
    { kind: 'question', title: 'asks' },
    { kind: 'failure', title: 'broke', summary: 'Overloaded' },
    { kind: 'finished', title: 'replied', summary: 'Fixed' },
  ]);
  const { stdout } = await muster(['inbox', 'show', 'replied']);
  expect([stdout.includes('All is well'), stdout.includes('DONE')]).toEqual([true, false]);
  expect(await announced()).toHaveLength(4);
});

test('a reply can be marked as read and as unread, but a request goes only with its answer', async () => {
  await json('inbox', 'read', 'replied');
  await untilState('replied', 'idle');
  await call('session.watch', { sessionId: (await call('session.get', { session: 'replied' })).id });
  await json('inbox', 'unread', 'replied');
  await call('session.watch', { sessionId: null });
  expect(await listed()).toContain('replied');
  expect(await muster(['inbox', 'read', 'runs'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('waits for an answer'),
  });
});

test('a snooze, a mute, a draft and do not disturb outlive the engine', async () => {
  await json('inbox', 'snooze', 'runs', '--for', '2h');
  await json('inbox', 'mute', '--group', 'team');
  await json('inbox', 'dnd', 'on');
  await call('inbox.saveDraft', { session: 'replied', text: 'Half a thought' });
  await json('group', 'rename', 'team', 'crew');
  await muster(['shutdown']);
  expect((await muster(['inbox'])).stdout).toMatch(
    /asks.*\n3 more snoozed or muted.*\nDo not disturb is on\.\n$/,
  );
  expect(await listed('--all')).toHaveLength(4);
  expect(await call('profile.list', {})).toMatchObject([{ blocked: 1, finished: 0 }]);
  expect(await call('inbox.get', { item: 'replied' })).toMatchObject({ draft: 'Half a thought' });
});

test('what a session asks next ends its snooze, and is told once do not disturb is over', async () => {
  const { item } = await call('session.get', { session: 'runs' });
  await json('session', 'approve', 'runs');
  await expect.poll(listed).toEqual(['runs', 'asks']);
  expect(await json('inbox', 'show', 'runs')).toMatchObject({ summary: 'Run make clean' });
  await start('muted', 'say Hello', 'finished', 'crew');
  expect(await announced()).toEqual([]);
  await json('inbox', 'dnd', '--for', '50ms');
  await expect.poll(announced).toEqual(['runs']);
  expect(await json('inbox', 'dnd')).toMatchObject({ do_not_disturb: false });
  await expect(call('inbox.snooze', { item: item.id, time: 1000 })).rejects.toThrow('has moved on');
});

test('a snooze ends on time, and the user is told again', async () => {
  await json('inbox', 'snooze', 'asks', '--for', '100ms');
  await expect.poll(announced).toEqual(['asks']);
  expect(await listed()).toContain('asks');
  for (const [time, cause] of [
    ['31d', 'at most 30 days'],
    ['5', 'such as 30s'],
  ])
    expect((await muster(['inbox', 'snooze', 'asks', '--for', time])).stderr).toContain(cause);
});

test('a retry gives a new turn after an error, and restarts after an exit', async () => {
  await json('inbox', 'unmute', '-g', 'crew');
  expect(await json('inbox', 'retry', 'broke')).toMatchObject({ retry: 'turn' });
  await expect.poll(() => promptsIn(log).at(-1)).toContain('Carry on');
  await start('died', 'say Last words; exit 3', 'failed');
  expect((await muster(['inbox', 'show', 'died'])).stdout).toMatch(/code 3[^]*Last words/);
  expect(await json('inbox', 'retry', 'died')).toMatchObject({ retry: 'restart' });
  await untilState('died', 'idle');
  expect((await muster(['inbox', 'retry', 'replied'])).stderr).toContain('has not failed');
});

test('a reply to a session that has ended starts it', async () => {
  await call('session.stop', { session: 'replied' });
  const { id } = await call('inbox.markUnread', { session: 'replied' });
  await call('inbox.reply', { item: id, text: 'One more thing' });
  await expect.poll(() => promptsIn(log).at(-1)).toBe('One more thing');
  await expect
    .poll(() => call('inbox.get', { item: 'replied' }))
    .toMatchObject({ reply: expect.stringContaining('One more'), draft: '' });
});

test('an agent cannot keep anything from the user', async () => {
  const env = { MUSTER_SESSION_ID: (await call('session.get', { session: 'runs' })).id };
  for (const args of [
    ['mute', 'runs'],
    ['read', 'replied'],
    ['dnd', 'on'],
  ])
    expect((await muster(['inbox', ...args], { env })).stderr).toContain('An agent cannot');
});

test('a custom tool that reads a whole line gets one Enter with each answer', async () => {
  await call('session.add', { title: 'reader', path: sandbox.home, command: 'reader', start: true });
  for (const [step, verb] of ['approve', 'deny'].entries()) {
    await expect
      .poll(() => call('inbox.get', { item: 'reader' }))
      .toMatchObject({ item: { summary: `Step ${step + 1}? (y/n)` } });
    await json('session', verb, 'reader');
  }
  await untilState('reader', 'idle');
  expect((await call('session.paneText', { session: 'reader' })).text.match(/\[.*\]/g)).toEqual([
    '[y]',
    '[n]',
  ]);
});
