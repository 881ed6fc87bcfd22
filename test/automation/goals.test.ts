import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deckDatabase, withOwnTmux, write } from '../agent-deck/deck.ts';
import { killEngine, member } from '../messaging/team.ts';
import { processesMentioning } from '../rig/processes.ts';
import { promptsIn, standInConfig } from '../rig/stand-in.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { standInConductor } from './conductor-rig.ts';
import { GOAL_CONFIG, goalIn, UNTIL_FIXED } from './goal-rig.ts';

const CONFIG = GOAL_CONFIG + standInConfig({ name: 'peer' });
const sandbox = withOwnTmux(sharedSandbox({ config: CONFIG }));
const { call, json, muster } = sandbox;
const containing = (text: string) => expect.stringContaining(text);

test('an early DONE is sent back, and the user and the conductor hear only the real result', async () => {
  const boss = await standInConductor(sandbox, 'boss', '--no-heartbeat', '--agent', 'peer', '--may-approve');
  const goal = goalIn(sandbox, 'early');
  goal.touch('Makefile', `test:\n\t@${UNTIL_FIXED}\n`);
  const flags = ['--recipe', 'tests-pass', '--goal', 'Fix it; done ok All fixed'];
  expect(await boss.muster(...goal.args(...flags))).toMatchObject({ code: 0 });
  await expect
    .poll(() => goal.prompts()[1])
    .toMatch(/^\[Muster goal early\] The check failed[^]*1 test fails/);
  const session = (await goal.get()).worker!.id;
  expect(await call('session.get', { session })).not.toHaveProperty('completion');
  const own = await muster(['goal', 'cancel', 'early'], { env: { MUSTER_SESSION_ID: session } });
  expect(own).toMatchObject({ code: 1, stderr: containing('only a goal that it has started') });

  // After three replies with no receipt nothing goes back, so no check comes before the resume.
  await goal.until({ cycles: 4 });
  goal.receipt('changed: fixed the test');
  goal.touch('fixed');
  await json('goal', 'resume', 'early');
  await goal.until({ status: 'done' });
  await expect
    .poll(() => boss.allPrompts().slice(1))
    .toEqual([containing(`(${session}) finished: status=ok summary=Goal early is met`)]);
  expect(await muster(['wait', session, '--until', 'done'])).toMatchObject({ code: 0 });
  expect(await goal.announced()).toEqual([containing('Goal met: Fix it')]);
  expect(await json('goal', 'tail', 'early')).toMatchObject([{ text: '- changed: fixed the test' }]);
  expect(execFileSync('git', ['status', '--short'], { cwd: goal.folder }).toString()).not.toContain(
    'task-log',
  );
  expect(await json('goal', 'list')).toMatchObject([
    {
      id: 'early',
      conductor: 'boss',
      done_cmd: 'make test',
      worker_session_id: session,
      workdir: goal.folder,
      schedule: {
        check_interval_seconds: 300,
        max_idle_seconds: 3600,
        max_cycles: 24,
        escalate_after_stuck_nudges: 3,
      },
      state: { status: 'done', ended_reason: 'The check passed.', escalated_at: null },
      history: expect.arrayContaining([expect.objectContaining({ event: 'receipt' })]),
    },
  ]);
});

test('a goal that is met in mid-turn is told once, and a check that never failed waits for the turn', async () => {
  const [met, green] = [goalIn(sandbox, 'mid-turn'), goalIn(sandbox, 'green')];
  await Promise.all([
    met.start('Go; work until go; done ok Mine', UNTIL_FIXED, '--check-every', '1s'),
    green.start('Go; work until go; done ok Mine', 'true', '--check-every', '1s'),
  ]);
  await Promise.all([met.until({ lastCheck: { code: 1 } }), green.until({ lastCheck: { code: 0 } })]);
  await sandbox.untilState(met.id, 'working');
  met.touch('fixed');
  await met.until({ status: 'done' });
  expect(await green.get()).toMatchObject({ status: 'active' });
  for (const goal of [met, green]) {
    goal.touch('go');
    await expect
      .poll(() => call('session.get', { session: goal.id }))
      .toMatchObject({ completion: { summary: containing('The check passed') } });
    expect(await goal.announced()).toEqual([containing('Goal met')]);
  }
});

