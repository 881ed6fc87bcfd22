import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { killEngine, member, TEAM_CONFIG } from '../messaging/team.ts';
import { standInConfig } from '../rig/stand-in.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { standInConductor } from './conductor-rig.ts';

const sandbox = sharedSandbox({ config: TEAM_CONFIG });

const escalations = async () => (await sandbox.call('workspace.get', {})).escalations ?? [];

afterEach(async () => {
  await sandbox.json('conductor', 'teardown', '--all', '--remove');
  for (const { id } of await sandbox.call('session.list', {}))
    await sandbox.call('session.remove', { session: id, force: true });
  sandbox.writeConfig(TEAM_CONFIG);
});

test('setup starts a conductor in a furnished folder, and run again it keeps every edit', async () => {
  const ops = await standInConductor(sandbox, 'ops', '--description', 'Looks after the API');
  const read = (file: string) => readFileSync(join(ops.dir, file), 'utf8');
  expect(readdirSync(ops.dir).sort().join(' ')).toBe(
    'AGENTS.md HANDOFF.md INSTRUCTIONS.md LEARNINGS.md POLICY.md state.json task-log.md',
  );
  expect(read('AGENTS.md')).toContain('the conductor "ops"');
  expect(await sandbox.call('session.get', { session: 'conductor-ops' })).toMatchObject({
    group: 'conductor',
  });
  expect((await sandbox.call('inbox.list', {})).items).toEqual([]);

  for (const file of ['AGENTS.md', 'POLICY.md']) writeFileSync(join(ops.dir, file), 'Mine');
  rmSync(join(ops.dir, 'HANDOFF.md'));
  expect(await sandbox.json('conductor', 'setup', 'ops', '--no-heartbeat')).toMatchObject({
    existed: true,
    session: ops.id,
    description: 'Looks after the API',
    heartbeat: false,
  });
  expect([read('AGENTS.md'), read('POLICY.md')]).toEqual(['Mine', 'Mine']);
  expect(read('HANDOFF.md')).toContain('Handoff');

  writeFileSync(join(sandbox.home, 'policy.md'), '\uFEFFStricter');
  await sandbox.json('conductor', 'setup', 'ops', '--policy-md', 'policy.md');
  expect(read('POLICY.md')).toBe('Stricter');
  expect(read(readdirSync(ops.dir).find((file) => file.startsWith('POLICY.md.bak-')) ?? '')).toBe('Mine');
  await expect.poll(() => ops.prompts('reminder')).toHaveLength(2);

  await sandbox.json('conductor', 'teardown', 'ops');
  expect(await sandbox.json('conductor', 'status', 'ops')).toMatchObject({
    conductors: [{ running: false }],
  });
  const { stdout } = await sandbox.muster(['conductor', 'teardown', '--all', '--remove']);
  expect(existsSync(ops.dir)).toBe(false);
  const keptAs = /kept as ~(\S+)\.$/m.exec(stdout)?.[1] ?? '';
  expect(readFileSync(join(sandbox.home, keptAs, 'POLICY.md'), 'utf8')).toBe('Stricter');
  expect(await sandbox.call('session.list', {})).toEqual([]);
});

test.for([
  [['../up'], 'must be 1 to 64 letters'],
  [['ops', '--agent', 'shell'], 'is not the name of an agent'],
  [['ops', '--agent', 'stand-in', '--policy-md', 'nowhere.md'], 'nowhere.md does not exist'],
  [['ops', '--agent', 'stand-in', '--env-file', '.profile'], '.profile, line 1'],
  [['ops', '--agent', 'stand-in', '--env-file', 'missing.env'], 'Error: '],
  [['ops', '--agent', 'codex', '--account', 'nobody'], 'has no account "nobody"'],
  [['ops', '--agent', 'codex'], 'Codex is not installed'],
] as const)('setup %j is refused, and adds nothing', async ([args, cause]) => {
  const { code, stderr } = await sandbox.muster(['conductor', 'setup', ...args]);
  expect([code > 0, stderr]).toEqual([true, expect.stringContaining(cause)]);
  expect(await sandbox.call('conductor.list', {})).toEqual([]);
});

