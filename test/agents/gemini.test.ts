import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { enginePid, tmux } from '../cli/helpers.ts';
import { gemini as profile } from '../conformance/profiles/gemini.ts';
import { Subject } from '../conformance/subject.ts';
import { installAgent } from '../rig/agents/index.ts';
import {
  done,
  gate,
  httpError,
  say,
  shell,
  shellUnasked,
  startMockModel,
  subAgent,
  tool,
} from '../rig/mock-model/index.ts';
import { createSandbox } from '../rig/sandbox.ts';

// The tests share one session, in this order.
let agent: Subject;
let settings: string;

const inHome = (path) => join(agent.sandbox.home, path);
const text = (path) => readFileSync(inHome(path), 'utf8');
const EXTENSION = '.gemini/extensions/muster-status';
const hookOn = (event, file) => ({
  hooks: { [event]: [{ hooks: [{ type: 'command', command: `echo ran >> ~/${file}` }] }] },
});

function writeJson(path, value) {
  mkdirSync(dirname(inHome(path)), { recursive: true });
  writeFileSync(inHome(path), JSON.stringify(value));
}

beforeAll(async () => {
  const [sandbox, model] = [createSandbox({ homeName: 'my home' }), await startMockModel()];
  agent = new Subject({ sandbox, model, profile, mode: 'all signals' }, 'main', sandbox.project('app'));
  installAgent(sandbox, 'gemini', model, { trusted: [agent.folder] });
  writeJson('.gemini/settings.json', {
    ...JSON.parse(text('.gemini/settings.json')),
    ...hookOn('AfterAgent', 'by-settings'),
  });
  writeJson('.gemini/extensions/theirs/gemini-extension.json', { name: 'theirs', version: '1.0.0' });
  writeJson('.gemini/extensions/theirs/hooks/hooks.json', hookOn('AfterAgent', 'by-extension'));
  settings = text('.gemini/settings.json');
});

afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') console.error(await agent.describe());
});

afterAll(async () => {
  await agent.sandbox.dispose();
  await agent.model.close();
});

test('a first task that looks like a command is a prompt, and its failure leaves a session that restarts', async () => {
  const { sandbox, model, folder } = agent;
  model.on('Task: /quit', [httpError(401)]);
  await sandbox.json('add', folder, '-t', 'main', '-c', 'gemini -e theirs');
  await agent.muster('start', '-m', '/quit', '--no-assert-done');
  expect((await agent.until('failed')).failure).toMatchObject({ kind: 'sign-in' });
  await agent.expectEvents({ kind: 'failed' });
  await agent.muster('restart');
  await agent.until('idle');
});

test("the user's hooks, extensions and settings work beside ours", async () => {
  await agent.converse('hello');
  expect([text('by-settings'), text('by-extension')]).toEqual(['ran\nran\n', 'ran\nran\n']);
  expect(text('.gemini/settings.json')).toBe(settings);
  const { steps } = await agent.sandbox.call('session.explain', { session: 'main' });
  expect(steps).toContainEqual(expect.objectContaining({ source: 'hook', signal: 'prompted' }));
});

test('a Gemini that the agent starts changes neither its conversation nor its state', async () => {
  const { conversationId } = await agent.get();
  const hold = gate();
  agent.model.on('inner', [say('Inner reply'), done('ok', 'Inner done')]);
  await agent.prompt('nest', [shellUnasked('gemini -p inner'), hold, say('Outer reply')]);
  await hold.reached;
  expect(agent.model.requestFor('nest')?.toolResults.at(-1)).toContain('Inner reply');
  expect(await agent.get()).toMatchObject({ state: 'working', conversationId });
  hold.release();
  await agent.expectEvents({ kind: 'finished', text: 'Outer reply' });
});

test("a sub-agent's request blocks, and approving always covers the next one", async () => {
  agent.model.on('be the child', [shell('touch one'), shell('touch two'), say('Touched')]);
  await agent.prompt('delegate', [subAgent('be the child'), say('Delegated')]);
  await agent.untilAsked({ kind: 'permission', detail: 'touch one' });
  await agent.muster('approve', 'always');
  await agent.expectEvents({ kind: 'blocked' }, { kind: 'finished', text: 'Delegated' });
  expect(existsSync(join(agent.folder, 'two'))).toBe(true);
});

