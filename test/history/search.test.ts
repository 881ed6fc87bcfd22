import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { refusal } from '../cli/helpers.ts';
import { endProcess, processesMentioning } from '../rig/processes.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { TOOLS, transcript } from './transcripts.ts';

const DAY_MS = 24 * 60 * 60_000;
const sandbox = sharedSandbox();
const { home, call } = sandbox;
const index = join(sandbox.paths.root, 'history', 'index.db');

const search = (query, more = {}) => call('history.search', { query, ...more });
const found = async (query, more = {}) =>
  (await search(query, more)).hits.map(({ conversation }) => conversation.id);
const said = async (conversation) =>
  (await call('history.read', { conversation })).passages.map(({ text }) => text);
const processOf = (role) => processesMentioning(`${role} ${index}`);

function inIndex(sql, ...values) {
  const database = new DatabaseSync(index, { readOnly: true, timeout: 10_000 });
  const rows = database.prepare(sql).all(...values);
  database.close();
  return rows;
}

function change(path, sql) {
  const database = new DatabaseSync(path, { timeout: 10_000 });
  database.exec(sql);
  database.close();
}

test('nothing is indexed, and no process runs, until a search asks', async () => {
  transcript(home, 'claude').add({ user: 'first of all' });
  await sandbox.json('status');
  expect(statSync(dirname(index), { throwIfNoEntry: false })).toBeUndefined();
  expect(processesMentioning(index)).toEqual([]);
  expect(await found('first')).toHaveLength(1);
  const modes = [dirname(index), index, `${index}-wal`].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600]);
});

test.each(TOOLS)('follows a conversation of %s as it grows, with its usage', async (tool) => {
  const talk = transcript(home, tool).add(
    { user: `Why does ${tool}Login fail?` },
    { run: 'grep -r "refresh_token" src', output: '\x1b[31mgetUserById\x1b[0m: 数据库连接失败' },
  );
  for (const query of [`${tool}login`, 'token', 'UserBy', '连接', '库', '-r "refresh_token"'])
    expect(await found(query, { tool })).toEqual([talk.id]);
  expect(await found('clock', { tool })).toEqual([]);

  talk.add({ say: 'The clock is wrong.' });
  expect((await search('CLOCK wrong fail', { tool })).hits).toMatchObject([
    {
      conversation: { tool, cwd: home, title: `Why does ${tool}Login fail?`, prompts: 1 },
      snippet: {
        kind: 'assistant',
        position: 3,
        text: 'The clock is wrong.',
        matches: [
          [4, 9],
          [13, 18],
        ],
      },
    },
  ]);
  const { passages } = await call('history.read', { conversation: talk.id, query: 'UserBy' });
  expect(passages).toMatchObject([
    { kind: 'user', isMatch: false },
    { summary: 'Run grep -r "refresh_token" src', text: '', resultPosition: 2, isMatch: true },
    { kind: 'assistant', position: 3 },
  ]);
  expect(await call('history.messages', { conversation: talk.id, positions: [2] })).toEqual([
    'getUserById: 数据库连接失败',
  ]);
  const sql = `SELECT count(*) AS responses, sum(input) AS input, sum(output) AS output FROM usage
    WHERE conversation = ?`;
  expect(inIndex(sql, talk.id)).toEqual([{ responses: 2, input: 200, output: 24 }]);
});

test('a sub-agent counts for usage, and is no conversation of its own', async () => {
  const parent = transcript(home, 'claude').add({ user: 'delegate it' });
  const child = transcript(home, 'claude', { folder: join(home, 'elsewhere') }).add({ say: 'delegated' });
  const folder = join(dirname(parent.path), parent.id, 'subagents');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'agent-1.jsonl'), readFileSync(child.path));
  expect(await found('delegate')).toEqual([parent.id]);
  const sql = 'SELECT output FROM usage WHERE conversation = ?';
  expect(inIndex(sql, parent.id)).toEqual([{ output: 12 }]);
});

test('what was said comes before what a tool printed, and else the newest first', async () => {
  const at = Date.now();
  const [older, newer, printed] = [
    { say: 'quokka' },
    { user: 'quokka' },
    { run: 'ls', output: 'quokka' },
  ].map((step, age) => transcript(home, 'pi', { at: at + age * 10 }).add(step).id);
  expect(await found('quokka')).toEqual([newer, older, printed]);
  expect(await search('quokka', { limit: 2 })).toMatchObject({ hits: { length: 2 }, hasMore: true });
  expect(await search('quokka', { limit: 3 })).toMatchObject({ hasMore: false });
});

