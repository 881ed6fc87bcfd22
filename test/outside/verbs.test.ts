import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { isRunning, refusal, shell, titles, untilWritten } from '../cli/helpers.ts';
import { installAgent } from '../rig/agents/index.ts';
import * as mock from '../rig/mock-model/index.ts';
import { MUSTER } from '../rig/sandbox.ts';
import { sharedSandbox, testSandbox } from '../rig/test-sandbox.ts';
import { agentsIn, ownTmux, READY, type Row } from './terminal.ts';
import { watch } from './watcher.ts';

const sandbox = sharedSandbox();
const { muster, json } = sandbox;
const [app, api, site] = ['app', 'api', 'site'].map(sandbox.project);
const linked = join(sandbox.home, 'linked');
const tmux = ownTmux(sandbox);
let model: mock.MockModel;
let first: Awaited<ReturnType<typeof startClaude>>;

async function startClaude(path: string, line = 'claude') {
  const before = await agentsIn(sandbox, path);
  const terminal = tmux.open(path, line);
  await terminal.untilShown(READY.claude);
  const agent = (await agentsIn(sandbox, path)).find(({ id }) => !before.some((old) => old.id === id)) as Row;
  return { ...terminal, ...agent };
}

beforeAll(async () => {
  model = await mock.startMockModel();
  shell(sandbox, 'git -C app worktree add -q -b feature ../linked');
  installAgent(sandbox, 'claude', model, { trusted: [app, api, site, linked] });
  sandbox.script('muster', `exec node '${MUSTER}' "$@"`);
  first = await startClaude(linked);
});

afterAll(async () => {
  tmux.close();
  await model.close();
});

test('find prints each form, filters, and names what to run next', async () => {
  const { id } = first;
  expect((await muster(['agent', 'find'])).stdout).toMatch(
    new RegExp(`^ID .*\n${id} +claude +outside +idle .*~/linked`),
  );
  expect((await muster(['agent', 'find', '-c', '--since', '1h30m'])).stdout).toMatch(
    /^\w{8} claude \d+[sm] ~\/linked\n$/,
  );
  expect((await json('agent', 'find')).next_actions).toContain(`muster agent watch ${id}`);
  expect((await json('agent', 'find', '--since', '0s')).agents).toEqual([]);
  expect((await json('agent', 'find', '--runtime', 'codex')).agents).toEqual([]);
  expect(await agentsIn(sandbox, app)).toEqual([]);
  expect(await muster(['agent', 'find', '--since', 'soon'])).toEqual(refusal('such as 30s'));
  expect(await muster(['agent', 'find', '--runtime', 'clod'])).toEqual(refusal('Choose one of claude'));
});

test('an agent keeps its id from one engine to the next, and another home does not see it', async () => {
  await json('shutdown');
  expect((await muster(['agent', 'find', '-q'])).stdout).toBe(`${first.id}\n`);
  expect((await testSandbox().json('agent', 'find')).agents).toEqual([]);
});

test('branch names the branch and the worktree', async () => {
  expect((await json('agent', 'branch', first.id.slice(0, 3))).agents).toMatchObject([
    { branch: 'feature', worktree: linked, linked_to: app },
  ]);
  expect((await muster(['agent', 'branch', '-c'])).stdout).toBe(`${first.id} feature ~/linked\n`);
  shell(sandbox, 'git -C linked checkout -q --detach');
  expect((await muster(['agent', 'branch'])).stdout).toContain('detached, linked to ~/app');
  expect(await muster(['agent', 'branch', 'nobody'])).toEqual(refusal('See "muster agent find"', 2));
});

test('an agent that has said nothing is not adopted', async () => {
  expect(await muster(['agent', 'adopt', first.id])).toEqual(refusal('no conversation to continue'));
  expect(isRunning(first.pid)).toBe(true);
});

test('watch follows reasoning, tools and errors, into the conversation after /clear', async () => {
  const [plain, tools, raw] = [watch(sandbox), watch(sandbox, '--tools-only'), watch(sandbox, '--raw')];
  model.on('look around', [
    mock.think('A listing first.'),
    mock.shellUnasked('ls; exit 3'),
    mock.say('Seen.'),
  ]);
  await first.prompt(model, 'look around');
  await Promise.all([plain.until('Seen.'), raw.until('Seen.'), tools.until('README.md')]);
  expect(plain.text()).toMatch(
    /user +look around\n.*thinks A listing first.\n.*tool +Run .*ls.*\n.*error .*3/,
  );
  expect(tools.text()).not.toMatch(/look around|listing|Seen/);
  expect(raw.objects()).toContainEqual(expect.objectContaining({ kind: 'tool-result', isError: true }));

  raw.stopReading();
  first.press('/clear', 'Enter');
  await expect.poll(first.screen).not.toContain('Seen.');
  model.on('go wrong', [mock.httpError(400, { message: 'Refused' })]);
  await first.prompt(model, 'go wrong');
  await plain.until('Refused');
  await first.prompt(model, 'once more');
  expect(await raw.exited).toBe(0);
});

test("an agent's helpers and servers are no agents, and it cannot end itself", async () => {
  const hold = mock.gate();
  model.on('nested work', [hold, mock.say('Nested.')]);
  const server = tmux.open(linked, 'echo serving; claude mcp serve');
  const killAll = `muster agent kill --all --yes --path ${linked} -c; muster agent kill ${first.id}`;
  model.on('delegate', [mock.shellUnasked(`claude -p "nested work"; ${killAll}`), mock.say('Delegated.')]);
  await first.prompt(model, 'delegate');
  await Promise.all([hold.reached, server.untilShown('serving')]);
  expect(await agentsIn(sandbox, linked)).toMatchObject([{ id: first.id, state: 'working' }]);
  hold.release();
  await first.untilShown('Delegated.');
  expect(model.requestFor('delegate')?.toolResults.at(-1)).toMatch(/spared\n.*is running this command/);
});

