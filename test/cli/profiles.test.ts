import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { killEngine, member, TEAM_CONFIG } from '../messaging/team.ts';
import type { Sandbox } from '../rig/sandbox.ts';
import { testSandbox } from '../rig/test-sandbox.ts';
import { hostConfig, HOSTS, isRunning, refusal, titles, untilWritten } from './helpers.ts';

async function withProfile(name: string, config = '') {
  const sandbox = testSandbox({ config });
  await sandbox.json('profile', 'create', name);
  return sandbox;
}

const titlesIn = async (sandbox: Sandbox, flags: string[], env = {}) =>
  JSON.parse((await sandbox.muster([...flags, 'list', '--json'], { env })).stdout).map(
    ({ title, profile }: Record<string, string>) => `${profile}/${title}`,
  );

test('the flag, then the variables, then the stored default choose the profile', async () => {
  const sandbox = await withProfile('work');
  await sandbox.json('add', '-t', 'api', '-c', 'shell');
  await sandbox.json('-p', 'work', 'add', '-t', 'api', '-g', 'clients', '-c', 'shell');
  const child = await sandbox.json('-profile=work', 'add', '-t', 'tests', '-c', 'shell', '-p', 'api');
  expect(child).toMatchObject({ profile: 'work', parent_project_path: sandbox.home });

  const work = ['work/api', 'work/tests'];
  expect(await titlesIn(sandbox, [])).toEqual(['default/api']);
  expect(await titlesIn(sandbox, [], { AGENTDECK_PROFILE: 'work' })).toEqual(work);
  expect(await titlesIn(sandbox, [], { AGENTDECK_PROFILE: 'x', MUSTER_PROFILE: 'work' })).toEqual(work);
  expect(await titlesIn(sandbox, ['-p', 'default'], { MUSTER_PROFILE: 'work' })).toEqual(['default/api']);
  expect(await sandbox.muster(['session', 'show', String(child.id)])).toMatchObject({ code: 2 });
  expect((await sandbox.muster(['group', 'list'])).stdout).not.toContain('clients');

  await sandbox.json('profile', 'default', 'work');
  await killEngine(sandbox);
  expect(await titlesIn(sandbox, [])).toEqual(work);
  expect(await sandbox.json('profile', 'list')).toMatchObject({
    default_profile: 'work',
    profiles: [
      { name: 'default', is_default: false, sessions: 1 },
      { name: 'work', is_default: true, sessions: 2 },
    ],
  });
});

test('bad names are refused, and a profile that cannot be opened spares the others', async () => {
  const sandbox = await withProfile('work');
  for (const name of ['../up', 'a b', '.hidden', '', 'x'.repeat(41)])
    expect(await sandbox.muster(['profile', 'create', name])).toEqual(refusal('The name must be'));
  expect(await sandbox.muster(['profile', 'create', 'Work'])).toEqual(refusal('"work" already exists'));
  expect(await sandbox.muster(['-p', 'wrok', 'list'])).toEqual(refusal('one of default, work', 2));
  expect(await sandbox.muster(['-p'])).toEqual(refusal('needs the name of a profile', 2));
  expect(await sandbox.muster(['-p', 'wrok', 'shutdown'])).toMatchObject({ code: 0 });

  mkdirSync(join(sandbox.paths.profiles, 'broken'));
  writeFileSync(join(sandbox.paths.profiles, 'broken', 'spool'), '');
  expect(await sandbox.muster(['-p', 'broken', 'list'])).toEqual(refusal('cannot be opened'));
  expect(await titlesIn(sandbox, ['-p', 'work'])).toEqual([]);
});

test.each(HOSTS)(
  'on %s, sessions outlive the engine, end with it on request, and keep their profile',
  async (host) => {
    const name = 'long-'.repeat(8);
    const sandbox = await withProfile(name, hostConfig(host));
    sandbox.script('tell', 'echo "$$ $MUSTER_PROFILE $AGENTDECK_PROFILE" > told; exec sleep 600');
    await sandbox.json('-p', name, 'launch', '-t', 'api', '-c', 'tell');
    const [pid = '', ...variables] = (await untilWritten(join(sandbox.home, 'told'))).split(' ');
    expect(variables).toEqual([name, name]);
    expect(await sandbox.json('shutdown')).toMatchObject({ running: 1 });
    expect(await sandbox.muster(['profile', 'delete', name])).toEqual(refusal('has live sessions'));
    expect(isRunning(pid)).toBe(true);
    expect(await sandbox.json('shutdown', '--stop-sessions')).toMatchObject({ stopped: 1 });
    expect(isRunning(pid)).toBe(false);

    const { kept_as: kept } = await sandbox.json<{ kept_as: string }>('profile', 'delete', name);
    expect(readFileSync(join(kept, 'registry.json'), 'utf8')).toContain('"api"');
    expect(existsSync(join(sandbox.paths.profiles, name))).toBe(false);
    await sandbox.json('profile', 'create', name);
    expect(await titlesIn(sandbox, ['-p', name])).toEqual([]);
    expect(await sandbox.muster(['profile', 'delete', 'default'])).toEqual(refusal('cannot be deleted'));
  },
);

test('an agent that names another profile is still an agent, and no parent there', async () => {
  const sandbox = await withProfile('work', TEAM_CONFIG);
  const target = await member(sandbox, 'target');
  const { id } = await sandbox.json<{ id: string }>(
    '-p',
    'work',
    'launch',
    '-t',
    'visitor',
    '-c',
    'stand-in',
  );
  const asVisitor = (...args: string[]) =>
    sandbox.muster(['-p', 'default', ...args], { env: { MUSTER_SESSION_ID: id, MUSTER_PROFILE: 'work' } });

  expect(await asVisitor('session', 'press', 'target', 'Enter')).toEqual(refusal('Only the user may'));
  expect(await asVisitor('session', 'send', 'target', '/exit')).toMatchObject({ code: 0 });
  await target.untilPrompts(['[Muster message from visitor] /exit']);
  const added = JSON.parse((await asVisitor('add', '-t', 'loose', '-c', 'shell', '--json')).stdout);
  expect(added.parent_session_id).toBeUndefined();
  expect(await titles(sandbox)).not.toContain('visitor');
  expect((await sandbox.call('agent.list', {})).length).toBe(1);
});
