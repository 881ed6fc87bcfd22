import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { member, TEAM_CONFIG } from '../messaging/team.ts';
import { endProcess } from '../rig/processes.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { stdioServer } from './demo.ts';

const sandbox = sharedSandbox({ config: `${TEAM_CONFIG}\n${stdioServer('demo')}` });
const get = (session: string) => sandbox.call('session.get', { session });

async function busy(title: string) {
  const agent = await member(sandbox, title, { tool: 'reporting' });
  return { ...agent, endTurn: await agent.occupy(), terminalId: (await get(title)).terminalId };
}

test('--restart waits for the turn and for a draft, outlives the engine, and holds messages back', async () => {
  const { terminalId, endTurn, prompts } = await busy('patient');
  expect(await sandbox.json('mcp', 'attach', 'patient', 'demo', '--restart')).toMatchObject({
    applies: 'after-turn',
  });
  await sandbox.json('session', 'send', 'patient', '--no-wait', 'say Later');
  endProcess((await sandbox.call('engine.info', {})).pid);
  expect(await get('patient')).toMatchObject({ terminalId, state: 'working', restartsAfterTurn: true });

  await sandbox.call('session.press', { session: 'patient', keys: ['x'] });
  endTurn();
  await sandbox.untilState('patient', 'finished');
  expect(await sandbox.call('session.restartAfterTurn', { session: 'patient' })).toBe('after-turn');
  await sandbox.call('session.press', { session: 'patient', keys: ['\x7f'] });

  await expect.poll(() => prompts().at(-1)).toBe('say Later');
  expect((await get('patient')).terminalId).not.toBe(terminalId);
  expect((await sandbox.call('session.paneText', { session: 'patient' })).text).toContain('Later');
  expect(await sandbox.call('mcp.attached', { session: 'patient' })).toMatchObject({ needsRestart: false });
});

test('a session that is stopped meanwhile stays stopped', async () => {
  await busy('stopped');
  expect(await sandbox.call('session.restartAfterTurn', { session: 'stopped' })).toBe('after-turn');
  await sandbox.call('session.stop', { session: 'stopped' });
  await expect.poll(async () => (await get('stopped')).restartsAfterTurn).toBeUndefined();
  expect((await get('stopped')).state).toBe('stopped');
});

test('a reply that the user has not seen still calls for them after the restart', async () => {
  const { terminalId, endTurn } = await busy('unseen');
  await sandbox.call('session.restartAfterTurn', { session: 'unseen' });
  endTurn();
  await expect
    .poll(() => get('unseen'))
    .toMatchObject({ terminalId: expect.not.toBeOneOf([terminalId, undefined]), state: 'finished' });
});

test('a restart that the engine’s end cut in half is finished by the next engine', async () => {
  const { id } = await member(sandbox, 'halfway');
  const { terminalId } = await get(id);
  await sandbox.call('session.stop', { session: id });
  await sandbox.json('shutdown');
  const registry = JSON.parse(readFileSync(sandbox.paths.registry, 'utf8'));
  registry.sessions.at(-1).restartDue = { terminalId, hasBegun: true };
  writeFileSync(sandbox.paths.registry, JSON.stringify(registry));
  expect((await sandbox.untilState(id, 'idle')).terminalId).not.toBeOneOf([terminalId, undefined]);
});