test('no progress leads to nudges and one escalation, after which the checks go on', async () => {
  const goal = goalIn(sandbox, 'idle');
  goal.touch('.env', 'DB_PASSWORD=hunter2hunter2\n');
  await goal.start(
    'Idle about',
    `cat .env; ${UNTIL_FIXED}`,
    '--check-every',
    '1s',
    '--max-idle',
    '1s',
    '--escalate-after',
    '2',
  );
  await goal.until({ status: 'escalated', nudges: 2 });
  const { item, escalation } = await goal.escalation();
  expect(escalation!.text).toMatch(
    /after 2 nudges[^]*DB_PASSWORD=\[REDACTED\]\n1 test fails[^]*There is no receipt/,
  );
  const { lastCheck } = await goal.get();
  await expect.poll(async () => (await goal.get()).lastCheck!.at).toBeGreaterThan(lastCheck!.at);
  expect(await goal.told()).toEqual([item.title]);
  goal.touch('fixed');
  await goal.until({ status: 'done' });
  expect([await goal.told(), (await goal.events('escalated')).length]).toEqual([[containing('Goal met')], 1]);
});

test('a session that is stuck is escalated, gets the reply as a hint, fails at its last cycle, and outlives a cancel', async () => {
  const goal = goalIn(sandbox, 'stuck');
  goal.receipt('STUCK: from another day');
  await call('session.add', { title: 'mine', path: goal.folder });
  const flags = [
    '--goal',
    'Go; work until go; say Stuck',
    '--done',
    UNTIL_FIXED,
    '--max-cycles',
    '3',
    '--session',
    'mine',
  ];
  await json('goal', '--id', 'stuck', ...flags);
  expect(await muster(['goal', ...flags])).toMatchObject({
    code: 1,
    stderr: containing('already works on the goal stuck'),
  });
  await sandbox.untilState('mine', 'working');
  await goal.until({ status: 'active', lastCheck: { code: 1 } });
  goal.receipt('STUCK: which key?');
  goal.touch('go');
  await goal.until({ status: 'escalated', reason: containing('which key?') });
  await call('escalation.reply', { id: (await goal.escalation()).item.id, text: '!the blue one' });
  await goal.until({ status: 'failed', cycles: 3 });
  expect(goal.prompts().slice(1)).toEqual([
    containing('[Muster goal stuck] !the blue one'),
    containing('cycle 2 of 3'),
  ]);
  expect(await goal.told()).toEqual([containing('Goal failed')]);

  await json('goal', 'resume', 'stuck', 'Again; work until never');
  await sandbox.untilState('mine', 'working');
  expect(await json('goal', 'cancel', 'stuck')).toMatchObject({ state: { status: 'stopped_by_user' } });
  expect([await goal.told(), (await call('session.get', { session: 'mine' })).state]).toEqual([
    [],
    'working',
  ]);
});

test('a check is ended at its time limit with all its processes, and its output is cut', async () => {
  const goal = goalIn(sandbox, 'hang');
  const sleep = `exec sleep 600`;
  const done = `export MARK=hanging; (setsid sh -c '${sleep}' &); seq 300000; printf '\\033[201~end'; ${sleep}`;
  await goal.start('Go; work until never', done, '--check-timeout', '1s');
  await goal.until({ lastCheck: { outcome: 'did not end within 1 s' } });
  const { output } = (await goal.get()).lastCheck!;
  expect(output).toMatch(/^1\n2\n[^]{900,1000}\[\d+ bytes left out\][\d\n]{4900,5000}[^\x1b]*end$/);
  expect(processesMentioning('MARK=hanging')).toEqual([]);
  await json('goal', 'cancel', 'hang');
  await sandbox.untilState('hang', 'stopped');
});

test("an agent's own command runs only once the user has allowed it", async () => {
  const lead = await member(sandbox, 'lead', { tool: 'peer' });
  const [allowed, refused] = [goalIn(sandbox, 'allowed'), goalIn(sandbox, 'refused')];
  for (const goal of [allowed, refused]) {
    const { stdout } = await lead.muster(...goal.args('--goal', 'Go', '--done', 'touch ran # \u202e'));
    expect(stdout).toContain('once the user has allowed');
  }
  const { item, escalation } = await allowed.escalation();
  expect(escalation).toMatchObject({
    text: containing('touch ran # \\u{202e}'),
    choices: ['Allow', 'Refuse'],
  });
  expect(await lead.muster('goal', 'resume', 'allowed')).toMatchObject({
    code: 1,
    stderr: containing('consent'),
  });
  expect(existsSync(join(allowed.folder, 'ran'))).toBe(false);
  await call('escalation.reply', { id: (await refused.escalation()).item.id, text: 'Refuse' });
  await call('escalation.reply', { id: item.id, text: 'Allow' });
  await lead.untilPrompts([containing('The user refused its check'), containing('Goal allowed is met')]);
  expect([allowed, refused].map(({ folder }) => existsSync(join(folder, 'ran')))).toEqual([true, false]);
});

