import { lstatSync, readFileSync, renameSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';

const sandbox = sharedSandbox();
const file = () => readFileSync(sandbox.paths.config, 'utf8');
const config = (...args) => sandbox.muster(['config', ...args]);
const get = async (...args) => (await config('get', ...args)).stdout.trimEnd();

test('a first setting makes an owner-only file, and an unset key has its default', async () => {
  expect((await config('path')).stdout.trim()).toBe(sandbox.paths.config);
  await config('set', 'worktree.port_count', '4');
  expect([file(), statSync(sandbox.paths.config).mode & 0o777]).toEqual([
    '[worktree]\nport_count = 4\n',
    0o600,
  ]);
  expect(await get('worktree')).toMatch(/^worktree.first_port = 20000\nworktree.port_count = 4$/m);
  expect(await get('worktree.default_location')).toBe('subdirectory');
  expect(await config('get', 'editor')).toMatchObject({ code: 2, stderr: /editor is not set/ });
});

test('an edit keeps comments, a byte order mark, CRLF, a link and its mode, and applies at once', async () => {
  const saved = '\uFEFF# Mine\r\ntheme = "dark" # at night\r\n\r\n# Work\r\n[claude]\r\nmodel = "opus"\r\n';
  const target = join(sandbox.home, 'dotfile.toml');
  writeFileSync(target, saved, { mode: 0o640 });
  symlinkSync(target, `${target}.link`);
  renameSync(`${target}.link`, sandbox.paths.config);

  await config('set', 'theme', 'light');
  await config('set', 'claude.model', '4');
  await config('set', 'groups."a.b/c".claude.extra_args', '["--verbose"]');
  expect(file()).toBe(
    `${saved.replace('dark', 'light').replace('opus', '4')}\r\n[groups."a.b/c".claude]\r\nextra_args = ["--verbose"]\r\n`,
  );
  expect([lstatSync(sandbox.paths.config).isSymbolicLink(), statSync(target).mode & 0o777]).toEqual([
    true,
    0o640,
  ]);
  expect((await sandbox.call('workspace.get', {})).settings.theme).toBe('light');
  await config('unset', 'groups');
  expect(file()).not.toContain('groups');
});

test.each([
  ['', 'theme', 'purple', /theme: .*"light"/],
  ['', 'thme', 'dark', /no setting thme/],
  ['', 'terminal..x', '1', /is not a key/],
  ['theme = "dark"\n[claude\n', 'theme', 'light', /config.toml: line 2 is not valid TOML/],
  ['[logs]\nmax_lines = "many"\n', 'theme', 'light', /line 2 needs fixing first \(logs.max_lines/],
])('in %j, setting %s to %s is refused and changes nothing', async (text, key, value, cause) => {
  sandbox.writeConfig(text);
  const { code, stderr } = await config('set', key, value);
  expect([code > 0, file()]).toEqual([true, text]);
  expect(stderr).toMatch(cause);
});

test('an edit may mend the value that is wrong, and edits that arrive together are all kept', async () => {
  sandbox.writeConfig('[logs]\nmax_lines = "many"\n');
  await config('set', 'logs.max_lines', '50');
  expect(await sandbox.call('problem.list', {})).toEqual([]);
  const names = [...'abcdefgh'];
  await Promise.all(
    names.map((name) => sandbox.call('config.set', { edits: [{ key: ['prompts', name], value: name }] })),
  );
  expect(Object.keys((await sandbox.call('config.get', {})).written.prompts).sort()).toEqual(names);
});

test('secrets are sent only when asked for, and survive a table being written back without them', async () => {
  sandbox.writeConfig('[claude]\nenv = { KEY = "s3cret" }\n\n[prompts]\nrotate_token = "Rotate it"\n');
  expect(await get()).not.toContain('s3cret');
  expect(await get('prompts.rotate_token')).toBe('Rotate it');
  const { written } = await sandbox.call('config.get', {});
  await sandbox.call('config.set', {
    edits: [{ key: ['claude'], value: { ...written.claude, model: 'opus' } }],
  });
  expect(await get('claude.env.KEY', '--show-secrets')).toBe('s3cret');
});

const log = join(sandbox.root, 'prompts.log');

test('a preset fills in what the flags leave out, and a saved prompt goes before the message', async () => {
  const repo = sandbox.project('api');
  sandbox.writeConfig(`${standInConfig({ log, programStatus: true })}
[presets."Bug fix"]
tool = "stand-in"
extra_args = ["--suggest", "a b"]
path = "~/api"
group = "fixes"
worktree = true
task = "say Fix the bug"

[presets.deep]
tool = "claude"
model = "opus"
`);
  const { id } = await sandbox.json('launch', '--preset', 'Bug fix', '-t', 'fixer', '--wait');
  expect(await sandbox.call('session.get', { session: id })).toMatchObject({
    tool: 'stand-in',
    group: 'fixes',
    extraArgs: ['--suggest', 'a b'],
    worktree: { repo },
  });

  await sandbox.muster(['prompt', 'save', 'review'], { input: 'Review this\r\nfor bugs\r\n' });
  expect((await sandbox.muster(['prompt', 'save', 'review', 'Other'])).stderr).toContain('--force');
  await sandbox.json('session', 'send', 'fixer', '--prompt', 'review', '--wait');
  await sandbox.json('session', 'send', 'fixer', '--prompt', 'review', 'in a.ts', '--wait');
  expect(promptsIn(log)).toEqual([
    'say Fix the bug',
    'Review this\nfor bugs',
    'Review this\nfor bugs\n\nin a.ts',
  ]);

  const added = async (...flags) =>
    sandbox.call('session.get', { session: (await sandbox.json('add', '--preset', 'deep', ...flags)).id });
  expect(await added()).toMatchObject({ tool: 'claude', model: 'opus' });
  expect((await added('-c', 'codex')).model).toBeUndefined();
  expect((await sandbox.muster(['add', '--preset', 'nope'])).stderr).toContain('no preset named "nope"');
  expect((await sandbox.muster(['preset', 'list', '-q'])).stdout).toBe('Bug fix\ndeep\n');
});

test('an agent may read the settings, but not their secrets, and may not change them', async () => {
  const { id } = await sandbox.call('session.get', { session: 'fixer' });
  const asAgent = (...args) => sandbox.muster(['config', ...args], { env: { MUSTER_SESSION_ID: id } });
  const before = file();
  expect((await asAgent('get', 'theme')).stdout).toBe('system\n');
  expect((await asAgent('get', '--show-secrets')).stderr).toContain('An agent cannot');
  expect((await asAgent('set', 'theme', 'dark')).stderr).toContain('An agent cannot');
  expect(file()).toBe(before);
});
