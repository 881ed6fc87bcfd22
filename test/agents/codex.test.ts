import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { conversations } from '../../src/main/agents/codex/conversations.ts';
import { codex } from '../conformance/profiles/codex.ts';
import { Subject } from '../conformance/subject.ts';
import { gate, httpError, say, shell, subAgent } from '../rig/mock-model/index.ts';
import { processesMentioning } from '../rig/processes.ts';
import { catchesUp, explainFailure, ignoresNestedRun, passesAsText, sharedSubject } from './real-agent.ts';

/* oxlint-disable vitest/expect-expect -- the shared checks hold the assertions */

const agent = await sharedSubject(codex);
const { sandbox, model, folder } = agent;
const inHome = (name: string) => join(sandbox.home, name);

beforeEach(() => explainFailure(agent));

test('the user’s own hook and notify command run, and only the user can trust that hook', async () => {
  const [hook, notify] = ['hooked', 'notified'].map((name) =>
    sandbox.script(name, `touch '${inHome(name)}'`),
  );
  const args = [
    '-c',
    `hooks.Stop=[{hooks=[{type="command",command="${hook}"}]}]`,
    '-c',
    `notify=["${notify}"]`,
  ];
  sandbox.writeConfig(`[codex]\nextra_args = ${JSON.stringify(args)}\n`);
  await agent.start();
  await agent.untilAsked({ kind: 'startup', detail: expect.stringMatching(/\b1 hook is new/) });
  await agent.muster('answer', 'Trust all and continue');
  await agent.until('idle');
  await agent.expectEvents({ kind: 'blocked' });
  await agent.converse('hello');
  await expect
    .poll(() => [existsSync(inHome('hooked')), existsSync(inHome('notified'))])
    .toEqual([true, true]);
  expect((await sandbox.muster(['session', 'explain', 'main'])).stdout).toMatch(/hook +turn ended/);
  expect(readFileSync(inHome('.codex/config.toml'), 'utf8').match(/trusted_hash/g)).toHaveLength(1);
  sandbox.writeConfig('');
});

test('a picker, during which Codex reports idle, blocks until it is closed', async () => {
  await agent.type('/model');
  await agent.untilAsked({ kind: 'dialog', summary: expect.stringContaining('Select Model') });
  await agent.muster('deny');
  await agent.until('idle');
  await agent.expectEvents({ kind: 'blocked' });
});

test('a sub-agent that outlives the turn keeps the session working, and its request blocks', async () => {
  const [hold, last] = [gate(), gate()];
  model.on('help out', [hold, shell('touch by-sub-agent'), last, httpError(400)]);
  await agent.prompt('get help', [subAgent('help out'), say('Asked for help')]);
  await hold.reached;
  await expect.poll(() => agent.get()).toMatchObject({ state: 'working', preview: 'Asked for help' });
  hold.release();
  await agent.untilAsked({ kind: 'permission', detail: 'touch by-sub-agent' });
  await agent.muster('approve');
  await last.reached;
  await agent.until('working');
  last.release();
  expect(await agent.until('finished')).toMatchObject({ preview: 'Asked for help' });
  expect(existsSync(join(folder, 'by-sub-agent'))).toBe(true);
  // In either order: on a busy machine the turn can end before its sub-agent has begun.
  await agent.expectEvents({}, {});
});

test('a running Codex is matched to its conversation, not to a sub-agent’s', async () => {
  const { id, conversationId } = await agent.get();
  const found = processesMentioning(`MUSTER_SESSION_ID=${id}`).map(({ pid }) =>
    conversations.ofProcess!({ pid, startedAt: 0, argv: [], folder: inHome('.codex') }),
  );
  expect(new Set((await Promise.all(found)).filter(Boolean))).toEqual(new Set([conversationId]));
  expect(await conversations.list(inHome('.codex'), 0)).toMatchObject([{ id: conversationId, cwd: folder }]);
});

test('a conversation that is open elsewhere, and the offer of a newer model, block the start', async () => {
  const twin = new Subject(agent, 'twin', folder);
  await sandbox.json(
    'add',
    folder,
    '-t',
    twin.title,
    '-c',
    `codex resume ${(await agent.get()).conversationId}`,
  );
  await twin.muster('start');
  await twin.untilAsked({ kind: 'startup', summary: expect.stringContaining('open in another app') });
  await twin.muster('stop');

  const dated = await agent.another('dated', folder, '--model', 'gpt-5.5');
  await dated.untilAsked({ kind: 'startup', options: ['Try new model', 'Use existing model'] });
  await dated.muster('answer', '2');
  await dated.until('idle');
  await dated.expectEvents({ kind: 'blocked' });
  await dated.converse('with the old model');
  await dated.muster('stop');
});

test('a nested run changes nothing', () => ignoresNestedRun(agent, 'codex exec "inner job" </dev/null'));

test('what happens while no engine runs is told once', () => catchesUp(agent));

test('a fork’s transcript reads on into its parent’s, up to the fork', async () => {
  await agent.converse('before the fork');
  await agent.muster('fork', '-t', 'fork');
  const fork = new Subject(agent, 'fork', folder);
  await fork.until('idle');
  await agent.converse('parent only');
  await fork.converse('fork only');
  const transcript = await conversations.open({
    id: (await fork.get()).conversationId!,
    folder: inHome('.codex'),
  });
  const entries = await Array.fromAsync(transcript!.newestFirst());
  const prompts = entries.flatMap((entry) => (entry.kind === 'user' ? [entry.text] : []));
  expect([...prompts.slice(0, 2), prompts.at(-1)]).toEqual(['fork only', 'before the fork', 'hello']);
  await fork.muster('stop');
  await agent.muster('stop');
});

test('a session whose command forks a conversation comes back in its own', async () => {
  const other = new Subject(agent, 'by hand', folder);
  await sandbox.json(
    'add',
    folder,
    '-t',
    other.title,
    '-c',
    `codex fork ${(await agent.get()).conversationId}`,
  );
  await other.muster('start');
  await other.until('idle');
  await other.converse('one');
  await other.muster('restart');
  await other.until('idle');
  expect((await other.converse('two again'))?.slice(-3)).toEqual(['parent only', 'one', 'two again']);
  await other.muster('stop');
});

test.for(['--help me', 'logout', '!touch ran', '/quit'])('the first task %j stays text', (task) =>
  passesAsText(agent, task),
);
