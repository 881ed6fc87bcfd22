import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { afterAll, expect, test } from 'vitest';
import type { DeckImport, Remark } from '../../src/shared/agent-deck.ts';
import type { Session } from '../../src/shared/session.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { deckDatabase, fingerprint, withOwnTmux, write, writeClaudeTranscript } from './deck.ts';

const OWN_CONFIG = '# Mine\ntheme = "light"\n';
const sandbox = withOwnTmux(sharedSandbox({ config: OWN_CONFIG }));
const { home } = sandbox;
const [data, settings] = [join(home, '.local/share/agent-deck'), join(home, '.agent-deck')];
const app = sandbox.project('app');
const worktree = join(app, '.worktrees', 'login');
execFileSync('git', ['worktree', 'add', '-q', '-b', 'feature/login', worktree], {
  cwd: app,
  env: sandbox.env,
});
const uuid = (digit: number) => '11111111-1111-4111-8111-111111111111'.replaceAll('1', `${digit}`);
const claudeOptions = (options: object) => ({ tool_options: { tool: 'claude', options } });

write(join(settings, 'config.json'), { default_profile: 'work' });
write(join(settings, 'skills/pool/review/SKILL.md'), '# Review');
write(
  join(settings, 'skills/sources.toml'),
  '[sources.team]\npath = "$HOME/team"\n[sources.off]\npath = "/off"\nenabled = false\n',
);
write(join(settings, 'goals/ship.json'), { id: 'ship' });
write(
  join(settings, 'config.toml'),
  `# Agent Deck Configuration
theme = "dark"
default_tool = "codex"
[hotkeys]
quit = "q"
[claude]
dangerous_mode = true
extra_args = ["--dangerously-skip-permissions"]
default_model = "opus"
env_file = ".env.local"
[shell]
env_files = ["$HOME/all.env", ".not-in-any-project"]
init_script = "export FROM_DECK=1"
[groups.work.claude]
skills = ["pool/review"]
[mcps.web]
url = "http://127.0.0.1:1/mcp"
[mcps.web.server]
command = "web-server"
[gemini]
yolo_mode = true
[notifications]
desktop = false
[worktree]
branch_prefix = "dev/"
[profiles.work.claude]
config_dir = "$HOME/.claude-work"
[groups."clients/acme"]
create = true
[tools.aider]
command = "aider --no-pretty"
icon = "A"
busy_patterns = ["Waiting"]
[tools.glm]
command = "claude-glm"
compatible_with = "claude"
env = { BASE = "x" }
[tools.odd]
command = "odd"
busy_patterns = ['re:(?P<x>a)']
[mcps.docs]
command = "docs-server"
env = { DOCS_TOKEN = "swordfish" }
[remotes.box]
host = "dev@box.invalid"
[docker]
default_image = "debian"
`,
);

const main = deckDatabase(data, 'default');
afterAll(() => main.database.close());
main.insert('groups', { path: 'backend/api', expanded: 0, default_path: app, max_concurrent: 3 });
main.insert('groups', { path: 'backend', expanded: 1, sort_order: 1 });
main.insert('watchers', { id: 'w', name: 'hooks' });
main.session('child', worktree, {
  sort_order: 1,
  parent_session_id: 'api',
  worktree_branch: 'feature/login',
  no_transition_notify: 1,
  wrapper: '{command} --name "a b"',
});
main.session(
  'api',
  app,
  { group_path: 'backend/api', account: 'work', pin: 'top' },
  {
    color: '#ff8800',
    claude_session_id: uuid(1),
    notes: 'Mind the cache',
    ...claudeOptions({ skip_permissions: true, model: 'sonnet', use_chrome: true }),
  },
);
main.session(
  'fork',
  app,
  {
    command: `cd ${app} && exec claude --session-id "${uuid(2)}" --resume ${uuid(1)} --fork-session --dangerously-skip-permissions`,
  },
  { claude_session_id: uuid(2), plugins: ['x'] },
);
main.session('glm', app, { tool: 'glm', command: 'claude-glm' }, claudeOptions({}));
main.session('codex', app, { tool: 'codex', archived_at: 1_780_000_500 }, { codex_session_id: uuid(3) });
main.session('gemini', app, { tool: 'gemini' });
main.session('careful', app, { tool: 'gemini' }, { gemini_yolo_mode: false });
main.session('pi', app, { tool: 'pi' });
main.session('crush', join(home, 'gone'), { tool: 'crush', parent_session_id: 'crush' });
main.session('remote', app, {}, { ssh_host: 'box.invalid' });
main.session('boxed', app, {}, { sandbox: { enabled: true } });
main.session('../damaged', app);
writeClaudeTranscript(join(home, '.claude-work'), app, uuid(1), ['Hello', 'From the work account']);
write(
  join(home, '.pi/agent-deck/pi', `2026-10-02T09-00-00-000Z_${uuid(4)}.jsonl`),
  `${JSON.stringify({ type: 'session', id: uuid(4), cwd: app, timestamp: '2026-10-02T09:00:00Z' })}\n`,
);

