import { expect, test } from 'vitest';
import { refusal } from '../cli/helpers.ts';
import { killEngine, member, TEAM_CONFIG } from '../messaging/team.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

const sandbox = sharedSandbox({ config: TEAM_CONFIG });
const { call, json, muster } = sandbox;

const escalations = async (...flags) =>
  (await json('inbox', ...flags)).filter(({ kind }) => kind === 'escalation');
const announced = async () =>
  (await call('event.takeUnannounced', {})).flatMap(({ escalationId }) => escalationId ?? []);

let agent;
const escalate = async (...args) => (await agent.muster('escalate', '-q', ...args)).stdout.trim();

test("an agent's question waits in the inbox through a crash, and the reply reaches it once", async () => {
  agent = await member(sandbox, 'lead', { tool: 'reporting' });
  await json('inbox', 'mute', 'lead');
  const id = await escalate('Which **key**?\n\nStaging has expired.');
  expect(await escalate('Which **key**?\n\nStaging has expired.')).toBe(id);
  await killEngine(sandbox);

  expect(await escalations()).toMatchObject([
    { id, title: 'lead', session_id: agent.id, summary: 'Which key? Staging has expired.' },
  ]);
  expect((await muster(['inbox', 'show', id])).stdout).toContain('Which **key**?\n\nStaging has expired.');
  expect(await json('events')).toMatchObject([
    { kind: 'escalated', escalation_id: id, session_id: agent.id },
  ]);
  expect([await announced(), await announced()]).toEqual([[id], []]);

  expect(await agent.muster('inbox', 'reply', id, 'Any')).toEqual(refusal('An agent cannot answer'));
  expect(await agent.muster('inbox', 'dismiss', id)).toEqual(refusal('An agent cannot'));
  const replies = await Promise.all([1, 2].map(() => muster(['inbox', 'reply', id, '/use the blue one'])));
  expect(replies.map(({ code }) => code).sort()).toEqual([0, 1]);
  await agent.untilPrompts([
    '[Muster reply from the user to "Which **key**? Staging has expired."] /use the blue one',
  ]);
  expect(await escalations()).toEqual([]);
  expect(await muster(['inbox', 'dismiss', id])).toEqual(refusal('answered or withdrawn'));
});

test('choices take only one of themselves, and the answer starts a session that has ended', async () => {
  const id = await escalate('Release?', '--choice', 'Ship it', '--choice', 'Wait');
  await json('session', 'stop', 'lead');
  expect(await muster(['inbox', 'reply', id, 'maybe'])).toMatchObject({
    stderr: expect.stringContaining('one of: Ship it, Wait'),
  });
  await json('inbox', 'reply', id, '1');
  await expect
    .poll(() => agent.prompts().slice(1))
    .toEqual(['[Muster reply from the user to "Release?"] Ship it']);
});

test('a snooze and do not disturb hold its notification back, and `events --follow` hears of it', async () => {
  const waiting = call('wait.events', { patienceMs: 60_000, after: (await json('events')).at(-1).sequence });
  await json('inbox', 'dnd', 'on');
  const { id } = await json('escalate', 'The backup failed', '--title', 'backup');
  expect((await waiting).events).not.toEqual([]);
  expect(await announced()).toEqual([]);
  await json('inbox', 'dnd', 'off');
  expect(await announced()).toEqual([id]);

  await json('inbox', 'snooze', id);
  expect([await escalations(), await escalations('--all')]).toMatchObject([[], [{ id }]]);
  await call('inbox.snooze', { item: id, time: 1 });
  await expect.poll(announced).toEqual([id]);
  expect(await muster(['inbox', 'reply', id, 'Oh'])).toEqual(refusal('No agent is there'));
  expect((await muster(['inbox', 'dismiss', id])).stdout).toContain(`Dismissed ${id}`);
  expect(await escalations('--all')).toEqual([]);
});

test('it refuses what could not be answered, what is too long, and a flood', async () => {
  await json('add', '-t', 'sh', '-c', 'shell');
  expect((await muster(['escalate', 'Go?', '--session', 'sh', '--choice', 'Yes'])).stderr).toContain(
    "need an agent's session",
  );
  expect(await agent.muster('escalate', 'Go?', '--session', 'sh')).toEqual(refusal('for another session'));
  expect((await muster(['escalate', 'x'.repeat(20_001)])).stderr).toContain('at most 20,000');
  for (let number = 0; number < 20; number++)
    await call('escalation.raise', { text: `${number}`, session: 'lead' });
  expect(await agent.muster('escalate', 'One more')).toEqual(refusal('20 escalations'));
});