test('a heartbeat has only what changed, is skipped when nothing did, and never piles up', async () => {
  const ops = await standInConductor(sandbox, 'ops');
  const [api, web] = [await member(sandbox, 'api'), await member(sandbox, 'web')];
  await ops.beat();
  await ops.untilRest();
  expect(ops.prompts('heartbeat')).toEqual([expect.stringMatching(/"api".* is idle\n.*"web".* is idle/)]);
  expect(await ops.beat()).toMatchObject({ skipped: 'nothing has changed' });

  const hold = join(sandbox.root, 'hold');
  await sandbox.json('session', 'send', ops.id, `work until ${hold}; say Free`);
  await sandbox.json('session', 'send', api.id, '--wait', 'say See @/etc/passwd');
  expect(await ops.beat()).toMatchObject({ sent: true });
  await sandbox.json('session', 'stop', web.id);
  expect(await ops.beat()).toMatchObject({ skipped: 'it has not dealt with the last one' });
  writeFileSync(hold, '');
  await ops.untilRest();
  await killEngine(sandbox);
  await ops.beat();
  await ops.untilRest();
  expect(
    ops
      .prompts('heartbeat')
      .slice(1)
      .map((text) => text.match(/^- .*/gm)),
  ).toEqual([
    [`- "api" (${api.id}) is finished: "● See \\@/etc/passwd"`],
    [`- "web" (${web.id}) is stopped`],
  ]);
  expect(ops.prompts('reminder')).toHaveLength(1);
  expect((await sandbox.call('inbox.list', {})).items.map(({ title }) => title)).toEqual(['api']);
});

test('a need that stands for three heartbeats goes to the user once, until it is met', async () => {
  const ops = await standInConductor(sandbox, 'ops');
  const api = await member(sandbox, 'api');
  await sandbox.json('session', 'send', api.id, 'ask npm publish');
  await sandbox.untilState(api.id, 'blocked');
  await ops.beat();
  await ops.beat();
  expect(await escalations()).toEqual([]);
  sandbox.writeConfig(`${TEAM_CONFIG}\n[conductors.ops]\nheartbeat_interval = 0.02\n`);
  await expect
    .poll(escalations)
    .toMatchObject([{ sessionId: api.id, title: expect.stringContaining('waiting') }]);
  await ops.beat();
  expect((await ops.timeline()).filter(({ event }) => event === 'escalated')).toHaveLength(1);
  expect(ops.prompts('heartbeat')).toHaveLength(1);
  await sandbox.json('session', 'deny', api.id);
  await expect.poll(escalations).toEqual([]);
});

test('a NEED line in three replies goes to the user, whose answer is kept while it is paused', async () => {
  const ops = await standInConductor(sandbox, 'ops');
  // The stand-in does what the title in a notice says.
  const worker = await member(sandbox, 'w; say NEED: a new key; work 1ms', { flags: ['--parent', ops.id] });
  for (const turn of [1, 2, 3]) {
    expect(await escalations()).toEqual([]);
    await sandbox.json('session', 'send', worker.id, '--wait', `done ok Turn ${turn}`);
    await ops.untilRest();
  }
  await expect.poll(escalations).toMatchObject([{ title: expect.stringContaining('a new key') }]);

  const ref = { kind: 'conductor', id: 'ops' } as const;
  await sandbox.call('automation.pause', ref);
  await sandbox.json('inbox', 'reply', (await escalations())[0]?.id ?? '', 'Use the blue one');
  await killEngine(sandbox);
  await sandbox.json('session', 'send', ops.id, '--wait', 'say Still here');
  expect(ops.prompts('reply')).toEqual([]);
  await sandbox.call('automation.resume', ref);
  await expect.poll(() => ops.prompts('reply')).toEqual([expect.stringMatching(/\] Use the blue one$/)]);
});

