import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hostConfig, HOSTS } from '../cli/helpers.ts';
import { installAgent } from '../rig/agents/index.ts';
import * as mock from '../rig/mock-model/index.ts';
import { MUSTER } from '../rig/sandbox.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

describe.each(HOSTS)('Claude Code started by hand in a shell session on %s', (host) => {
  const sandbox = sharedSandbox({ config: hostConfig(host) });
  const path = sandbox.project('app');
  let model: mock.MockModel;

  const session = () => sandbox.call('session.get', { session: 'sh' });
  const until = (fields) => expect.poll(session).toMatchObject(fields);
  const say = (paste: string) => sandbox.call('session.press', { session: 'sh', paste, keys: ['\r'] });

  beforeAll(async () => {
    model = await mock.startMockModel();
    installAgent(sandbox, 'claude', model, { trusted: [path] });
    sandbox.script('muster', `exec node '${MUSTER}' "$@"`);
    await sandbox.call('session.add', { path: sandbox.home, title: 'sh', command: 'shell', start: true });
  });
  afterAll(() => model.close());

  test('is recognised in another folder, and its request can be denied', async () => {
    await say('cd app && claude');
    await until({ tool: 'claude', state: 'idle', canFork: false });
    model.on('make a file', [mock.shell(`touch ${join(path, 'made')}`)]);
    await say('make a file');
    await until({ state: 'blocked', question: { kind: 'permission', options: expect.any(Array) } });
    await sandbox.json('session', 'deny', 'sh');
    await until({ tool: 'claude', state: 'idle' });
  });

  test('is still followed by the next engine, and counts as an agent when it calls', async () => {
    await sandbox.json('shutdown');
    await until({ tool: 'claude', state: 'idle' });
    model.on('press on', [mock.shellUnasked('muster session press sh Enter'), mock.say('Tried.')]);
    await say('press on');
    await until({ state: 'finished', preview: 'Tried.' });
    expect(model.requestFor('press on')?.toolResults.at(-1)).toContain('Only the user may');
  });

  test('leaves an idle shell when it is suspended, and is back after fg', async () => {
    await sandbox.call('session.press', { session: 'sh', keys: ['\x1a'] });
    await until({ tool: 'shell', state: 'idle' });
    expect((await session()).preview).toBeUndefined();
    await say('fg');
    await until({ tool: 'claude', state: 'idle' });
  });

  test('answers a question, and a message that it never took does not reach the shell', async () => {
    expect((await sandbox.muster(['ask', 'sh', 'any news'])).stdout).toContain('You said:');
    const hold = mock.gate();
    model.on('take your time', [hold]);
    await say('take your time');
    await until({ state: 'working' });
    await sandbox.json('session', 'send', 'sh', 'touch typed', '--no-wait');
    await sandbox.json('agent', 'kill', 'sh');
    await until({ tool: 'shell', state: 'idle' });
    await expect.poll(async () => (await session()).queuedMessages).toBeFalsy();
    expect((await sandbox.call('session.paneText', { session: 'sh' })).text).not.toContain('touch typed');
    await say('claude');
    await until({ tool: 'claude', state: 'idle' });
  });

  test('is not started again by a restart', async () => {
    await sandbox.json('session', 'restart', 'sh');
    await until({ tool: 'shell', state: 'idle' });
    expect((await sandbox.json('agent', 'find')).agents).toEqual([]);
  });
});
