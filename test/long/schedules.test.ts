import { setTimeout as pause } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { killEngine, member, TEAM_CONFIG } from '../messaging/team.ts';
import { installAgent } from '../rig/agents/index.ts';
import { done, say, shellUnasked, startMockModel } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

test('a scheduled Claude Code escalates, and the choice that the user makes reaches its model', async () => {
  const model = await startMockModel();
  onTestFinished(model.close);
  const sandbox = testSandbox();
  const path = sandbox.project('app');
  installAgent(sandbox, 'claude', model, { trusted: [path] });
  model.on('Prepare the release', [
    shellUnasked('muster escalate "Ship 2.4?" --choice Ship --choice Wait'),
    say('I have asked.'),
  ]);
  model.on('Muster reply from the user', [done('ok', 'Shipped')]);

  const cron = new Date(Date.now() + 8000).toISOString().slice(0, 19);
  await sandbox.json(
    'schedule',
    'add',
    'release',
    '--cron',
    cron,
    '--tz',
    'UTC',
    '--launch',
    path,
    '-c',
    'claude',
    '-m',
    'Prepare the release',
  );
  await expect
    .poll(() => sandbox.json('inbox'), { timeout: 60_000 })
    .toMatchObject([{ kind: 'escalation' }, { kind: 'finished' }]);
  const [{ id, session_id: session }] = await sandbox.json('inbox');
  await sandbox.json('inbox', 'reply', id, 'Ship');
  await expect
    .poll(async () => (await sandbox.call('session.get', { session })).completion?.summary)
    .toBe('Shipped');
  expect(model.requests.at(-1).prompt).toContain('[Muster reply from the user to "Ship 2.4?"] Ship');
  expect(await sandbox.json('automation')).toMatchObject([{ state: 'done', session_id: session }]);
});

test('through twenty crashes, each run in the timeline is one prompt or one session', async () => {
  const sandbox = testSandbox({ config: TEAM_CONFIG });
  const agent = await member(sandbox, 'api', { tool: 'reporting' });
  const everySecond = { cron: '* * * * * *', text: 'Look' };
  const prompts = await sandbox.call('schedule.add', { ...everySecond, name: 'prompts', session: agent.id });
  const launch = { path: sandbox.home, command: 'reporting', keep: 2 };
  const launches = await sandbox.call('schedule.add', { ...everySecond, name: 'launches', launch });
  for (let crash = 0; crash < 20; crash++) {
    await sandbox.call('engine.info', {});
    // Runs begin on the second, so each crash falls a little further into one.
    await pause(2000 - (Date.now() % 1000) + crash * 3);
    await killEngine(sandbox);
  }

  const count = async ({ id }, ...events) =>
    (await sandbox.call('automation.timeline', { kind: 'schedule', id })).filter(({ event }) =>
      events.includes(event),
    ).length;
  for (const { id } of [prompts, launches]) await sandbox.call('automation.pause', { kind: 'schedule', id });
  await expect.poll(() => sandbox.call('message.list', {}), { timeout: 60_000 }).toEqual([]);
  const messages = await sandbox.call('message.list', { session: agent.id, all: true });
  expect(messages).toHaveLength(await count(prompts, 'ran'));
  // A crash in the middle of typing leaves a prompt unconfirmed, which holds the next runs back and is not sent again.
  const inState = (...states) => messages.filter(({ state }) => states.includes(state)).length;
  expect(agent.prompts().length).toBeGreaterThanOrEqual(inState('answered'));
  expect(agent.prompts().length).toBeLessThanOrEqual(inState('answered', 'unanswered', 'unconfirmed'));
  expect(await sandbox.call('session.list', { archived: true })).toHaveLength(
    1 + (await count(launches, 'ran')),
  );
  expect(await count(launches, 'ran')).toBeGreaterThan(3);
}, 180_000);

test("an agent's spent reminders make room, and the user's own stay", async () => {
  const sandbox = testSandbox({ config: TEAM_CONFIG });
  const agent = await member(sandbox, 'agent');
  const states = async () => (await sandbox.call('schedule.list', {})).map(({ state }) => state);
  for (let count = 0; count < 24; count++) {
    const cron = new Date(Date.now() + 3000).toISOString().slice(0, 19);
    const add = [
      'schedule',
      'add',
      `n${count}`,
      '--cron',
      cron,
      '--tz',
      'UTC',
      '--session',
      agent.id,
      '-m',
      'Hi',
    ];
    await (count === 0 ? sandbox.muster(add) : agent.muster(...add));
    await expect.poll(states).not.toContain('active');
    await expect.poll(() => sandbox.call('message.list', { session: agent.id })).toEqual([]);
  }
  const names = (await sandbox.call('schedule.list', {})).map(({ name }) => name);
  expect(['n0', 'n1', 'n3'].map((name) => names.includes(name))).toEqual([true, false, true]);
}, 240_000);