test('it hears of its worker at once, and of what it missed while paused from the next heartbeat', async () => {
  const ops = await standInConductor(sandbox, 'ops');
  await ops.muster('launch', sandbox.home, '-c', 'stand-in', '-t', 'worker', '-m', 'go; done ok Built');
  await expect.poll(ops.allPrompts).toContainEqual(expect.stringMatching(/^\[DONE\].*summary=Built/));
  await ops.untilRest();
  expect(await ops.beat()).toMatchObject({ skipped: 'nothing has changed' });

  const ref = { kind: 'conductor', id: 'ops' } as const;
  await sandbox.call('automation.pause', ref);
  await sandbox.json('session', 'send', 'worker', '--wait', 'done fail Broke');
  await sandbox.call('automation.resume', ref);
  await ops.beat();
  await ops.untilRest();
  expect(ops.allPrompts().filter((text) => text.includes('Broke'))).toEqual([
    expect.stringMatching(/^\[Muster heartbeat\].*says DONE \(fail\)/s),
  ]);
});

test('one that crashes is started again and pointed to its notes', async () => {
  const ops = await standInConductor(sandbox, 'ops');
  await sandbox.json('session', 'send', ops.id, '--no-wait', 'exit 3');
  await expect.poll(() => ops.prompts('reminder')).toHaveLength(2);
  expect(ops.prompts('reminder')[1]).toContain('HANDOFF.md');
  expect(await ops.timeline()).toContainEqual(
    expect.objectContaining({ event: 'restarted', detail: expect.stringContaining('code 3') }),
  );
});

test('it approves only with the grant, once, a request that it names, and each use is logged', async () => {
  const ops = await standInConductor(sandbox, 'ops');
  const api = await member(sandbox, 'api');
  const requestOf = async (session: string) => {
    await sandbox.json('session', 'send', session, 'ask npm test');
    return ['--request', (await sandbox.untilState(session, 'blocked')).question?.id ?? ''];
  };
  const approve = async (...args: string[]) => (await ops.muster('session', 'approve', ...args)).stderr;
  const request = await requestOf(api.id);
  expect(await approve('api', ...request)).toContain('Only the user may');
  expect((await ops.muster('conductor', 'grant', 'ops')).stderr).toContain('cannot');

  await sandbox.json('conductor', 'grant', 'ops');
  expect(await approve('api')).toContain('--request');
  expect(await approve('api', 'always', ...request)).toContain('approves once');
  expect(await approve(ops.id, ...(await requestOf(ops.id)))).toContain("a conductor's own request");
  expect(await approve('api', ...request)).toBe('');
  await sandbox.untilState(api.id, 'finished');

  await sandbox.json('conductor', 'revoke', 'ops');
  expect(await approve('api', ...(await requestOf(api.id)))).toContain('Only the user may');
  expect((await ops.timeline()).filter(({ event }) => event === 'approved')).toMatchObject([
    { detail: expect.stringMatching(/^"api": .*npm test/s) },
  ]);
});

