import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, onTestFinished, test } from 'vitest';
import { profilePaths } from '../../src/client/home.ts';
import { enginePid, isRunning, launch, refusal, untilPaneShows } from '../cli/helpers.ts';
import { member, TEAM_CONFIG } from '../messaging/team.ts';
import { processesMentioning } from '../rig/processes.ts';
import { sharedSandbox, testSandbox } from '../rig/test-sandbox.ts';

const [EVERY_SECOND, LEAP_DAY] = ['* * * * * *', '0 0 29 2 *'];

const sandbox = sharedSandbox({ config: TEAM_CONFIG });
const { call, json, muster } = sandbox;

const add = (name, cron, text, ...flags) =>
  json('schedule', 'add', name, '--cron', cron, '-m', text, ...flags);
const shown = async (name) => (await call('automation.list', {})).find((one) => one.name === name);
const events = async (name) =>
  (await call('automation.timeline', await shown(name))).map(({ event }) => event);
const escalations = async () =>
  (await call('inbox.list', {})).items.filter(({ kind }) => kind === 'escalation');

async function stopEngine(within = sandbox) {
  const pid = await enginePid(within);
  await within.json('shutdown');
  await expect.poll(() => isRunning(pid)).toBe(false);
}

/** Changes what is stored while no engine runs, in place of the hours that would pass or the instant of a crash. */
async function whileStopped(id, changes) {
  await stopEngine();
  const database = new DatabaseSync(profilePaths(sandbox.paths, 'default').database);
  database
    .prepare('UPDATE schedules SET schedule = json_patch(schedule, ?) WHERE id = ?')
    .run(JSON.stringify(changes), id);
  database.close();
  await call('engine.info', {});
}

let agent;
const promptsOf = (name) =>
  agent.prompts().filter((prompt) => prompt.startsWith(`[Muster schedule "${name}"]`));

test('a prompt comes at its times, and never piles up behind a busy agent', async () => {
  agent = await member(sandbox, 'api', { tool: 'reporting' });
  const release = await agent.occupy();
  await add('tick', EVERY_SECOND, '/clear', '--session', 'api');
  await expect.poll(async () => (await shown('tick')).summary).toMatch(/[2-9] skipped/);
  expect(await call('message.list', { session: 'api' })).toMatchObject([
    { state: 'delivered' },
    { state: 'queued' },
  ]);
  expect(await events('tick')).toEqual(['added', 'ran', 'skipped']);
  expect(await muster(['schedule', 'run', 'tick'])).toEqual(refusal('has not finished the last run'));

  expect(await json('automation', 'pause', 'tick')).toMatchObject({ state: 'paused' });
  expect(await call('message.list', { session: 'api' })).toHaveLength(1);
  release();
  await json('schedule', 'resume', 'tick');
  await expect.poll(() => promptsOf('tick').length).toBeGreaterThan(1);
  expect(promptsOf('tick')[0]).toBe('[Muster schedule "tick"] /clear');
  expect(await json('automation', 'stop', 'schedule/tick')).toMatchObject({ state: 'stopped' });
  expect((await muster(['automation', 'show', 'tick'])).stdout).toMatch(
    /When:? +\* \* \* \* \* \*.*replied: .*You said/s,
  );
  await json('schedule', 'remove', 'tick');
  expect(await json('automation')).toEqual([]);
});