test('words may be pages apart, and a phrase may not', async () => {
  const filler = Array.from({ length: 8 }, () => ({ run: 'cat log', output: 'noise '.repeat(2000) }));
  const talk = transcript(home, 'codex').add({ user: 'walrus' }, ...filler, { say: 'narwhal, then walrus' });
  talk.add(...filler, { say: 'beluga' });
  expect((await search('narwhal walrus beluga')).hits).toMatchObject([{ snippet: { position: 17 } }]);
  expect(await found('"walrus narwhal"')).toEqual([]);
  expect(await found('"then walrus"')).toEqual([talk.id]);
});

test('filters by project and date', async () => {
  const app = sandbox.project('app');
  const { path: worktree } = await call('session.add', {
    path: app,
    command: 'shell',
    worktree: { branch: 'try' },
  });
  const [inApp, below, inWorktree] = [app, join(app, 'api'), worktree, `${app}-two`].map(
    (cwd, days) =>
      transcript(home, 'claude', { cwd, at: Date.now() - days * DAY_MS }).add({ user: 'heron' }).id,
  );
  expect(await found('heron', { project: '~/app' })).toEqual([inApp, below, inWorktree]);
  expect(await found('heron', { since: Date.now() - 1.5 * DAY_MS })).toEqual([inApp, below]);
  expect(await found('', { project: app, limit: 1 })).toEqual([inApp]);
  expect(await call('history.projects', {})).toContainEqual({ path: app, conversations: 2 });
});

test('looks in the folders that config.toml names, once each', async () => {
  const [work, client] = ['work', 'client'].map((name) =>
    transcript(home, 'claude', { folder: join(home, name) }).add({ user: 'ibis' }),
  );
  symlinkSync(join(home, 'work'), join(home, 'link'));
  expect(await found('ibis')).toEqual([]);
  sandbox.writeConfig(
    '[claude]\nconfig_dir = "~/work"\n[groups.a.claude]\nconfig_dir = "~/client"\n[groups.b.claude]\nconfig_dir = "~/link"\n',
  );
  expect((await found('ibis')).sort()).toEqual([work.id, client.id].sort());
  expect(await found('first')).toHaveLength(1);
});

test('of two copies of a conversation, the newer is listed', async () => {
  const { id } = transcript(home, 'claude', { at: Date.now() - DAY_MS }).add({ user: 'dingo' });
  const copy = transcript(home, 'claude', { id, folder: join(home, 'work') }).add({ user: 'dingo' });
  expect((await search('dingo')).hits).toMatchObject([{ conversation: { source: copy.path } }]);
});

test("a conversation that another profile's session holds is resumed there", async () => {
  sandbox.script('claude', 'exec sleep 600');
  const { id } = transcript(home, 'claude', { folder: join(home, 'work') }).add({ user: 'vole' });
  await call('profile.create', { name: 'other' });
  const added = await sandbox.json('-p', 'other', 'add', home, '-c', 'claude', '--resume-session', id);
  const session = await call('history.resume', { conversation: id });
  expect(session).toMatchObject({ id: added.id, profile: 'other', hasStarted: true });
  expect((await search('vole')).hits).toMatchObject([{ conversation: { session: { profile: 'other' } } }]);
  await sandbox.json('-p', 'other', 'session', 'stop', session.id);
});

test('follows a transcript that is half-written, rewritten, cut short and deleted', async () => {
  const talk = transcript(home, 'claude').add({ user: 'gecko one' });
  const length = statSync(talk.path).size;
  const whole = readFileSync(talk.add({ say: 'gecko two' }).path, 'utf8');
  const expectSaid = async (...texts) => {
    expect(await found(texts.join(' '))).toEqual([talk.id]);
    expect(await said(talk.id)).toEqual(texts);
  };
  truncateSync(talk.path, length + 50);
  await expectSaid('gecko one');
  appendFileSync(talk.path, whole.slice(length + 50));
  await expectSaid('gecko one', 'gecko two');
  writeFileSync(talk.path, whole.replace('one', 'uno'));
  await expectSaid('gecko uno', 'gecko two');
  writeFileSync(talk.path, `\ufeff${whole.replace('one', 'eins').replaceAll('\n', '\r\n')}`);
  await expectSaid('gecko eins', 'gecko two');
  writeFileSync(talk.path, whole.slice(0, length));
  await expectSaid('gecko one');
  expect(await found('gecko two')).toEqual([]);
  rmSync(talk.path);
  expect(await found('gecko')).toEqual([]);
});

test('follows an undo in OpenCode, and says so when its database cannot be read', async () => {
  const talk = transcript(home, 'opencode').add({ user: 'lemur' }, { say: 'undone' });
  expect(await found('undone')).toEqual([talk.id]);
  change(talk.path, `DELETE FROM message WHERE session_id = '${talk.id}' AND data LIKE '%assistant%'`);
  talk.add({ say: 'redone' });
  expect(await found('undone')).toEqual([]);
  expect(await said(talk.id)).toEqual(['lemur', 'redone']);

  const kept = readFileSync(talk.path);
  writeFileSync(talk.path, 'not a database'.repeat(50));
  const { stdout, stderr } = await sandbox.muster(['session', 'search', 'lemur', '--json']);
  writeFileSync(talk.path, kept);
  expect(stderr).toMatch(/Results may be missing.*opencode\.db/);
  expect(JSON.parse(stdout)).toMatchObject({ complete: false, count: 1 });
  expect((await search('lemur')).index.problems).toEqual([]);
});