test('an edit that is asked for while the engine is stalled keeps its diff, and is told once', async () => {
  const { sandbox, model, folder } = agent;
  const [hold, file_path] = [gate(), join(folder, 'port.ts')];
  writeFileSync(file_path, 'port = 80\n');
  model.on('move it', [
    hold,
    tool('replace', { file_path, old_string: '80', new_string: '81', instruction: 'Move' }),
  ]);
  await sandbox.call('session.press', { session: 'main', paste: 'move it', keys: [] });
  await expect.poll(() => agent.screen()).toContain('move it');
  const [engine, target] = [await enginePid(sandbox), `=${(await agent.get()).terminalId}:`];
  process.kill(engine, 'SIGSTOP');
  try {
    const isSent = () => !!model.requestFor('move it') || !!tmux(sandbox, 'send-keys', '-t', target, 'Enter');
    await expect.poll(isSent, { interval: 300 }).toBe(true);
    hold.release();
    await expect.poll(() => tmux(sandbox, 'capture-pane', '-p', '-t', target)).toContain('Allow once');
  } finally {
    process.kill(engine, 'SIGCONT');
  }
  await agent.untilAsked({ options: expect.arrayContaining(['Allow once']) });
  expect(await sandbox.call('inbox.get', { item: 'main' })).toMatchObject({ diffs: [{ path: 'port.ts' }] });
  await agent.muster('deny');
  await agent.until('idle');
  await agent.expectEvents({ kind: 'blocked' });
});

test('a dialog that the user opens is not idle, although the title says Ready', async () => {
  await agent.type('/model');
  await agent.untilAsked({ kind: 'dialog', summary: 'Select Model' });
  await agent.muster('deny');
  await agent.until('idle');
  await agent.expectEvents({ kind: 'blocked' });
});

test('the last reply outlives a compression', async () => {
  await agent.type(profile.compactCommand);
  await expect.poll(() => agent.screen()).toMatch(profile.compacted);
  await agent.until('idle');
  expect(await agent.muster('output')).toMatchObject({ content: 'Delegated' });
});

test('a DONE from while no engine ran is told once', async () => {
  const hold = gate();
  await agent.prompt('finish alone', [hold, say('Finished'), done('ok', 'Done alone')]);
  await agent.sandbox.muster(['shutdown']);
  hold.release();
  const { spool } = agent.sandbox.paths;
  const spooled = () =>
    readdirSync(spool)
      .filter((name) => name.endsWith('.json'))
      .map((name) => readFileSync(join(spool, name), 'utf8'));
  await expect.poll(() => spooled().join()).toContain('AfterAgent');
  expect(await agent.until('finished')).toMatchObject({ completion: { summary: 'Done alone' } });
  await agent.sandbox.muster(['shutdown']);
  await agent.until('finished');
  await agent.expectEvents({ kind: 'finished', text: 'Done alone' });
});

test('the extension does nothing outside Muster, or once its script is gone', () => {
  const { command } = JSON.parse(text(`${EXTENSION}/hooks/hooks.json`)).hooks.BeforeAgent[0].hooks[0];
  for (const more of [{}, { GEMINI_CLI_MUSTER_HOOK: '/bin/sh /gone/hook.sh' }]) {
    const env = { ...agent.sandbox.env, ...more };
    expect(execFileSync('bash', ['-c', `exec 2>&1; ${command}`], { env, encoding: 'utf8' })).toBe('');
  }
});

test('the extension is there once, is listed and removed, and stays away with hooks turned off', async () => {
  const { sandbox } = agent;
  const folders = [{ tool: 'gemini', path: inHome(EXTENSION) }];
  expect(readdirSync(inHome('.gemini/extensions')).sort()).toEqual(['muster-status', 'theirs']);
  expect(await sandbox.json('hooks', 'status')).toMatchObject({ folders });
  expect((await sandbox.muster(['doctor'])).stdout).toMatch(/gemini hooks .*muster-status/);
  expect(await sandbox.json('hooks', 'remove')).toMatchObject({ removed: folders });

  sandbox.writeConfig('[gemini]\nhooks_enabled = false\n');
  await sandbox.muster(['shutdown']);
  await agent.muster('restart');
  await agent.until('idle');
  expect(await agent.converse('without hooks')).toContain('finish alone');
  expect(readdirSync(inHome('.gemini/extensions'))).toEqual(['theirs']);
  expect((await sandbox.muster(['hooks', 'status'])).stdout).toContain('keeps nothing');
});
