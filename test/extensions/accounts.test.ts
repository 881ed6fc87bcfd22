import { cpSync, existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { installAgent } from '../rig/agents/index.ts';
import { httpError, say, startMockModel } from '../rig/mock-model/index.ts';
import { sharedSandbox, testSandbox } from '../rig/test-sandbox.ts';

const sandbox = sharedSandbox();
const model = await startMockModel();
afterAll(() => model.close());
const inHome = (...names) => join(sandbox.home, ...names);
const path = sandbox.project('app');
const ask = async (session, text) => {
  expect(await sandbox.muster(['session', 'send', session, text, '--wait'])).toMatchObject({ code: 0 });
  return model.requestFor(text).prompts;
};

beforeAll(() => {
  for (const agent of ['claude', 'codex']) {
    installAgent(sandbox, agent, model, { trusted: [path] });
    cpSync(inHome(`.${agent}`), inHome(`work-${agent}`), { recursive: true });
  }
  cpSync(inHome('.claude.json'), inHome('work-claude', '.claude.json'));
});

describe.for(['claude', 'codex'])('the real %s', (agent) => {
  const transcriptIn = (folder, id) => globSync(`${inHome(folder)}/{projects,sessions}/**/*${id}.jsonl`)[0];

  test('keeps its conversation and its id through a switch of account, and back', async () => {
    await sandbox.json('account', 'add', 'work', `~/work-${agent}`, '--agent', agent);
    await sandbox.json('launch', path, '-t', agent, '-c', agent);
    await ask(agent, `${agent} one`);
    const { conversationId } = await sandbox.call('session.get', { session: agent });

    expect(await sandbox.json('session', 'switch-account', agent, 'work')).toMatchObject({
      account: 'work',
      backups: [],
    });
    const source = readFileSync(transcriptIn(`.${agent}`, conversationId), 'utf8');
    expect(await ask(agent, `${agent} two`)).toEqual([`${agent} one`, `${agent} two`]);
    expect(readFileSync(transcriptIn(`work-${agent}`, conversationId), 'utf8')).toContain(`${agent} two`);
    expect(readFileSync(transcriptIn(`.${agent}`, conversationId), 'utf8')).toBe(source);

    const { backups } = await sandbox.json('session', 'switch-account', agent, 'default');
    expect(backups.map((backup) => readFileSync(backup, 'utf8'))).toEqual([source]);
    expect(await ask(agent, `${agent} three`)).toEqual(['one', 'two', 'three'].map((n) => `${agent} ${n}`));
    expect(await sandbox.call('session.get', { session: agent })).toMatchObject({ conversationId });
  });

  test('takes a fork to another account with all its history', async () => {
    const fork = `${agent} fork`;
    await sandbox.json('session', 'fork', agent);
    await ask(fork, `${agent} four`);
    expect(await sandbox.json('session', 'switch-account', fork, 'work', '--no-restart')).toMatchObject({
      status: 'stopped',
    });
    await sandbox.json('session', 'start', fork);
    expect(await ask(fork, `${agent} five`)).toHaveLength(5);
    await sandbox.json('remove', fork, '--force');
  });
});

test('Codex at its usage limit shows when that resets', async () => {
  const resetsAt = Math.floor(Date.now() / 60_000 + 200) * 60_000;
  model.on('codex limited', [httpError(429, { resetsAt })]);
  await sandbox.json('session', 'send', 'codex', 'codex limited');
  await expect
    .poll(() => sandbox.json('session', 'show', 'codex'))
    .toMatchObject({
      substate: 'usage-limit',
      resets_at: new Date(resetsAt).toISOString().replace('.000', ''),
    });
  expect((await sandbox.muster(['session', 'show', 'codex'])).stdout).toContain('Usage limit · resets');
});

test('Claude Code carries on once after its limit has reset, if asked to, though the engine was down', async () => {
  model.on('claude limited', [httpError(429, { message: 'Usage limit reached. Try again in 1 second.' })]);
  model.on('usage limit has reset', [say('Going on')]);
  await sandbox.json('session', 'send', 'claude', 'claude limited');
  await expect
    .poll(() => sandbox.call('session.get', { session: 'claude' }))
    .toHaveProperty('resetsAt', expect.any(Number));
  expect(await sandbox.json('queue', 'list', 'claude')).toEqual([]);

  await sandbox.json('shutdown');
  await sandbox.json('session', 'set', 'claude', 'carry-on', 'true');
  const session = await sandbox.untilState('claude', 'finished');
  expect([session.preview, session.resetsAt]).toEqual(['Going on', undefined]);
  await sandbox.json('shutdown');
  const prompts = await ask('claude', 'claude after');
  expect(prompts.filter((prompt) => prompt.includes('usage limit has reset'))).toHaveLength(1);
});

describe('with a program that only prints its folder', () => {
  const config = `
    [accounts.work.claude]
    config_dir = "~/work"
    env = { TOKEN = "of-work" }
    [profiles.home.claude]
    config_dir = "~/private"
    [groups.client.claude]
    account = "work"`;

  function setUp() {
    const box = testSandbox({ config });
    box.script('claude', 'echo "in [$CLAUDE_CONFIG_DIR] with [$TOKEN]"; exec sleep 600');
    const printed = async (session, ...before) => {
      const read = async () => (await box.muster([...before, 'session', 'output', session, '--pane'])).stdout;
      await expect.poll(read).toContain('in [');
      return (await read()).trim().replace(box.home, '~');
    };
    const start = async (title, flags = [], ...before) => {
      await box.json(...before, 'add', box.home, '-t', title, '-c', 'claude', ...flags);
      await box.json(...before, 'session', 'start', title);
      return printed(title, ...before);
    };
    return { box, start, printed };
  }

  test("the session's account beats its group's, which beats its profile's, and a child keeps its parent's", async () => {
    const { box, start } = setUp();
    await box.json('profile', 'create', 'home');
    expect(await start('a', [], '-p', 'home')).toBe('in [~/private] with []');
    expect(await start('b', ['-g', 'client/api'], '-p', 'home')).toBe('in [~/work] with [of-work]');
    expect(await start('c', ['-g', 'client', '--account', 'home'])).toBe('in [~/private] with []');
    expect(await start('d', ['-g', 'client', '--account', 'default'])).toBe('in [] with []');
    expect(await start('e', ['--parent', 'c'])).toBe('in [~/private] with []');

    const unknown = await box.muster(['session', 'switch-account', 'c', 'wrok']);
    expect(unknown).toMatchObject({ code: 1, stderr: expect.stringContaining('are: default, home, work') });
    expect((await box.call('session.get', { session: 'c' })).terminalId).toBeDefined();
    expect((await box.muster(['add', '-c', 'claude', '--account', 'wrok'])).stderr).toContain(
      'default, home, work',
    );
    expect((await box.muster(['account', 'remove', 'work'])).stderr).toContain('"b" uses the account');
  });

  test('a conversation is neither lost nor resumed from an older copy when its account changes', async () => {
    const { box, start, printed } = setUp();
    const write = (folder, text) => {
      const file = join(box.home, folder, 'projects', 'app', 'talk.jsonl');
      cpSync(join(box.home, '.profile'), file);
      writeFileSync(file, text);
      return file;
    };
    const newer = write('.claude', '{}\n{}\n');
    const older = write('work', '{}\n');
    await start('api', ['--resume-session', 'talk']);
    await box.json('group', 'move', 'api', 'client');
    expect(await box.json('session', 'restart', 'api')).toMatchObject({ account: 'default' });
    expect(await printed('api')).toBe('in [] with []');
    const elsewhere = await box.muster([
      'session',
      'restart',
      'api',
      '--env',
      `CLAUDE_CONFIG_DIR=${box.home}/work`,
    ]);
    expect(elsewhere.stderr).toContain('switch-account');

    writeFileSync(join(box.home, 'private'), 'a file where the folder should be');
    expect((await box.muster(['session', 'switch-account', 'api', 'home'])).code).toBe(1);
    expect((await box.call('session.get', { session: 'api' })).terminalId).toBeDefined();

    await box.json('session', 'switch-account', 'api', 'work');
    expect(await printed('api')).toBe('in [~/work] with [of-work]');
    expect([readFileSync(older, 'utf8'), existsSync(newer)]).toEqual(['{}\n{}\n', true]);

    for (const file of [older, join(box.home, 'private')]) rmSync(file);
    const gone = await box.muster(['session', 'switch-account', 'api', 'home', '--no-restart']);
    expect(gone.stderr).toContain('keeps its account');
  });
});