test('missed times give one run, which a crash in its middle does not repeat', async () => {
  const { id } = await add(
    'missed',
    `0 0 1 ${((new Date().getMonth() + 6) % 12) + 1} *`,
    'Look',
    '-s',
    'api',
  );
  const dueAt = Date.now() - 3 * 366 * 86_400_000;
  await json('session', 'stop', 'api');
  await whileStopped(id, { nextAt: dueAt });
  await expect.poll(() => events('missed')).toEqual(['added', 'caught_up', 'replied']);
  expect(Date.parse((await json('schedule', 'list'))[0].next_run_at)).toBeGreaterThan(Date.now());

  await json('session', 'stop', 'api');
  await whileStopped(id, { pending: { requestId: `schedule/${id}/${dueAt}`, dueAt, cause: 'time' } });
  await expect.poll(() => events('missed')).toContain('ran');
  expect(await call('session.get', { session: 'api' })).toMatchObject({ state: 'stopped' });
  await whileStopped(id, { pending: { requestId: 'one that had not been sent', dueAt, cause: 'time' } });
  await expect.poll(() => promptsOf('missed')).toHaveLength(2);
  await json('schedule', 'remove', 'missed');
});

test('a launch waits for its last run, archives older ones, and tells the user once when it cannot run', async () => {
  const [path, gate] = [sandbox.project('app'), join(sandbox.root, 'gate')];
  await add(
    'nightly',
    LEAP_DAY,
    `Go; work until ${gate}; done ok Updated`,
    '--launch',
    path,
    '-c',
    'reporting',
    '--worktree',
    '--keep',
    '1',
    '-g',
    'runs',
  );
  await json('schedule', 'run', 'nightly');
  const first = await sandbox.untilState((await shown('nightly')).sessionId, 'working');
  expect(first).toMatchObject({
    group: 'runs',
    title: expect.stringMatching(/^nightly \d/),
    worktree: { repo: path },
  });
  expect(await muster(['schedule', 'run', 'nightly'])).toEqual(refusal('has not finished'));
  writeFileSync(gate, '');
  await expect.poll(() => events('nightly')).toContain('replied');

  renameSync(path, `${path}.away`);
  for (let times = 0; times < 2; times++)
    expect(await muster(['schedule', 'run', 'nightly'])).toEqual(refusal(path));
  expect(await shown('nightly')).toMatchObject({ state: 'trouble' });
  const [told, ...more] = await escalations();
  expect([told.title, more]).toEqual(['The schedule "nightly" could not run', []]);
  renameSync(`${path}.away`, path);
  await json('inbox', 'reply', told.id, 'run it again');
  expect([await shown('nightly'), await escalations()]).toMatchObject([{ state: 'active' }, []]);
  const sessions = await call('session.list', { archived: true });
  expect(sessions.filter(({ archivedAt }) => archivedAt)).toMatchObject([{ id: first.id }]);
  await json('schedule', 'remove', 'nightly');
});

test('a single time runs once, and the schedule is then done', async () => {
  const cron = new Date(Date.now() + 3_600_000).toISOString().slice(0, 19);
  const { id } = await add('once', cron, 'Migrate', '-s', 'api', '--tz', 'UTC');
  await whileStopped(id, { cron: '2020-01-01T06:00', nextAt: Date.parse('2020-01-01T06:00Z') });
  await expect.poll(() => promptsOf('once')).toHaveLength(1);
  expect(await shown('once')).toMatchObject({ state: 'done' });
});

test("an agent may remind itself, but anything else waits for the user's consent", async () => {
  const propose = (name, cron, ...flags) =>
    agent.muster('schedule', 'add', name, '--cron', cron, '-m', 'Check', ...flags);
  expect((await propose('mine', '@hourly')).stdout).toContain('Its next run is');
  expect((await agent.muster('schedule', 'remove', 'mine')).code).toBe(0);
  expect(await agent.muster('schedule', 'remove', 'once')).toEqual(refusal('An agent cannot'));

  await propose('often', EVERY_SECOND);
  await propose('launches', LEAP_DAY, '--launch', sandbox.home, '-c', 'reporting');
  const [often, launches] = await escalations();
  expect(await json('inbox', 'show', launches.id)).toMatchObject({
    text: expect.stringContaining(`Launches: reporting\nFolder: ${sandbox.home}`),
    choices: ['Allow', 'Refuse'],
  });
  for (const args of [
    ['automation', 'resume', 'often'],
    ['schedule', 'run', 'often'],
    ['inbox', 'reply', often.id, 'Allow'],
  ])
    expect(await agent.muster(...args)).toEqual(refusal('An agent cannot'));
  expect(await muster(['schedule', 'resume', 'often'])).toEqual(refusal('Allow it in the inbox'));
  expect(await events('often')).toEqual(['added']);

  await json('inbox', 'reply', launches.id, 'Refuse');
  expect(await events('launches')).toEqual(['added', 'refused']);
  expect(await muster(['schedule', 'run', 'launches'])).toEqual(refusal('yet to allow it'));
  await json('inbox', 'reply', often.id, 'Allow');
  await expect.poll(() => promptsOf('often')).not.toEqual([]);
  await json('schedule', 'remove', 'often');
});

