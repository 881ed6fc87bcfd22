import {
  appendFileSync,
  cpSync,
  existsSync,
  globSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { claude } from '../conformance/profiles/claude.ts';
import { Subject } from '../conformance/subject.ts';
import { say, shellUnasked } from '../rig/mock-model/index.ts';
import { catchesUp, explainFailure, ignoresNestedRun, passesAsText, sharedSubject } from './real-agent.ts';

/* oxlint-disable vitest/expect-expect -- the shared checks hold the assertions */

const agent = await sharedSubject(claude);
const { sandbox, model, folder } = agent;
const inHome = (name: string) => join(sandbox.home, name);
const transcriptOf = async (subject: Subject) =>
  globSync(inHome(`.claude/projects/*/${(await subject.get()).conversationId}.jsonl`))[0];
const stopHook = (name: string) => ({
  hooks: { Stop: [{ hooks: [{ type: 'command', command: `touch '${inHome(name)}'` }] }] },
});

beforeEach(() => explainFailure(agent));

test('the user’s own hooks run, from their settings and from --settings, and their file is not changed', async () => {
  const file = inHome('.claude/settings.json');
  const settings = JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...stopHook('from-file') });
  writeFileSync(file, settings);
  await agent.start('--extra-arg=--settings', `--extra-arg=${JSON.stringify(stopHook('from-flag'))}`);
  await agent.until('idle');
  await agent.converse('hello');
  expect([existsSync(inHome('from-file')), existsSync(inHome('from-flag'))]).toEqual([true, true]);
  expect((await sandbox.muster(['session', 'explain', 'main'])).stdout).toMatch(/hook +turn ended/);
  expect(readFileSync(file, 'utf8')).toBe(settings);
});

test('a nested run changes nothing', () => ignoresNestedRun(agent, 'claude -p "inner job" </dev/null'));

test('what happens while no engine runs is told once', () => catchesUp(agent));

test('a task that looks like a flag stays text', () => passesAsText(agent, '--version'));

test('a conversation that the user resumed inside the agent is the one that a restart brings back', async () => {
  const elsewhere = await agent.another('elsewhere');
  await elsewhere.until('idle');
  await elsewhere.converse('the other topic');
  const { conversationId } = await elsewhere.get();
  await elsewhere.muster('remove', '--force');

  await agent.type(`/resume ${conversationId}`);
  await expect.poll(() => agent.get()).toMatchObject({ conversationId });
  await agent.muster('restart');
  await agent.until('idle');
  expect(await agent.converse('go on')).toEqual(['the other topic', 'go on']);
});

test('a session that began with --continue restarts in its own conversation, not in the folder’s newest', async () => {
  const { conversationId } = await agent.get();
  const newer = await agent.another('newer');
  await newer.converse('a newer topic');
  await newer.muster('remove', '--force');
  sandbox.writeConfig('[claude]\ncommand = "claude --continue"\n');
  await agent.muster('restart');
  sandbox.writeConfig('');
  await agent.until('idle');
  expect(await agent.converse('and on')).toEqual(['the other topic', 'go on', 'and on']);
  expect(await agent.get()).toMatchObject({ conversationId });
});

test('a conversation is found behind a link with awkward characters, and its loss is said and not hidden', async () => {
  const link = inHome('my.link_é x');
  symlinkSync(folder, link);
  const linked = await agent.another('linked', link);
  await linked.until('idle');
  await linked.converse('remember me');
  await linked.muster('restart');
  await linked.until('idle');
  expect(await linked.converse('again')).toEqual(['remember me', 'again']);

  await linked.muster('stop');
  rmSync(await transcriptOf(linked));
  const refused = await sandbox.muster(['session', 'start', 'linked']);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/cannot be resumed.*--fresh/s) });
  expect(await linked.get()).toMatchObject({ state: 'stopped' });
  await linked.muster('start', '--fresh');
  await linked.until('idle');
  expect(await linked.converse('anew')).toEqual(['anew']);
  await linked.muster('stop');
});

test('a fork keeps the command, flags, wrapper, variables and account of its tool, group and parent', async () => {
  const account = inHome('work-account');
  cpSync(inHome('.claude/settings.json'), join(account, 'settings.json'));
  cpSync(inHome('.claude.json'), join(account, '.claude.json'));
  writeFileSync(inHome('group.env'), '\uFEFFexport FROM_FILE="a b"\r\nLAYER=group\r\n');
  sandbox.writeConfig(`
    [claude]
    env = { FROM_TOOL = "t", LAYER = "tool" }
    model = "claude-haiku-5-5"
    [groups.work.claude]
    config_dir = "~/work-account"
    env_file = "~/group.env"
    model = "claude-sonnet-5-5"`);
  const flags = [
    '--extra-arg=--append-system-prompt',
    '--extra-arg=Speak like a pirate',
    '--wrapper',
    'env WRAPPED=w {command}',
    '--env',
    'LAYER=session',
  ];
  await sandbox.json(
    'launch',
    folder,
    '-t',
    'origin',
    '-g',
    'work/api',
    '-c',
    'BY_COMMAND=c claude',
    '-m',
    'at first',
    '--no-assert-done',
    '--wait',
    ...flags,
  );
  await sandbox.json('session', 'fork', 'origin', '-t', 'copy');
  const copy = new Subject(agent, 'copy', folder);
  await copy.until('idle');
  await copy.converse('in the copy');
  await copy.muster('restart');
  await copy.until('idle');

  await copy.prompt('show them', [
    shellUnasked('echo "$FROM_TOOL|$FROM_FILE|$LAYER|$WRAPPED|$BY_COMMAND|$CLAUDE_CONFIG_DIR"'),
    say('Shown'),
  ]);
  await copy.until('finished');
  const request = model.requestFor('show them');
  expect(request).toMatchObject({
    prompts: ['at first', 'in the copy', 'show them'],
    toolResults: [`t|a b|session|w|c|${account}`],
    body: { model: 'claude-sonnet-5-5' },
  });
  expect(JSON.stringify(request?.body)).toContain('Speak like a pirate');
  sandbox.writeConfig('');
});

test('a tool with no conversations is refused a fork, and no row is made', async () => {
  await sandbox.json('add', folder, '-t', 'plain', '-c', 'shell');
  const before = await sandbox.json('list');
  expect(await sandbox.muster(['session', 'fork', 'plain'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no conversation'),
  });
  expect(await sandbox.json('list')).toHaveLength(before.length);
});

test('the last reply of a huge transcript is read from its end, past unknown and half-written records', async () => {
  await agent.muster('stop');
  const path = await transcriptOf(agent);
  const reply = {
    type: 'assistant',
    timestamp: new Date().toISOString(),
    message: { content: [{ type: 'text', text: 'The last word' }] },
  };
  // Sparse, and far more than could be read within the test's time limit.
  truncateSync(path, 2 ** 40);
  appendFileSync(
    path,
    `\n${[{ type: 'user', message: { content: 'Well?' } }, reply, { type: 'new-kind' }].map((record) => JSON.stringify(record)).join('\r\n')}\n{"type":"assi`,
  );
  expect((await sandbox.muster(['session', 'output', 'main'])).stdout).toBe('The last word\n');
});