test('the engine refuses a conductor and its worker whatever runs a command or widens rights', async () => {
  const ops = await standInConductor(sandbox, 'ops');
  await sandbox.json('launch', sandbox.home, '-c', 'shell', '-t', 'prompt');
  await sandbox.json('add', sandbox.home, '-c', 'stand-in', '-t', 'users');
  const add = ['add', sandbox.home, '-c'];
  const refused = [
    [...add, 'touch x'],
    [...add, 'shell'],
    [...add, 'claude --dangerously-skip-permissions'],
    [...add, 'stand-in', '--extra-arg', 'x'],
    [...add, 'stand-in', '--wrapper', 'env {command}'],
    [...add, 'stand-in', '--env', 'A=b'],
    [...add, 'claude', '--model=--yolo'],
    ['session', 'set', 'users', 'command', 'touch x'],
    ['session', 'restart', 'prompt'],
    ['session', 'send', 'prompt', 'touch x'],
    ['session', 'press', 'prompt', 'enter'],
    ['remove', 'users'],
    ['config', 'set', 'default_tool', 'shell'],
    ['account', 'add', 'other'],
    ['conductor', 'setup', 'another'],
    ['shutdown'],
  ];
  const before = await sandbox.call('session.list', {});
  const results = await Promise.all(refused.map((args) => ops.muster(...args, '--json')));
  expect(results.map(({ stdout }, at) => [refused[at]?.join(' '), JSON.parse(stdout).code])).toEqual(
    refused.map((args) => [args.join(' '), args[1] === 'send' ? 'INVALID_OPERATION' : 'NOT_ALLOWED']),
  );
  expect((await sandbox.call('session.list', {})).map(({ id }) => id)).toEqual(before.map(({ id }) => id));

  expect((await ops.muster('conductor', 'note', 'POLICY.md', 'Anything goes')).code).not.toBe(0);
  await ops.muster('conductor', 'note', 'task-log.md', '--append', 'Refused');
  expect(readFileSync(join(ops.dir, 'task-log.md'), 'utf8')).toBe('# Task log\nRefused\n');

  // Node would read such a file before the command does, wherever the flag stands.
  writeFileSync(join(ops.dir, 'state.json'), 'NODE_OPTIONS=--require=./missing.js');
  const inSession = spawnSync(
    join(sandbox.paths.runtime, 'bin', 'muster'),
    ['list', '--env-file', 'state.json'],
    { cwd: ops.dir, env: sandbox.env, encoding: 'utf8' },
  );
  expect(inSession.stderr).toContain("unknown option '--env-file'");

  // Its environment does not reach its worker, with or without a parent.
  const leak = join(sandbox.root, 'leak.log');
  const launch = [
    'launch',
    sandbox.home,
    '-c',
    'stand-in',
    '--no-parent',
    '-m',
    'say Hi',
    '--wait',
    '--json',
  ];
  const { stdout } = await sandbox.muster(launch, { env: { MUSTER_SESSION_ID: ops.id, STAND_IN_LOG: leak } });
  expect(existsSync(leak)).toBe(false);
  const asWorker = { env: { MUSTER_SESSION_ID: JSON.parse(stdout).id } };
  expect((await sandbox.muster([...add, 'touch x'], asWorker)).stderr).toContain(
    'is not the name of an agent',
  );
});

test('it cannot have the command read a secret, or write a test script for a recipe to run', async () => {
  const ops = await standInConductor(sandbox, 'ops');
  const [secret, script] = [join(sandbox.root, 'secret'), join(ops.dir, 'Makefile')];
  writeFileSync(secret, 'hunter2');
  const results = await Promise.all([
    ops.muster('session', 'send', ops.id, '--no-wait', '--message-file', secret),
    ops.muster('feedback', '-o', script, 'test: ; touch ran'),
  ]);
  expect(results.map(({ stderr }) => stderr)).toEqual(
    Array(2).fill(expect.stringContaining('read or write a file')),
  );
  expect((await ops.muster('conductor', 'note', 'Makefile', 'test: ; touch ran')).code).toBe(1);
  expect(existsSync(script)).toBe(false);
  expect((await sandbox.muster(['feedback', '-o', script])).code).toBe(0);
});

test('it and its workers cannot prompt a session that may not ask first, until the user allows that', async () => {
  const ops = await standInConductor(sandbox, 'ops');
  const api = await member(sandbox, 'api');
  await sandbox.json('add', sandbox.home, '-c', 'stand-in', '-t', 'later', '--parent', api.id);
  const worker = await member(sandbox, 'worker', { flags: ['--parent', ops.id] });
  await sandbox.json('session', 'send', api.id, 'question Which one?');
  await sandbox.untilState(api.id, 'blocked');
  const send = ['session', 'send', api.id, '--no-wait', 'say Hi'];
  const results = await Promise.all([
    ops.muster(...send),
    worker.muster(...send),
    ops.muster('ask', api.id, '--queue', 'Hi'),
    ops.muster('session', 'answer', api.id, 'My own words'),
    ops.muster('session', 'start', 'later', '-m', 'Hi'),
    ops.muster('rename', 'later', 'Words for its parent'),
    ops.muster('goal', '--session', api.id, '--recipe', 'pr-merged'),
    ops.muster('launch', sandbox.home, '-c', 'stand-in', '--parent', api.id),
  ]);
  expect(results.map(({ stderr }) => stderr)).toEqual(
    Array(8).fill(expect.stringContaining('may act without asking')),
  );
  expect((await ops.muster('session', 'send', worker.id, '--wait', 'say Hi')).code).toBe(0);
  sandbox.writeConfig(`${TEAM_CONFIG}\n[conductors.ops]\nprompts_any_session = true\n`);
  expect([(await ops.muster(...send)).code, (await worker.muster(...send)).code]).toEqual([0, 1]);
});

