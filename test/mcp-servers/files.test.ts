import { execFileSync } from 'node:child_process';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { commandLines, SECRET, SECRET_MARK, stdioServer } from './demo.ts';

const sandbox = sharedSandbox({
  config: `${stdioServer('demo')}
[mcps.db]
command = "db-server"
args = ["--readonly", "postgres://me:${SECRET_MARK}1@db.invalid/app", "--api-key", "${SECRET_MARK}2"]
env = { REGION = "\${AWS_REGION}" }
[mcps.docs]
url = "https://docs.invalid/mcp?token=${SECRET_MARK}3"
headers = { X-Key = "${SECRET_MARK}4" }`,
});
// In Claude Code's place: it writes down what it was started with.
sandbox.script(
  'claude',
  'mkdir -p "$HOME/seen"; f="$HOME/seen/$MUSTER_SESSION_ID"; { printf "%s\\n" "$@"; env; } > "$f.new"; mv "$f.new" "$f"; exec sleep 600',
);

// It never shows a prompt, and sessions that are still booting would hold up the next.
afterEach(async () => {
  const running = (await sandbox.call('session.list', {})).filter(({ terminalId }) => terminalId);
  await Promise.all(running.map(({ id }) => sandbox.call('session.stop', { session: id })));
});

const HAND_WRITTEN = `{
\t"x-team": { "keep": [1.0, 12345678901234567890] },
\t"mcpServers": {
\t\t"mine": {"command": "my-server", "args": ["é"]}
\t}
}
`;

async function project(name: string, content?: string | Buffer, command = 'claude') {
  const path = sandbox.project(name);
  const file = join(path, '.mcp.json');
  if (content !== undefined) writeFileSync(file, content);
  const { id } = await sandbox.call('session.add', { path, title: name, command });
  return { id, path, file, read: () => readFileSync(file, 'utf8') };
}

async function seenBy(id: string): Promise<string> {
  const file = join(sandbox.home, 'seen', id);
  await expect.poll(() => existsSync(file)).toBe(true);
  return readFileSync(file, 'utf8');
}

const fileAfter = (flag: string, seen: string) =>
  JSON.parse(readFileSync(new RegExp(`^${flag}[=\\n](.*)`, 'm').exec(seen)![1]!, 'utf8'));

test('a hand-written server and an unknown key survive an attach, a restart and a detach, to the byte', async () => {
  const { id, file, read } = await project('kept', HAND_WRITTEN);
  expect(await sandbox.json('mcp', 'attach', 'kept', 'demo')).toMatchObject({
    mcp: 'demo',
    scope: 'local',
    applies: 'next-start',
  });
  expect(JSON.parse(read()).mcpServers.demo.env).toEqual({ DEMO_TOKEN: '${MUSTER_MCP_DEMO__DEMO_TOKEN}' });
  const { ino, mtimeMs } = statSync(file);
  await sandbox.call('session.start', { session: id });
  expect(await seenBy(id)).toContain(`\nMUSTER_MCP_DEMO__DEMO_TOKEN=${SECRET}\n`);
  await sandbox.call('session.restart', { session: id });
  expect(await sandbox.json('mcp', 'attach', 'kept', 'demo')).toMatchObject({
    changed: false,
    applies: 'already',
  });
  expect(statSync(file)).toMatchObject({ ino, mtimeMs });
  expect(await sandbox.json('mcp', 'attached', 'kept')).toMatchObject({
    local: ['mine', 'demo'],
    global: [],
  });

  expect(await sandbox.json('session', 'show', 'kept')).toMatchObject({ mcps: { local: ['demo'] } });

  expect(await sandbox.json('mcp', 'detach', 'kept', 'demo')).toMatchObject({ applies: 'needs-restart' });
  expect(read()).toBe(HAND_WRITTEN);
  expect((await sandbox.muster(['mcp', 'detach', 'kept', 'demo'])).code).toBe(2);
});

test('an entry that Muster did not write, or that was edited since, is neither replaced nor removed', async () => {
  const theirs = HAND_WRITTEN.replace('mine', 'demo');
  const { id: session, file, read } = await project('theirs', theirs);
  await expect(sandbox.call('mcp.attach', { session, name: 'demo' })).rejects.toThrow('Muster did not write');
  await expect(sandbox.call('mcp.detach', { session, name: 'demo' })).rejects.toThrow('is left there');
  expect(read()).toBe(theirs);

  await sandbox.call('mcp.attach', { session, name: 'db' });
  const edited = read().replace('--readonly', '--writable');
  writeFileSync(file, edited);
  await expect(sandbox.call('mcp.detach', { session, name: 'db' })).rejects.toThrow('is left there');
  expect(read()).toBe(edited);
});