test("a project's tests run for an agent only with consent, or for a conductor that may approve", async () => {
  const night = await standInConductor(sandbox, 'night', '--no-heartbeat');
  const [asked, granted] = [goalIn(sandbox, 'asked'), goalIn(sandbox, 'granted')];
  for (const goal of [asked, granted]) goal.touch('Makefile', 'test:\n\ttouch ran\n');
  await night.muster(...asked.args('--recipe', 'tests-pass'));
  await json('conductor', 'grant', 'night');
  await night.muster(...granted.args('--recipe', 'tests-pass'));
  await granted.until({ status: 'done' });
  expect(await night.timeline()).toContainEqual(
    expect.objectContaining({ event: 'approved', detail: containing('make test') }),
  );
  expect(await asked.get()).toMatchObject({ status: 'awaiting_consent' });
  expect(existsSync(join(asked.folder, 'ran'))).toBe(false);
  await json('goal', 'cancel', 'asked');

  await call('escalation.reply', { id: (await granted.escalation()).item.id, text: '!touch x' });
  await expect.poll(() => granted.prompts().at(-1)).toMatch(/^\[Muster goal granted\].*!touch x$/);
  await json('conductor', 'teardown', 'night', '--remove');
});

test('the variables that a check names outlast the engine', async () => {
  const goal = goalIn(sandbox, 'named');
  const check = 'test "$(cat version)" = "${WANTED}"';
  goal.touch('version');
  await sandbox.muster(goal.args('--goal', 'Go; work until go', '--done', check, '--check-every', '1s'), {
    env: { WANTED: 'v2' },
  });
  await goal.until({ lastCheck: { code: 1 } });
  await killEngine(sandbox);
  const killedAt = Date.now();
  await expect.poll(async () => (await goal.get()).lastCheck?.at).toBeGreaterThan(killedAt);
  expect(await goal.get()).toMatchObject({ status: 'active' });
  await json('goal', 'cancel', 'named');
});

test('a worker that waits in its worktree is left alone until the check says something new', async () => {
  const goal = goalIn(sandbox, 'waiting');
  await goal.start('Go; work until go; say Pushed', 'cat ci; false', '-w', 'fix', '--check-every', '1s');
  const { workdir } = await goal.get();
  write(join(workdir, 'ci'), 'pending');
  write(join(workdir, 'task-log.md'), '## 2026-01-01\n- WAITING: for CI\n');
  write(join(workdir, 'go'), '');
  await goal.until({ cycles: 1, lastCheck: { output: 'pending' } });
  write(join(workdir, 'ci'), 'lint failed');
  await expect.poll(() => promptsIn(join(workdir, '.prompts'))[1]).toContain('lint failed');
  expect(goal.prompts()).toEqual([]);
  await json('session', 'remove', 'waiting', '--force');
  await goal.until({ status: 'escalated', reason: 'The worker is not running.' });
  await json('goal', 'cancel', 'waiting');
});

