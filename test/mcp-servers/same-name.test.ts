import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { installAgent } from '../rig/agents/index.ts';
import { startMockModel } from '../rig/mock-model/index.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { SECRET, startHttpDemo, stdioServer } from './demo.ts';

test('Codex starts, and has its servers, when its own config has others of their names', async () => {
  const [model, http] = await Promise.all([startMockModel(), startHttpDemo()]);
  onTestFinished(model.close);
  onTestFinished(async () => void (await http.stop()));
  const sandbox = testSandbox({ config: stdioServer('paused') });
  const path = sandbox.project('app');
  installAgent(sandbox, 'codex', model, { trusted: [path] });
  appendFileSync(
    join(sandbox.home, '.codex', 'config.toml'),
    `
[mcp_servers.remote]
url = "${http.url}/mcp"
http_headers = { Authorization = ${JSON.stringify(`Bearer ${SECRET}`)} }
[mcp_servers.paused]
command = "absent"
enabled = false
`,
  );
  await sandbox.json('mcp', 'import');
  const { id } = await sandbox.call('session.add', {
    path,
    command: 'codex',
    mcps: ['remote', 'paused'],
    start: true,
  });
  const offered = async () => {
    await sandbox.json('session', 'send', id, '--wait', 'hello');
    return JSON.stringify(model.requests.at(-1)?.body);
  };
  await expect.poll(offered).toMatch(/^(?=.*mcp__remote)(?=.*mcp__paused)/);
});
