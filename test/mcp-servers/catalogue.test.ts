import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { afterAll, expect, test } from 'vitest';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { connect, DEMO, launcherOf, PONG, SECRET, SECRET_MARK, startHttpDemo } from './demo.ts';

const sandbox = sharedSandbox({ config: '# Mine\ntheme = "dark"\n\n[mcp_pool]\npool_all = true\n' });
const http = await startHttpDemo();
afterAll(http.stop);

const written = () => JSON.parse(JSON.stringify(parse(readFileSync(sandbox.paths.config, 'utf8'))));
const failureOf = (name: string, timeoutMs?: number) =>
  sandbox.call('mcp.test', { name, timeoutMs }).then(() => 'works', String);

test('a server is added beside the user’s comments, and a test lists its tools', async () => {
  await sandbox.json('mcp', 'add', 'remote', `${http.url}/mcp`, '-H', `Authorization: Bearer ${SECRET}`);
  await sandbox.muster([
    'mcp',
    'add',
    'demo',
    '-e',
    `DEMO_TOKEN=${SECRET}`,
    '--',
    'node',
    '--no-warnings',
    DEMO,
  ]);
  expect(readFileSync(sandbox.paths.config, 'utf8')).toMatch(/^# Mine\n/);
  expect(written().mcps.demo).toEqual({
    command: 'node',
    args: ['--no-warnings', DEMO],
    env: { DEMO_TOKEN: SECRET },
  });
  expect((await sandbox.muster(['mcp', 'test', 'demo'])).stdout).toMatch(
    /works, and has 9 tools.\nping +Answers/,
  );
  expect((await sandbox.call('mcp.test', { name: 'remote' })).tools).toHaveLength(9);
  await expect(sandbox.call('mcp.save', { name: 'demo', command: 'other' })).rejects.toThrow('already');
  await expect(sandbox.call('mcp.save', { name: '../up', command: 'x' })).rejects.toThrow('letters, digits');
  await expect(sandbox.call('mcp.save', { name: 'bad', url: 'ftp://x' })).rejects.toThrow(
    'must begin with http',
  );
});

test('saving a server as it was listed keeps its secrets', async () => {
  const args = ['--token', `${SECRET_MARK}1`, '--password', `${SECRET_MARK}2`];
  const listed = await sandbox.call('mcp.save', { name: 'kept', command: 'x', args, env: { KEY: SECRET } });
  expect(JSON.stringify(listed)).not.toContain(SECRET_MARK);
  await sandbox.call('mcp.save', { ...listed, args: ['-v', ...listed.args.slice(2)], replace: true });
  expect(written().mcps.kept).toEqual({ command: 'x', args: ['-v', ...args.slice(2)], env: { KEY: SECRET } });
  await expect(
    sandbox.call('mcp.save', { ...listed, env: { OTHER: '(hidden)' }, replace: true }),
  ).rejects.toThrow('Type it in full');
});

test('a test that fails names the cause, and no secret', async () => {
  const servers = {
    missing: { command: 'no-such-program' },
    unset: { command: 'node', env: { KEY: '${NOT_SET}' } },
    exits: { command: 'sh -c \'echo "bad key $KEY" >&2; exit 4\'', env: { KEY: SECRET } },
    silent: { command: 'sleep 600' },
    refused: { url: `${http.url}/mcp`, headers: { Authorization: `Bearer ${SECRET_MARK}wrong` } },
    lost: { url: `${http.url}/elsewhere` },
  };
  for (const [name, server] of Object.entries(servers)) await sandbox.call('mcp.save', { name, ...server });
  const failures = await Promise.all(
    Object.keys(servers).map((name) => failureOf(name, name === 'silent' ? 200 : undefined)),
  );
  const causes = [
    '"no-such-program" was not found',
    'NOT_SET, which is not set',
    'code 4. bad key (hidden)',
    'no answer within 0.2 s',
    'HTTP 401',
    'HTTP 404',
  ];
  expect(failures).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  expect(failures.join()).not.toContain(SECRET_MARK);
});

test('a server on the older SSE transport reaches an agent over stdio', async () => {
  await sandbox.call('mcp.save', {
    name: 'old',
    transport: 'sse',
    url: `${http.url}/sse`,
    headers: { Authorization: `Bearer ${SECRET}` },
  });
  await sandbox.call('session.add', { title: 'host', command: 'codex' });
  const agent = await connect(sandbox, await launcherOf(sandbox, 'host', 'old'), 'agent');
  expect([await agent.call('ping'), await agent.call('ask', 'who?')]).toEqual([PONG, 'agent']);
  await agent.client.close();
});

test('a remote server that has forgotten the session is connected to again, unknown to the agent', async () => {
  const headers = { Authorization: `Bearer ${SECRET}` };
  await sandbox.call('mcp.save', { name: 'fickle', url: `${http.url}/mcp`, headers });
  const agent = await connect(sandbox, await launcherOf(sandbox, 'host', 'fickle'), 'agent');
  for (const status of [404, 400]) {
    await fetch(`${http.url}/forget?status=${status}`);
    const answers = await Promise.all([
      agent.call('ping'),
      agent.call('echo', 'x'),
      agent.call('ask', 'who?'),
    ]);
    expect(answers).toEqual([PONG, 'x', 'agent']);
  }
  expect(agent.faults).toEqual([]);
  await agent.client.close();
});

test('an agent may attach a server, but not define one', async () => {
  const { id } = await sandbox.call('session.add', { title: 'agent', command: 'codex' });
  const asAgent = (...args: string[]) => sandbox.muster(['mcp', ...args], { env: { MUSTER_SESSION_ID: id } });
  expect((await asAgent('add', 'mine', 'sh')).stderr).toContain('An agent cannot');
  expect((await asAgent('attach', id, 'demo', '--global')).stderr).toContain('An agent cannot');
  expect((await asAgent('attach', id, 'demo', '--session-only')).code).toBe(0);
});

test('pooling one server does not pool those that a disabled section names', async () => {
  await sandbox.json('mcp', 'pool', 'demo', 'on');
  expect(
    (await sandbox.call('mcp.list', {})).flatMap(({ name, isPooled }) => (isPooled ? name : [])),
  ).toEqual(['demo']);
  await expect(sandbox.call('mcp.setPooled', { name: 'remote', pooled: true })).rejects.toThrow(
    'no process to share',
  );
});

test('import translates each agent’s own servers, says what it skips, and can be repeated', async () => {
  const files = {
    '.claude.json': {
      mcpServers: { demo: { command: 'another' } },
      projects: { '/p': { mcpServers: { 'my.db': { type: 'stdio', command: 'db', env: { KEY: SECRET } } } } },
    },
    '.gemini/settings.json': {
      mcpServers: { g: { httpUrl: 'https://g.invalid/mcp', headers: { 'X-Key': '$G_KEY' }, trust: true } },
    },
    '.config/opencode/opencode.json': {
      mcp: { o: { type: 'local', command: ['o', '-v'], environment: { KEY: '{env:O_KEY}' } } },
    },
    '.pi/agent/mcp.json': { mcpServers: { p: { command: 'p', env: { KEY: '!pass p' } } } },
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(sandbox.home, name)), { recursive: true });
    writeFileSync(join(sandbox.home, name), JSON.stringify(content));
  }
  writeFileSync(
    join(sandbox.home, '.codex/config.toml'),
    '\n[mcp_servers.c]\nurl = "https://c.invalid/mcp"\nbearer_token_env_var = "C_KEY"\n',
    { flag: 'a' },
  );

  const before = written();
  await sandbox.call('mcp.import', { dryRun: true });
  expect(written()).toEqual(before);
  const { stdout } = await sandbox.muster(['mcp', 'import']);
  expect(stdout).toMatch(/demo +Claude Code +skipped: another server has its name/);
  expect(stdout).toMatch(/p +Pi +skipped: it takes a value from a command/);
  expect(stdout).not.toContain(SECRET_MARK);
  expect(written().mcps).toEqual({
    ...before.mcps,
    'my-db': { command: 'db', env: { KEY: SECRET } },
    c: { url: 'https://c.invalid/mcp', headers: { Authorization: 'Bearer ${C_KEY}' } },
    g: { url: 'https://g.invalid/mcp', headers: { 'X-Key': '${G_KEY}' } },
    o: { command: 'o', args: ['-v'], env: { KEY: '${O_KEY}' } },
  });
  const { servers } = await sandbox.call('mcp.import', {});
  expect(servers.map(({ outcome }) => outcome)).toEqual([
    'skipped',
    'present',
    'present',
    'present',
    'present',
    'skipped',
  ]);
});