test('writes nothing when nothing has changed', async () => {
  const look = async () => [(await search('first')).index.revision, statSync(`${index}-wal`).mtimeMs];
  expect(await look()).toEqual(await look());
});

test('the command prints a conversation whole, before any search', async () => {
  const long = 'A long answer. '.repeat(5000).trim();
  const talk = transcript(home, 'claude').add({ user: 'Numbat\x07?' }, { say: long });
  const { stdout } = await sandbox.muster(['session', 'read', talk.id]);
  expect(stdout).toBe(`## You\n\nNumbat?\n\n## Agent\n\n${long}\n`);
  expect((await sandbox.muster(['session', 'read', 'no-such-id'])).code).toBe(2);
});

test('the command prints hits for people and for scripts, and a query stays text', async () => {
  const talk = transcript(home, 'gemini').add(
    { user: 'Tapir\x07 \x9b2J' },
    { say: `tapir' OR 1=1; NEAR(a b) ^x*` },
  );
  const run = (...args) => sandbox.muster(['session', 'search', ...args]);
  expect(
    await sandbox.json('session', 'search', `tapir'`, 'OR', 'NEAR(a', '^x*', '-days', '1'),
  ).toMatchObject({
    count: 1,
    complete: true,
    results: [{ session_id: talk.id, cwd: home, file_path: talk.path, tool: 'gemini', role: 'assistant' }],
  });
  const { stdout } = await run('tapir', '--agent', 'gemini', '--project', '.');
  expect(stdout).toMatch(new RegExp(`^Tapir.*\n  \\d{4}-\\d\\d-\\d\\d  gemini  ~  ${talk.id}\n  Tapir.*\n$`));
  expect(stdout).not.toMatch(/[\x07\x9b]/);
  expect(await run('tapir', 'OR', 'absent')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^No conv/),
  });
  expect(await run('x', '--days', 'soon')).toEqual(refusal('--days takes a whole number'));
  expect(await run('x', '--agent', 'shell')).toEqual(refusal('Choose one of claude'));
  expect(await run('x'.repeat(501))).toEqual(refusal('at most 500 characters'));
  expect((await run('tapir', '--no-wait')).stderr).toContain('The index has not caught up');
});

test.each<[string, () => void]>([
  ['is no database', () => writeFileSync(index, 'garbage'.repeat(1000))],
  ['is cut short', () => truncateSync(index, 3 * 4096)],
  ['has a bad page', () => change(index, 'UPDATE pages SET messages = zeroblob(9)')],
])('an index that %s is built anew', async (_name, damage) => {
  const before = await found('', { limit: 0 });
  for (const { pid } of processesMentioning(index)) endProcess(pid);
  await expect.poll(() => processesMentioning(index)).toEqual([]);
  change(index, 'PRAGMA wal_checkpoint(TRUNCATE)');
  damage();
  expect((await found('', { limit: 0 })).sort()).toEqual(before.sort());
});

test('an index that is deleted while in use is built anew', async () => {
  rmSync(dirname(index), { recursive: true });
  expect(await found('quokka')).toHaveLength(3);
  expect(inIndex('PRAGMA integrity_check')).toEqual([{ integrity_check: 'ok' }]);
});

test('a build that is killed goes on where it was, and repeats no message', async () => {
  const steps = Array.from({ length: 1500 }, (_, n) => ({ say: `okapi${n} ${'word '.repeat(1000)}` }));
  const talk = transcript(home, 'claude').add(...steps);
  const stored = () => inIndex('SELECT messages FROM conversations WHERE id = ?', talk.id)[0]?.messages ?? 0;
  for (const { pid } of [processOf('indexer')[0]!, await call('engine.info', {})]) {
    const before = Math.min(stored(), steps.length - 1);
    await call('history.update', { patienceMs: 0 });
    await expect.poll(stored, { interval: 2 }).toBeGreaterThan(before);
    endProcess(pid);
  }
  expect(await sandbox.json('session', 'search', 'okapi1499')).toMatchObject({ count: 1, complete: true });
  expect((await said(talk.id)).map((text) => text.split(' ')[0])).toEqual(steps.map((_, n) => `okapi${n}`));
  await expect.poll(() => processOf('indexer')).toHaveLength(1);
  const nice = execFileSync('ps', ['-o', 'ni=', '-p', `${processOf('indexer')[0]!.pid}`]);
  expect(Number(nice)).toBeGreaterThanOrEqual(10);
});
