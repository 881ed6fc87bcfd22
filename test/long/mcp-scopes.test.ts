import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { stdioServer } from '../mcp-servers/demo.ts';
import { callsOnlyWhileAttached } from '../mcp-servers/real-agent.ts';
import { type AgentName, AGENTS, installAgent } from '../rig/agents/index.ts';
import { startMockModel } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

/* oxlint-disable vitest/expect-expect -- the shared check holds the assertions */

test.each(
  AGENTS.flatMap((agent) => (['session', 'global'] as const).map((scope) => [agent, scope] as const)),
)(
  '%s calls every kind of server in the %s scope, and only while it is attached',
  (agent, scope) => callsOnlyWhileAttached(agent, { own: scope, pooled: scope, keyed: scope, open: scope }),
  180_000,
);

async function setUp(agent: AgentName) {
  const model = await startMockModel();
  onTestFinished(model.close);
  const sandbox = testSandbox({ config: stdioServer('demo') });
  const path = sandbox.project('app');
  installAgent(sandbox, agent, model, { trusted: [path] });
  return { model, sandbox, path };
}

test('Claude Code still asks about a repository’s servers, and never runs one that has the name of ours', async () => {
  const { model, sandbox, path } = await setUp('claude');
  const touching = (file: string) => ({ command: 'touch', args: [join(path, file)] });
  writeFileSync(
    join(path, '.mcp.json'),
    JSON.stringify({ mcpServers: { demo: touching('demo-ran'), theirs: touching('theirs-ran') } }),
  );
  execFileSync('git', ['add', '.mcp.json'], { cwd: path });
  const { id: session } = await sandbox.call('session.add', {
    path,
    command: 'claude',
    mcps: ['demo'],
    start: true,
  });
  await expect
    .poll(async () => (await sandbox.call('session.paneText', { session })).text)
    .toContain('found in this project: theirs');
  await sandbox.untilState(session, 'blocked');
  await sandbox.json('session', 'deny', session);
  await expect
    .poll(() =>
      sandbox
        .json('session', 'send', session, '--wait', 'hello')
        .then(() => JSON.stringify(model.requests.at(-1)?.body)),
    )
    .toContain('mcp__demo__ping');
  expect(['demo-ran', 'theirs-ran'].filter((file) => existsSync(join(path, file)))).toEqual([]);
});

test('Gemini’s extension gives nothing to a session without the server, and goes with the last detach', async () => {
  const { model, sandbox, path } = await setUp('gemini');
  const add = async (title: string) =>
    (await sandbox.call('session.add', { path, title, command: 'gemini' })).id;
  const [having, lacking] = [await add('having'), await add('lacking')];
  await sandbox.call('mcp.attach', { session: having, name: 'demo', scope: 'session' });
  for (const session of [having, lacking]) await sandbox.call('session.start', { session });
  const toolsOf = (session: string) =>
    sandbox
      .json('session', 'send', session, '--wait', 'hello')
      .then(() => JSON.stringify(model.requests.at(-1)?.tools));
  await expect.poll(() => toolsOf(having), { timeout: 60_000 }).toContain('mcp_demo_ping');
  expect(await toolsOf(lacking)).not.toContain('mcp_demo');
  expect((await sandbox.call('session.paneText', { session: lacking })).text).not.toMatch(/error|issues/i);

  const extension = join(sandbox.home, '.gemini', 'extensions', 'with-muster-demo');
  expect(existsSync(extension)).toBe(true);
  await sandbox.call('mcp.detach', { session: having, name: 'demo' });
  expect(existsSync(extension)).toBe(false);
});