test("agent-deck's goals come paused with their workers, once, and run only when resumed", async () => {
  const [deck, goal] = [join(sandbox.home, '.agent-deck'), goalIn(sandbox, 'ship')];
  const { session, database } = deckDatabase(deck, 'work');
  session('shipper', goal.folder);
  database.close();
  const file = { goal: 'Ship it', done_cmd: 'touch ran', workdir: goal.folder };
  const state = { status: 'escalated', cycles_completed: 4, created_at: '2026-04-16T10:00:00Z' };
  const history = [{ ts: '2026-04-16T10:05:00.123456+00:00', event: 'receipt', detail: 'Tagged' }];
  write(join(deck, 'goals/ship.json'), `\uFEFF${JSON.stringify({ ...file, state, history })}\r\n`);
  write(join(deck, 'goals/old.json'), { ...file, worker_session_id: 'shipper', state: { status: 'done' } });
  write(join(deck, 'goals/torn.json'), '{"goal": "Sh');
  expect(await json('import', 'agent-deck', '--dry-run')).toMatchObject({
    goals: ['old', 'ship'],
    not_carried_over: expect.arrayContaining([{ subjects: ['goal torn'], text: containing('torn.json') }]),
  });
  await expect(goal.get()).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await json('import', 'agent-deck');
  expect(await json('import', 'agent-deck')).toMatchObject({ goals: [] });
  expect(await json('-p', 'work', 'goal', 'list')).toMatchObject([
    { id: 'old', worker_session_id: 'shipper', state: { status: 'done' } },
  ]);
  expect(await json('goal', 'show', 'ship')).toMatchObject({
    state: { ...state, status: 'paused', last_verified_at: null },
    history: [{ ts: '2026-04-16T10:05:00Z', event: 'receipt' }, { event: 'imported' }],
  });
  await json('goal', 'resume', 'ship', 'Use the blue key');
  await goal.until({ status: 'done' });
  expect(goal.prompts()).toEqual([containing('Ship it\n\nUse the blue key')]);
});

test('a check dies with a killed engine, and the next one sends a DONE from meanwhile back once', async () => {
  const goal = goalIn(sandbox, 'crash');
  goal.touch('slow');
  await goal.start(
    'Go; work until go; done ok Early',
    `test -e slow && { echo $$ >pid; MARK=orphan sleep 600; }; ${UNTIL_FIXED}`,
    '--max-cycles',
    '2',
  );
  await sandbox.untilState('crash', 'working');
  await expect.poll(() => readFileSync(join(goal.folder, 'pid'), 'utf8')).toMatch(/\d/);
  execFileSync('rm', [join(goal.folder, 'slow')]);
  await killEngine(sandbox);
  goal.touch('go');
  await expect.poll(() => processesMentioning('MARK=orphan')).toEqual([]);
  await goal.until({ status: 'failed' });
  expect(goal.prompts()).toEqual([containing('Early'), containing('cycle 1 of 2')]);
  expect(await goal.announced()).toEqual([containing('Goal failed')]);
});

test('a message that a crash has cut off is repeated, long before a nudge is due', async () => {
  const goal = goalIn(sandbox, 'cut-off');
  const withTool = (...args: string[]) =>
    sandbox.writeConfig(CONFIG + standInConfig({ name: 'deaf', log: '.prompts', args }));
  withTool('--drop-enters', '1000');
  const { id } = await json<{ id: string }>('launch', goal.folder, '-c', 'deaf');
  await json(
    'goal',
    '--id',
    goal.id,
    '--session',
    id,
    '--goal',
    'Go',
    '--done',
    UNTIL_FIXED,
    '--max-cycles',
    '1',
  );
  await expect.poll(() => call('message.list', { session: id })).toMatchObject([{ state: 'submitting' }]);
  await killEngine(sandbox);
  withTool();
  await json('session', 'restart', id);
  await goal.until({ status: 'failed', cycles: 1, nudges: 0 });
  expect(goal.prompts()).toEqual([expect.stringMatching(/\] Go\n.*may be a repeat.*1 test fails/s)]);
});

test('a worker that is restarted in mid-turn gets its goal again', async () => {
  const goal = goalIn(sandbox, 'restarted');
  await goal.start('Go; work until go; say Over', UNTIL_FIXED, '--max-cycles', '1');
  await sandbox.untilState(goal.id, 'working');
  await json('session', 'restart', goal.id);
  goal.touch('go');
  await goal.until({ status: 'failed', nudges: 0 });
  expect(goal.prompts()).toEqual([containing('Go'), containing('may be a repeat')]);
});

test.each([
  [['--goal', 'x'], 'Give --goal and --done'],
  [['--goal', 'x', '--done', 'true', '--check-every', '10ms'], 'at least 1 second'],
  [['--goal', 'x', '--done', 'true', '-c', 'shell'], 'not the name of an agent'],
  [['--goal', 'x', '--done', 'true', '--account', 'none'], 'none'],
  [['--recipe', 'release-published', '--tag', 'v1; touch x'], 'must be the name of a tag'],
  [['--recipe', 'tests-pass'], 'cannot tell how the tests'],
])('%j is refused, and nothing is kept', async (flags, cause) => {
  expect(await muster(['goal', '--id', 'bad', ...flags])).toMatchObject({ stderr: containing(cause) });
  await expect(call('goal.get', { id: 'bad' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
});