test('adopt leaves the agent running if it is busy or the session cannot start', async () => {
  const hold = mock.gate();
  model.on('take your time', [hold, mock.say('At last.')]);
  await first.prompt(model, 'take your time');
  expect(await muster(['agent', 'adopt', first.id])).toEqual(refusal(/is working.*\n.*--yes/));
  hold.release();
  await first.untilShown('At last.');

  sandbox.writeConfig('[claude]\ncommand = "no-such-program"\n');
  expect(await muster(['agent', 'adopt', first.id, '--yes'])).toEqual(refusal('was not found'));
  sandbox.writeConfig('[claude]\nconfig_dir = "~/elsewhere"\n');
  expect(await muster(['agent', 'adopt', first.id, '--yes'])).toEqual(refusal('It was left running'));
  sandbox.writeConfig('');
  expect(isRunning(first.pid)).toBe(true);
  expect(await titles(sandbox)).toEqual([]);
});

test('kill ends the programs that an agent runs, and a watch ends with it', async () => {
  model.on('sleep', [mock.shellUnasked('echo $$ > sleeper; exec sleep 600')]);
  const watcher = watch(sandbox, first.id, '--json');
  await first.prompt(model, 'sleep');
  const sleeper = await untilWritten(join(linked, 'sleeper'));
  await watcher.until('sleep 600');
  expect((await muster(['agent', 'kill', first.id, '-c'])).stdout).toBe(`${first.id} ended\n`);
  expect([first.pid, sleeper].filter(isRunning)).toEqual([]);
  expect(await watcher.exited).toBe(0);
  expect(watcher.objects().filter(({ next_actions }) => next_actions)).toMatchObject([
    { kind: 'agent', id: first.id },
    { kind: 'end' },
  ]);
  expect(await muster(['agent', 'kill', first.id])).toEqual(refusal('No running agent', 2));
});

test('an idle agent is adopted unasked, and keeps its own data folder through a restart', async () => {
  const folder = join(sandbox.home, 'work-account');
  cpSync(join(sandbox.home, '.claude', 'settings.json'), join(folder, 'settings.json'));
  cpSync(join(sandbox.home, '.claude.json'), join(folder, '.claude.json'));
  const agent = await startClaude(api, `CLAUDE_CONFIG_DIR=${folder} claude`);
  await agent.prompt(model, 'remember the pear');
  await expect
    .poll(() => agentsIn(sandbox, api))
    .toMatchObject([{ state: 'idle', last_activity: 'You said: remember the pear' }]);
  await agent.untilShown('You said: remember the pear');
  expect(await json('agent', 'adopt', agent.id, '-t', 'work')).toMatchObject({ adopted: true, path: api });

  await json('shutdown');
  await json('session', 'restart', 'work');
  await sandbox.untilState('work', 'idle');
  const watcher = watch(sandbox, 'work');
  await sandbox.call('session.press', { session: 'work', paste: 'which fruit', keys: ['\r'] });
  await watcher.until('You said: which fruit');
  expect(model.requestFor('which fruit')?.prompts).toEqual(['remember the pear', 'which fruit']);
  expect(await json('agent', 'adopt', 'work')).toMatchObject({ adopted: false, title: 'work' });
});

test('a conversation never gets a second live copy, nor a second session', async () => {
  const { claude_session_id: conversation } = await json('session', 'show', 'work');
  const twin = await startClaude(api, `CLAUDE_CONFIG_DIR=~/work-account claude --resume ${conversation}`);
  await expect
    .poll(() => muster(['agent', 'adopt', twin.id, '-y']))
    .toEqual(refusal('in the same conversation'));
  await json('agent', 'kill', 'work');
  await sandbox.untilState('work', 'stopped');
  expect(await json('agent', 'adopt', twin.id, '-y')).toMatchObject({ adopted: true, title: 'work' });
  expect(await titles(sandbox)).toEqual(['work']);
});

test('kill --all lists and asks, and ends only what the filters select', async () => {
  const agent = await startClaude(site);
  const all = ['agent', 'kill', '--all', '--path', site];
  expect(await muster(all)).toEqual(refusal(new RegExp(`${agent.id}.*\n.*pass --yes`)));
  expect(await muster([...all.slice(0, -1), '', '--yes'])).toEqual(refusal('must be an absolute path'));
  expect(await muster([...all, agent.id])).toEqual(refusal('either an agent'));
  for (const [answer, result] of [
    ['n', 'Nothing was done'],
    ['y', `Ended Claude Code ${agent.id}`],
  ]) {
    expect(isRunning(agent.pid)).toBe(true);
    const terminal = tmux.open(site, `muster ${all.join(' ')}`);
    await terminal.untilShown('[y/N]');
    terminal.press(answer, 'Enter');
    await terminal.untilShown(result);
    await terminal.untilShown('exited with');
  }
  expect((await json('agent', 'find')).agents).toMatchObject([{ session_title: 'work' }]);
});

test('an agent that ignores the signal takes --force', async () => {
  const program = join(site, 'claude');
  writeFileSync(program, 'process.on("SIGTERM", () => {}); console.log("deaf"); setInterval(() => {}, 1e6);');
  await tmux.open(site, `node ${program}`).untilShown('deaf');
  const [{ id, pid }] = await agentsIn(sandbox, site);
  expect(await muster(['agent', 'kill', id])).toEqual(refusal(`muster agent kill ${id} --force`));
  await json('agent', 'kill', id, '--force');
  expect(isRunning(pid)).toBe(false);
});