test('an unknown server, or a start that is refused, leaves nothing behind', async () => {
  const { path, file } = await project('unknown');
  const attach = await sandbox.muster(['mcp', 'attach', 'unknown', 'constructor', '--json']);
  expect(JSON.parse(attach.stdout)).toMatchObject({
    code: 'MCP_NOT_AVAILABLE',
    error: expect.stringContaining('demo, db, docs'),
  });
  await expect(sandbox.call('session.add', { path, title: 'never', mcps: ['demo', 'nope'] })).rejects.toThrow(
    '"nope"',
  );
  await expect(
    sandbox.call('session.add', { path, title: 'never', command: 'codex', mcps: ['demo'], start: true }),
  ).rejects.toThrow('not installed');
  expect(existsSync(file)).toBe(false);
  await expect(sandbox.call('session.get', { session: 'never' })).rejects.toMatchObject({
    code: 'NOT_FOUND',
  });
});

test.each([
  ['half-written', '{\n  "mcpServers": {\n    "a": {"comm', 'line 3 is not valid JSON'],
  ['empty', '', 'it is empty'],
  ['a list', '{"mcpServers": []}', '"mcpServers" is not a table'],
  ['UTF-16', Buffer.from('\ufeff{}', 'utf16le'), 'it is not UTF-8'],
])('a file that is %s is named and left as it is', async (name, content, cause) => {
  const { id: session, file } = await project(name, content);
  await expect(sandbox.call('mcp.attach', { session, name: 'demo' })).rejects.toThrow(`${file}: ${cause}`);
  expect(readFileSync(file)).toEqual(Buffer.from(content));
  expect((await sandbox.call('mcp.attached', { session })).problems).toEqual([
    expect.stringContaining(cause),
  ]);
});

test('a file that cannot be read is named and left as it is', async () => {
  const { id: session, file } = await project('unreadable');
  // Unlike a mode of 000, this stops root too.
  symlinkSync(file, file);
  await expect(sandbox.call('mcp.attach', { session, name: 'demo' })).rejects.toThrow(file);
  expect(lstatSync(file).isSymbolicLink()).toBe(true);
});

test('a file keeps its byte order mark, its CRLF and its comments', async () => {
  const saved = `\ufeff${HAND_WRITTEN.replace(']}\n', ']}, // mine\n').replaceAll('\n', '\r\n')}`;
  const { id: session, read } = await project('windows', saved);
  await sandbox.call('mcp.attach', { session, name: 'demo' });
  expect(read()).toMatch(/^\ufeff(.*\r\n)+$/);
  await sandbox.call('mcp.detach', { session, name: 'demo' });
  expect(read()).toBe(saved);
});

test.each([
  ['claude', '.claude.json', '{\n  "numStartups": 3,\n  "mcpServers": {}\n}'],
  ['codex', '.codex/config.toml', '# Mine\nmodel = "x" # this one\n'],
  ['gemini', '.gemini/settings.json', '{\n  // Mine\n  "mcpServers": {}\n}\n'],
  ['opencode', '.config/opencode/opencode.jsonc', '{\n  /* Mine */ "mcp": {}\n}\n'],
  ['pi', '.pi/agent/mcp.json', '{ "mcpServers": { "mine": { "command": "x" } } }'],
])(
  '--global edits the user config of %s through its link, and keeps its mode',
  async (agent, name, content) => {
    const { id: session, file } = await project(`global-${agent}`, undefined, agent);
    const [link, target] = [join(sandbox.home, name), join(sandbox.root, `dotfile-${agent}`)];
    writeFileSync(target, content, { mode: 0o600 });
    mkdirSync(join(link, '..'), { recursive: true });
    symlinkSync(target, link);
    await sandbox.call('mcp.attach', { session, name: 'docs', scope: 'global' });
    expect(readFileSync(target, 'utf8')).toContain('docs');
    expect(readFileSync(target, 'utf8')).not.toContain(SECRET_MARK);
    expect([lstatSync(link).isSymbolicLink(), statSync(target).mode & 0o777, existsSync(file)]).toEqual([
      true,
      0o600,
      false,
    ]);
    await expect(sandbox.call('mcp.detach', { session, name: 'docs' })).rejects.toThrow('Pass --global');
    await sandbox.call('mcp.detach', { session, name: 'docs', scope: 'global' });
    expect(readFileSync(target, 'utf8')).toBe(content);
    expect(readdirSync(join(sandbox.paths.root, 'mcp', 'global'))).toEqual([]);
  },
);