const old = deckDatabase(data, 'work', { isOld: true });
old.session('api', app, { title: 'Old schema', tool: 'aider', command: 'aider --no-pretty' });
old.database.close();
write(join(data, 'profiles/side project/sessions.json'), {
  instances: [
    {
      id: 'oldest',
      title: 'Oldest',
      project_path: '~/app',
      group_path: 'toys',
      tool: 'opencode',
      opencode_session_id: 'ses_1',
      created_at: '2025-12-01T10:00:00.5+01:00',
    },
  ],
  groups: [{ path: 'toys', name: 'toys', expanded: true, order: 0 }],
});
write(join(data, 'profiles/broken/state.db'), 'not a database, but long enough to be looked at');

const about = (remarks: Remark[], text: string) =>
  remarks.filter((one) => one.text.includes(text)).flatMap(({ subjects }) => subjects);
const sessions = async () =>
  Object.fromEntries(
    (await sandbox.call('session.list', { archived: true })).map((one) => [one.id, one]),
  ) as Record<string, Session>;
const config = () => readFileSync(sandbox.paths.config, 'utf8');
const source = () => [...fingerprint(data), ...fingerprint(settings)];
let report: DeckImport;

test('a dry run tells what an import then does, and neither changes a byte of the source', async () => {
  const before = source();
  const preview = await sandbox.call('agentDeck.import', { dryRun: true });
  const { stdout } = await sandbox.muster(['import', 'agent-deck', '--dry-run']);
  expect(stdout).toMatch(/^Would import 2 profiles, \d groups, 11 sessions and \d+ settings from ~\/.local/);
  expect(stdout).not.toContain('swordfish');
  expect([config(), await sessions(), await sandbox.call('profile.list', {})]).toEqual([
    OWN_CONFIG,
    {},
    [expect.anything()],
  ]);

  report = await sandbox.call('agentDeck.import', {});
  expect(report).toEqual({ ...preview, dryRun: false });
  expect(source()).toEqual(before);
  expect(
    (await sandbox.call('profile.list', {})).map(({ name, isDefault, live }) => [name, isDefault, live]),
  ).toEqual([
    ['default', false, 0],
    ['side-project', false, 0],
    ['work', true, 0],
  ]);
  await sandbox.call('profile.setDefault', { name: 'default' });
});

test('sessions keep their ids, groups, conversations, parents, worktrees and settings', async () => {
  const all = await sessions();
  expect(Object.keys(all).at(-1)).toBe('child');
  expect(all).toMatchObject({
    api: {
      pin: 'top',
      color: '#ff8800',
      group: 'backend/api',
      conversationId: uuid(1),
      model: 'sonnet',
      notes: 'Mind the cache',
      createdAt: 1_780_000_000_000,
    },
    child: {
      parentId: 'api',
      isSilent: true,
      extraArgs: ['--name', 'a b'],
      worktree: { branch: 'feature/login', createdFolder: false },
    },
    glm: { tool: 'claude', command: 'claude-glm' },
    codex: { conversationId: uuid(3), archivedAt: 1_780_000_500_000 },
    pi: { conversationId: uuid(4) },
    crush: { tool: 'shell', command: 'crush' },
  });
  expect(all.crush?.parentId).toBeUndefined();
  expect((await sandbox.call('session.lastReply', { session: 'api' })).text).toBe('From the work account');
  expect(await sandbox.call('group.list', {})).toEqual([
    { path: 'my-sessions', collapsed: false },
    { path: 'backend', collapsed: false },
    { path: 'backend/api', collapsed: true, defaultPath: app, maxConcurrent: 3 },
    { path: 'clients', collapsed: false },
    { path: 'clients/acme', collapsed: false },
  ]);
});