test('a removed server also leaves the lists of tools and groups', async () => {
  await sandbox.call('mcp.save', { name: 'listed', command: 'x' });
  appendFileSync(
    sandbox.paths.config,
    '\n[codex]\nmcps = ["listed", "demo"]\n[groups."a/b".claude]\nmcps = ["listed"]\n',
  );
  await sandbox.json('mcp', 'remove', 'listed');
  expect(written()).toMatchObject({ codex: { mcps: ['demo'] }, groups: { 'a/b': { claude: { mcps: [] } } } });
  expect((await sandbox.call('mcp.attached', { session: 'host' })).problems).toEqual([]);
});

test('the servers that `claude mcp add` keeps for a folder are listed for its sessions', async () => {
  const path = sandbox.project('kept');
  const having = (name: string) => ({ mcpServers: { [name]: { command: 'x' } } });
  writeFileSync(
    join(sandbox.home, '.claude.json'),
    JSON.stringify({ ...having('all'), projects: { [path]: having('here'), '/other': having('there') } }),
  );
  await sandbox.call('session.add', { path, title: 'kept', command: 'claude' });
  expect(await sandbox.json('mcp', 'attached', 'kept')).toMatchObject({ global: ['all'], project: ['here'] });
});

test('a detach warns if the session still gets the server from elsewhere', async () => {
  await sandbox.call('mcp.attach', { session: 'host', name: 'demo', scope: 'session' });
  const { code, stderr } = await sandbox.muster(['mcp', 'detach', 'host', 'demo']);
  expect([code, stderr]).toEqual([0, expect.stringContaining('still gets "demo" from the config scope')]);
});