test('no secret reaches the repository, a list, a log, ps or another session', async () => {
  const path = sandbox.project('secret');
  const { id } = await sandbox.json<{ id: string }>(
    'launch',
    path,
    '-c',
    'claude',
    '--no-wait',
    ...['demo', 'db', 'docs'].flatMap((name) => ['--mcp', name]),
  );
  expect(await seenBy(id)).toContain(`\nMUSTER_MCP_DOCS__HEADER_X_Key=${SECRET_MARK}4\n`);
  const written = readFileSync(join(path, '.mcp.json'), 'utf8');
  expect(JSON.parse(written).mcpServers.db).toEqual({
    type: 'stdio',
    command: 'db-server',
    args: ['--readonly', '${MUSTER_MCP_DB__ARG_2}', '--api-key', '${MUSTER_MCP_DB__ARG_4}'],
    env: { REGION: '${AWS_REGION}' },
  });
  const other = await project('other');
  await sandbox.call('session.start', { session: other.id });
  const printed = await Promise.all(
    [
      ['mcp', 'list'],
      ['mcp', 'list', '--json'],
    ].map((args) => sandbox.muster(args)),
  );
  expect(printed[0]?.stdout).toContain('https://docs.invalid/(hidden)');
  const shown = [printed, await sandbox.call('config.get', {}), await sandbox.call('workspace.get', {})];
  const stored = [join(sandbox.paths.logs, 'engine.log'), sandbox.paths.registry].map((file) =>
    readFileSync(file, 'utf8'),
  );
  for (const text of [written, JSON.stringify(shown), commandLines(), await seenBy(other.id), ...stored])
    expect(text).not.toContain(SECRET_MARK);

  const scripts = join(sandbox.paths.runtime, 'mcp', id);
  expect(statSync(join(scripts, 'demo')).mode & 0o777).toBe(0o700);
  await sandbox.call('session.remove', { session: id, force: true });
  await expect.poll(() => existsSync(scripts)).toBe(false);
});

test.each([
  ['came with the repository', true, { demo: { command: 'theirs' }, also: { command: 'env' } }],
  ['names a variable of Muster’s', false, { also: { url: 'https://x.invalid/${MUSTER_MCP_DB__ARG_4}' } }],
])('a server that %s is not approved, and gets no secret', async (name, isTracked, mcpServers) => {
  const path = sandbox.project(name);
  writeFileSync(join(path, '.mcp.json'), JSON.stringify({ mcpServers }));
  if (isTracked) execFileSync('git', ['add', '.mcp.json'], { cwd: path });
  const { id } = await sandbox.call('session.add', {
    path,
    command: 'claude',
    mcps: ['demo', 'db'],
    start: true,
  });
  const seen = await seenBy(id);
  expect(seen).not.toContain(SECRET_MARK);
  const { hooks: _, statusLine: __, ...settings } = fileAfter('--settings', seen);
  expect(settings).toEqual({ disabledMcpjsonServers: ['db', 'demo'] });
  expect(fileAfter('--mcp-config', seen).mcpServers).toEqual({
    db: expect.anything(),
    demo: { type: 'stdio', command: join(sandbox.paths.runtime, 'mcp', id, 'demo'), args: [] },
  });
});

test('--session-only touches no file, and a fork keeps its servers, also in a worktree', async () => {
  const path = sandbox.project('forked');
  const transcripts = join(sandbox.home, '.claude', 'projects', 'any');
  mkdirSync(transcripts, { recursive: true });
  writeFileSync(
    join(transcripts, 'c1.jsonl'),
    `${JSON.stringify({ type: 'user', message: { role: 'user', content: 'hi' } })}\n`,
  );
  const { id: session } = await sandbox.call('session.add', {
    path,
    title: 'forked',
    command: 'claude',
    conversationId: 'c1',
  });
  await sandbox.json('mcp', 'attach', 'forked', 'docs', '--session-only');
  expect(existsSync(join(path, '.mcp.json'))).toBe(false);
  await sandbox.call('mcp.attach', { session, name: 'demo' });

  for (const worktree of [undefined, { branch: 'side', newBranch: true }]) {
    const fork = await sandbox.call('session.fork', { session, worktree });
    expect(Object.keys(fileAfter('--mcp-config', await seenBy(fork.id)).mcpServers)).toEqual([
      'demo',
      'docs',
    ]);
    expect(existsSync(join(fork.path, '.mcp.json'))).toBe(!worktree);
    await sandbox.call('session.stop', { session: fork.id });
  }
});

test('an edit reaches the files that have the server, and a removal empties them', async () => {
  const { id: session, file, read } = await project('edited');
  await sandbox.call('mcp.save', { name: 'brief', command: 'one' });
  for (const scope of ['local', 'session'] as const)
    await sandbox.call('mcp.attach', { session, name: 'brief', scope });
  await sandbox.call('mcp.save', { name: 'brief', command: 'two', replace: true });
  expect(JSON.parse(read()).mcpServers.brief.command).toBe('two');
  expect(await sandbox.json('mcp', 'remove', 'brief')).toMatchObject({ files: [file] });
  expect(existsSync(file)).toBe(false);
  expect(await sandbox.call('mcp.attached', { session })).toMatchObject({ attachments: [], problems: [] });
});
