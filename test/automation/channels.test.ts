import { expect, onTestFinished, test } from 'vitest';
import { installAgent } from '../rig/agents/index.ts';
import { startMockModel } from '../rig/mock-model/index.ts';
import { processesMentioning } from '../rig/processes.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

const CHANNELS = ['plugin:telegram@claude-plugins-official', 'server:alerts'];

test("Claude Code's own channels go to the one session that the user gave them to", async () => {
  const model = await startMockModel();
  onTestFinished(model.close);
  const sandbox = testSandbox();
  const path = sandbox.project('app');
  installAgent(sandbox, 'claude', model, { trusted: [path] });
  const flags = CHANNELS.flatMap((channel) => ['--channel', channel]);
  const { id } = await sandbox.json<{ id: string }>(
    'launch',
    path,
    '-t',
    'api',
    '-c',
    'claude',
    ...flags,
    '-m',
    'Hello',
  );
  await sandbox.untilState(id, 'finished');
  const commandLines = (session: string) =>
    processesMentioning(`MUSTER_SESSION_ID=${session}`)
      .map(({ text }) => text)
      .join('\n');
  expect(commandLines(id)).toContain(`--channels ${CHANNELS.join(' ')} --`);
  expect(await sandbox.json('session', 'show', id)).toMatchObject({ channels: CHANNELS });
  expect((await sandbox.call('session.fork', { session: id })).channels).toBeUndefined();

  const refusal = async (args: string[], env = {}) => (await sandbox.muster(args, { env })).stderr;
  const asAgent = { MUSTER_SESSION_ID: id };
  expect(await refusal(['add', path, '-c', 'claude', ...flags], asAgent)).toContain('An agent cannot');
  expect(await refusal(['session', 'set', id, 'channels', 'server:x'], asAgent)).toContain('An agent cannot');
  expect(await refusal(['add', path, '-c', 'shell', ...flags])).toContain('has no channel plugins');
  expect(await refusal(['session', 'set', id, 'channels', 'telegram'])).toContain('plugin:NAME@MARKETPLACE');
  await sandbox.json('session', 'set', id, 'channels', '');
  expect(await sandbox.json('session', 'show', id)).not.toHaveProperty('channels');
});
