import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFailed, beforeEach, test } from 'vitest';
import { opencode as profile } from '../conformance/profiles/opencode.ts';
import { Subject } from '../conformance/subject.ts';
import { installAgent } from '../rig/agents/index.ts';
import {
  done,
  gate,
  say,
  shell,
  shellUnasked,
  startMockModel,
  subAgent,
  tool,
} from '../rig/mock-model/index.ts';
import { createSandbox } from '../rig/sandbox.ts';

const TASK = '/init is only a word here,\r\n\tand so are --help and @README.md';

let agent: Subject;
const registryRequests: string[] = [];
const brokenRegistry = createServer((request, response) => {
  registryRequests.push(`${request.method} ${request.url}`);
  response.writeHead(503).end();
});

const inProject = (name: string) => join(agent.folder, name);

/** A plugin of the user's, which notes each end of a turn in a file. */
function usersPlugin(folder: string, name: string): string {
  const path = join(agent.sandbox.home, folder, `${name}.js`);
  mkdirSync(join(path, '..'), { recursive: true });
  const note = `appendFileSync(${JSON.stringify(inProject(name))}, 'idle')`;
  writeFileSync(
    path,
    `import { appendFileSync } from 'node:fs';
    export const Note = async () => ({ event: async ({ event }) => event.type === 'session.idle' && ${note} });`,
  );
  return path;
}

beforeAll(async () => {
  await new Promise<void>((resolve) => brokenRegistry.listen(0, '127.0.0.1', resolve));
  const sandbox = createSandbox();
  const model = await startMockModel();
  agent = new Subject({ sandbox, model, profile, mode: 'all signals' }, 'main', sandbox.project('app'));
  installAgent(sandbox, 'opencode', model);
  usersPlugin('.config/opencode/plugins', 'from-folder');
  const inline = `{ // mine\n "plugin": ["file://${usersPlugin('.', 'from-variable')}"], }`;
  sandbox.writeConfig(`[opencode.env]
OPENCODE_CONFIG_CONTENT = ${JSON.stringify(inline)}
npm_config_offline = "false"
npm_config_registry = "http://127.0.0.1:${(brokenRegistry.address() as AddressInfo).port}"
`);
});

beforeEach(() => onTestFailed(async () => console.error(await agent.describe())));

afterAll(async () => {
  await agent.sandbox.dispose();
  await agent.model.close();
  brokenRegistry.close();
});

test('a first task stays text', async () => {
  await agent.start('-m', TASK, '--no-assert-done');
  await agent.until('working');
  await agent.until('finished');
  expect(agent.model.requestFor('only a word')?.prompts.map((text) => text.trim())).toEqual([
    TASK.replace('\r', ''),
  ]);
  await agent.expectEvents({ kind: 'finished' });
});

test('start-up does not wait for retries of a package registry that is down', () => {
  expect(registryRequests).not.toEqual([]);
  expect(registryRequests).toEqual([...new Set(registryRequests)]);
});

test("the user's own plugins keep working", async () => {
  await expect
    .poll(() => ['from-folder', 'from-variable'].map((name) => existsSync(inProject(name))))
    .toEqual([true, true]);
});

test('a prompt that ends in a mention is submitted', async () => {
  await agent.prompt('have a look at @README', [say('Looked')]);
  expect(await agent.until('finished')).toMatchObject({ preview: 'Looked' });
  await agent.expectEvents({ kind: 'finished' });
});

test('a nested run changes neither the conversation nor the state', async () => {
  const { conversationId } = await agent.get();
  const hold = gate();
  agent.model.on('inner job', [say('Inner'), done('ok', 'Inner job done')]);
  const nested = 'env > variables; npm_config_offline=true opencode run inner job > nested < /dev/null';
  await agent.prompt('call yourself', [shellUnasked(nested), hold, say('Outer')]);
  await hold.reached;
  expect(readFileSync(inProject('nested'), 'utf8')).toContain('Inner job done');
  expect(readFileSync(inProject('variables'), 'utf8')).not.toMatch(
    /npm_config_fetch|MUSTER_OPENCODE|TUI_CONFIG/,
  );
  expect(await agent.get()).toMatchObject({ state: 'working', conversationId });
  hold.release();
  await agent.expectEvents({ kind: 'finished', text: 'Outer' });
});

test('approving once does just that, whichever button the user left chosen', async () => {
  await agent.prompt('make two', [shell('mkdir one'), shell('mkdir two'), shell('mkdir three'), say('Made')]);
  await agent.untilAsked({ detail: 'mkdir one' });
  await expect.poll(() => agent.screen()).toContain('Allow once');
  await agent.press('\x1b[D');
  await agent.muster('approve');
  await agent.untilAsked({ detail: 'mkdir two' });
  await agent.muster('approve', 'always');
  await agent.until('finished');
  expect(['one', 'two', 'three'].filter((name) => !existsSync(inProject(name)))).toEqual([]);
  await agent.expectEvents({ kind: 'blocked' }, { kind: 'blocked' }, { kind: 'finished' });
});

test("a sub-agent's request blocks, and can be denied", async () => {
  agent.model.on('child job', [shell('touch by-child')]);
  await agent.prompt('hand it over', [subAgent('child job'), say('Went on')]);
  await agent.untilAsked({ kind: 'permission', detail: 'touch by-child' });
  await agent.muster('deny');
  await agent.expectEvents({ kind: 'blocked' }, { kind: 'finished', text: 'Went on' });
  expect(existsSync(inProject('by-child'))).toBe(false);
});

test('several questions at once are answered in turn', async () => {
  const options = (...labels: string[]) => labels.map((label) => ({ label, description: `Take ${label}` }));
  const questions = [
    { question: 'Which size?', header: 'Size', options: options('Small', 'Large') },
    { question: 'Which extras?', header: 'Extras', options: options('Milk', 'Sugar'), multiple: true },
  ];
  await agent.prompt('take my order', [tool('question', { questions }), say('Ordered')]);
  for (const [summary, answer] of [
    ['Which size?', 'Large'],
    ['Which extras?', 'Sugar'],
    ['Submit', 'Submit'],
  ]) {
    await agent.untilAsked({ summary: expect.stringContaining(summary) });
    await agent.muster('answer', answer);
  }
  await agent.expectEvents(
    { kind: 'blocked' },
    { kind: 'blocked' },
    { kind: 'blocked' },
    { kind: 'finished' },
  );
  expect(agent.model.requestFor('take my order')?.toolResults.at(-1)).toMatch(/Large.*Sugar/);
});

test('a DONE from while no engine ran is told once', async () => {
  const hold = gate();
  await agent.prompt('work alone', [hold, say('Alone'), done('ok', 'Done alone')]);
  await agent.until('working');
  await agent.sandbox.muster(['shutdown']);
  const idles = () => readFileSync(inProject('from-variable'), 'utf8');
  const before = idles();
  hold.release();
  await expect.poll(idles).not.toBe(before);
  expect(await agent.until('finished')).toMatchObject({ completion: { summary: 'Done alone' } });
  await agent.expectEvents({ kind: 'finished', text: 'Done alone' });
});

test('the conversation on screen is followed before any prompt', async () => {
  const { conversationId } = await agent.get();
  const current = async () => (await agent.get()).conversationId;
  await profile.clear(agent);
  await expect.poll(current).toBeUndefined();
  await agent.type('/sessions');
  await agent.untilAsked({ kind: 'dialog', summary: 'Sessions' });
  await expect.poll(() => agent.screen()).toContain('Mock conversation');
  await agent.press('\r');
  await expect.poll(current).toBe(conversationId);
  await agent.until('idle');
});