test('what could never run is refused when it is added, and --replace changes a schedule', async () => {
  await json('add', '-t', 'sh', '-c', 'shell');
  for (const [cause, name, ...flags] of [
    ['is no agent', 'a', '-s', 'sh'],
    ['cannot be given a task', 'a', '-c', 'make all'],
    ['/nowhere', 'a', '--launch', '/nowhere', '-c', 'reporting'],
    ['no git repository', 'a', '-c', 'reporting', '--worktree'],
    ['already a schedule', 'once', '-s', 'api'],
  ])
    expect(
      (await muster(['schedule', 'add', name, '--cron', '@daily', '-m', 'Go', ...flags])).stderr,
    ).toContain(cause);
  expect(await add('once', LEAP_DAY, 'Again', '-s', 'api', '--replace')).toMatchObject({
    state: 'active',
    message: 'Again',
  });
  expect((await events('once')).at(-1)).toBe('changed');
});

test('no schedule starts a session while a shutdown stops them all', async () => {
  const own = testSandbox({ config: TEAM_CONFIG });
  const { id } = await member(own, 'api', { tool: 'reporting' });
  // It outlasts a polite stop, which gives the schedule several times at which to run.
  const slow = own.script('slow', `trap 'sleep 2; exit' HUP TERM; echo up; while :; do sleep 0.1; done`);
  await launch(own, 'slow', slow);
  await untilPaneShows(own, 'slow', 'up');
  await own.call('schedule.add', { name: 'tick', cron: EVERY_SECOND, text: 'Look', session: id });
  const pid = await enginePid(own);
  await own.json('shutdown', '--stop-sessions');
  await expect.poll(() => isRunning(pid)).toBe(false);
  await expect.poll(() => processesMentioning(own.root)).toEqual([]);
});

test('a headless engine stays for as long as an automation runs', async () => {
  const own = testSandbox({ config: TEAM_CONFIG });
  await own.json('schedule', 'add', 'rare', '--cron', LEAP_DAY, '-m', 'Go', '-c', 'reporting');
  await stopEngine(own);
  // Each look at whether it is idle comes at once, an hour later, and says so.
  const hurry = join(own.root, 'hurry.cjs');
  writeFileSync(
    hurry,
    `let ahead = 0;
    const [now, every] = [performance.now.bind(performance), setInterval];
    performance.now = () => now() + ahead;
    globalThis.setInterval = (look, ms) =>
      ms === 30000 ? every(() => { ahead += 3600000; look(); process.stdout.write('.'); }, 50) : every(look, ms);`,
  );
  const serve = join(import.meta.dirname, '..', '..', 'out', 'main', 'serve.cjs');
  const engine = spawn(process.execPath, ['-r', hurry, serve], {
    env: { ...own.env, ELECTRON_RUN_AS_NODE: '1' },
  });
  onTestFinished(() => void engine.kill());
  const exited = once(engine, 'exit');
  let looks = '';
  engine.stdout.on('data', (text) => (looks += text));
  await expect.poll(() => looks.length).toBeGreaterThan(5);
  expect(engine.exitCode).toBe(null);
  await own.json('automation', 'pause', 'rare');
  expect(await exited).toEqual([0, null]);
});