test('an old database and a sessions.json are read too', async () => {
  expect(await sandbox.json('-p', 'work', 'list')).toMatchObject([
    { id: 'api-2', title: 'Old schema', tool: 'aider' },
  ]);
  expect(await sandbox.json('-p', 'side-project', 'list')).toMatchObject([
    {
      id: 'oldest',
      path: app,
      group: 'toys',
      tool: 'opencode',
      created_at: expect.stringMatching(/^2025-12-01T09:00:00/),
    },
  ]);
});

test("settings are added to the user's own, which stay", () => {
  expect(config()).toContain('# Mine\n');
  expect(parse(config())).toEqual({
    theme: 'light',
    default_tool: 'codex',
    claude: { default_model: 'opus' },
    worktree: { branch_prefix: 'dev/' },
    profiles: { work: { claude: { config_dir: '~/.claude-work' } } },
    tools: {
      aider: { command: 'aider --no-pretty', busy_patterns: ['Waiting'] },
      glm: { command: 'claude-glm', env: { BASE: 'x' } },
    },
    shell: { env_files: ['~/all.env', '.not-in-any-project'], init_script: 'export FROM_DECK=1' },
    groups: { work: { claude: { skills: ['agent-deck/review'] } } },
    mcps: {
      docs: { command: 'docs-server', env: { DOCS_TOKEN: 'swordfish' } },
      web: { url: 'http://127.0.0.1:1/mcp', server: { command: 'web-server' } },
    },
    skills: { sources: { team: '~/team', 'agent-deck': join(settings, 'skills/pool') } },
    remotes: { box: { host: 'dev@box.invalid' } },
  });
});

test('a bypass that agent-deck turned on by itself stays off, and one that the user chose is kept', async () => {
  const all = await sessions();
  expect(JSON.stringify(all) + config()).not.toContain('dangerously');
  expect(about(report.leftBehind, 'permission bypass')).toEqual([
    'api (default)',
    'fork (default)',
    'child (default)',
  ]);
  expect([all.api?.extraArgs, all.gemini?.extraArgs, all.careful?.extraArgs]).toEqual([
    ['--chrome'],
    ['--yolo'],
    undefined,
  ]);
});

test('it lists what it could not carry over', () => {
  const left = (text: string) => about(report.leftBehind, text);
  expect(left('The type must be')).toEqual(['watcher hooks']);
  expect(left('its goal is missing')).toEqual(['goal ship']);
  expect(left('does not have')).toEqual(['tools.aider.icon', 'docker.default_image']);
  expect(
    [
      'another host',
      'Docker',
      'damaged',
      'cannot be read',
      'cannot use it',
      'already made in Muster',
      'plugins',
    ].map(left),
  ).toEqual([
    ['remote (default)'],
    ['boxed (default)'],
    ['../damaged (default)'],
    ['profile broken'],
    ['tools.odd'],
    ['theme'],
    ['fork (default)'],
  ]);
  expect(about(report.notes, 'muster remote update box')).toEqual(['remotes.box']);
  expect(about(report.notes, 'no longer exists')).toEqual(['crush (default)']);
});

test('a second import adds only what is new, and undoes nothing that the user did', async () => {
  await sandbox.call('session.rename', { session: 'api', title: 'Renamed' });
  await sandbox.call('session.remove', { session: 'glm' });
  await sandbox.call('group.delete', { group: 'clients' });
  await sandbox.call('profile.delete', { name: 'side-project' });
  sandbox.writeConfig('default_tool = "pi"\n');
  const [before, groups] = [await sessions(), await sandbox.call('group.list', {})];
  expect((await sandbox.muster(['import', 'agent-deck'])).stdout).toMatch(
    /^Nothing new in .* 10 sessions came with an earlier import/,
  );

  main.session('later', app, { parent_session_id: 'api' });
  main.database
    .prepare("UPDATE instances SET tool_data = ? WHERE id = 'fork'")
    .run(JSON.stringify({ claude_session_id: uuid(5) }));
  const both = await Promise.all([
    sandbox.json('import', 'agent-deck'),
    sandbox.json('import', 'agent-deck'),
  ]);
  expect(both.flatMap(({ profiles }) => profiles)).toMatchObject([
    { name: 'default', sessions: [{ id: 'later' }] },
  ]);
  expect(await sessions()).toEqual({
    ...before,
    fork: { ...before.fork, conversationId: uuid(5) },
    later: expect.objectContaining({ parentId: 'api' }),
  });
  expect([config(), await sandbox.call('group.list', {})]).toEqual(['default_tool = "pi"\n', groups]);
  expect((await sandbox.call('profile.list', {})).map(({ name, isDefault }) => [name, isDefault])).toEqual([
    ['default', true],
    ['work', false],
  ]);
});