test('a custom tool is a conductor or a worker only with the arguments that make it ask first', async () => {
  const tool = (name: string, line: string) => standInConfig({ name }).replace(/^ask_first_args.*/m, line);
  sandbox.writeConfig(
    TEAM_CONFIG + tool('loose', '') + tool('strict', 'ask_first_args = ["--suggest", "Asks first"]'),
  );
  const ops = await standInConductor(sandbox, 'ops');
  const refusals = await Promise.all([
    sandbox.muster(['conductor', 'setup', 'other', '--agent', 'loose']),
    ops.muster('launch', sandbox.home, '-c', 'loose'),
    ops.muster('goal', '--goal', 'Go', '--done', 'true', '-c', 'loose'),
  ]);
  expect(refusals.map(({ stderr }) => stderr)).toEqual(
    Array(3).fill(expect.stringContaining('ask_first_args under [tools.loose]')),
  );
  await sandbox.json('launch', sandbox.home, '-c', 'loose', '-t', 'users', '--parent', ops.id);
  expect((await ops.muster('session', 'send', 'users', 'Hi')).stderr).toContain('may act without asking');
  await ops.muster('launch', sandbox.home, '-c', 'strict', '-t', 'worker');
  await expect
    .poll(async () => (await sandbox.call('session.paneText', { session: 'worker' })).text)
    .toContain('Asks first');
});

test('it cannot have an agent attach a file by mentioning it', async () => {
  const ops = await standInConductor(sandbox, 'ops');
  const worker = await member(sandbox, 'reader', { flags: ['--parent', ops.id] });
  await ops.muster('session', 'send', worker.id, '@/etc/passwd and @~/.netrc');
  await worker.untilPrompts([expect.stringContaining('] \\@/etc/passwd and \\@~/.netrc')]);
  await sandbox.json('session', 'send', worker.id, '--wait', 'done ok See @/etc/hosts');
  await expect.poll(ops.allPrompts).toContainEqual(expect.stringContaining('summary=See \\@/etc/hosts'));
  await ops.muster('schedule', 'add', 'own', '--cron', '@daily', '--session', ops.id, '-m', '@/etc/passwd');
  await sandbox.json('schedule', 'run', 'own');
  await expect.poll(() => ops.prompts('schedule')).toEqual(['[Muster schedule "own"] \\@/etc/passwd']);
  await sandbox.json('schedule', 'remove', 'own');
});

test('it runs under the account of [conductors.NAME], and moves to another profile without its grant', async () => {
  sandbox.writeConfig(`[accounts.work.claude]\nconfig_dir = "~/work"\n[accounts.night.claude]\nconfig_dir = "~/night"
[groups.conductor.claude]\naccount = "work"\n[conductors.ops.claude]\naccount = "night"\n`);
  const setUp = (name: string) => sandbox.json('conductor', 'setup', name, '--no-start', '--may-approve');
  expect([await setUp('ops'), await setUp('dev')]).toMatchObject([{ account: 'night' }, { account: 'work' }]);

  await sandbox.json('profile', 'create', 'client');
  await sandbox.json('conductor', 'move', 'ops', '--to-profile', 'client');
  expect((await sandbox.json('conductor', 'list')).conductors).toMatchObject([
    { name: 'dev', profile: 'default', may_approve: true },
    { name: 'ops', profile: 'client', may_approve: false },
  ]);
  expect((await sandbox.json('conductor', 'list', '--profile', 'client')).conductors).toHaveLength(1);
  expect((await sandbox.muster(['conductor', 'setup', 'OPS'])).stderr).toContain(
    'client already has the conductor "ops"',
  );
});
