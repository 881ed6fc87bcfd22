import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sharedSandbox } from '../rig/test-sandbox.ts';

const sandbox = sharedSandbox();
const { call } = sandbox;
const path = sandbox.project('app');
const add = (title, more = {}) =>
  call('session.add', { title, path, command: 'shell', group: 'api', ...more });
const keptFiles = () =>
  readdirSync(sandbox.paths.output, { recursive: true }).filter((name) => name.endsWith('.ansi'));

async function ended(title, more = {}) {
  const session = await add(title, { command: `echo ${title} was here`, start: true, ...more });
  await sandbox.untilState(title, 'stopped');
  return session;
}

test('undoing a removal brings back the same sessions, with their places, family, conversation and output', async () => {
  await add('lead');
  const { id } = await ended('middle', { parent: 'lead' });
  await add('child', { parent: 'middle' });
  await add('talker', { command: 'claude', conversationId: 'c0ffee' });
  await add('last');
  const before = await call('session.list', {});

  const { undoId, removed } = await call('edit.removeSessions', { sessions: ['talker', 'middle'] });
  expect(removed).toHaveLength(2);
  expect((await call('session.list', {})).map(({ title, parentId }) => [title, parentId])).toEqual([
    ['lead', undefined],
    ['child', undefined],
    ['last', undefined],
  ]);
  await call('edit.undo', { undoId });
  expect(await call('session.list', {})).toEqual(before);
  expect((await call('session.paneText', { session: id })).text).toContain('middle was here');
  await expect(call('edit.undo', { undoId })).rejects.toThrow('can no longer be undone');
});

test('a running session is removed only with leave to stop it, and comes back stopped', async () => {
  await add('busy', { command: 'sleep 600', start: true });
  expect(await call('edit.removeSessions', { sessions: ['busy'] })).toMatchObject({
    removed: [],
    refusals: ['"busy" is running. Stop it first.'],
  });
  await call('edit.undo', await call('edit.removeSessions', { sessions: ['busy'], mayStop: ['busy'] }));
  expect((await call('session.get', { session: 'busy' })).state).toBe('stopped');
});

test('a move of several is undone whole or not at all', async () => {
  const { undoId } = await call('edit.moveSessions', { sessions: ['lead', 'last'], group: 'web' });
  await call('session.move', { session: 'lead', group: 'elsewhere' });
  await expect(call('edit.undo', { undoId })).rejects.toThrow('the place of "lead" has changed');
  expect((await call('session.get', { session: 'last' })).group).toBe('web');
});

test('the output of a removed session does not outlast a crash of the engine', async () => {
  const { id } = await ended('secret');
  await call('edit.removeSessions', { sessions: [id] });
  expect(keptFiles().join()).toContain(id);
  process.kill((await call('engine.info', {})).pid, 'SIGKILL');
  await expect.poll(() => call('session.list', {}).then(() => keptFiles().join())).not.toContain(id);
  expect((await call('session.paneText', { session: 'middle' })).text).toContain('middle was here');
});

test('a pin and a colour are set, shown and cleared with the command, and a bad one is refused', async () => {
  const set = (field, value) => sandbox.muster(['session', 'set', 'last', field, value]);
  await Promise.all([set('pin', 'top'), set('color', '#0090FF')]);
  const refusals = await Promise.all([set('pin', 'middle'), set('color', '256')]);
  expect(refusals.map(({ stderr }) => stderr)).toEqual([
    expect.stringContaining('top or bottom'),
    expect.stringContaining('#RRGGBB'),
  ]);
  expect(await sandbox.json('session', 'show', 'last')).toMatchObject({ pin: 'top', color: '#0090FF' });
  await Promise.all([set('pin', ''), set('color', '')]);
  const { pin, color } = await sandbox.json('session', 'show', 'last');
  expect([pin, color]).toEqual([undefined, undefined]);
});
