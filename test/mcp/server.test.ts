import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { killEngine, member, OCCUPYING, TEAM_CONFIG, untilQueued } from '../messaging/team.ts';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { connectMcp } from './client.ts';

const sandbox = sharedSandbox({ config: `${TEAM_CONFIG}\n[tools.plain]\ncommand = "cat"\n` });

async function connect(sessionId?: string) {
  const mcp = await connectMcp(sandbox, sessionId);
  onTestFinished(mcp.close);
  return mcp;
}

test('offers six tools, and marks as read-only just those that change nothing', async () => {
  const { tools } = await (await connect()).client.listTools();
  expect(Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint]))).toEqual(
    {
      list: true,
      launch: false,
      send: false,
      ask: false,
      wait: true,
      output: true,
    },
  );
});

test('lists, asks and reads the peers of the calling session', async () => {
  const [lead, reviewer] = [await member(sandbox, 'lead'), await member(sandbox, 'Reviewer')];
  await member(sandbox, 'far', { group: 'elsewhere' });
  const { use } = await connect(lead.id);
  const listed = JSON.parse(await use('list'));
  expect(listed.agents).toMatchObject([
    { name: 'lead', role: 'self' },
    { name: 'Reviewer', role: 'peer', state: 'idle', id: reviewer.id },
  ]);
  expect(listed.tools).toEqual(['stand-in', 'reporting']);
  expect(await use('ask', { target: 'reviewer', message: 'well?; say It is safe' })).toBe('● It is safe');
  expect(reviewer.prompts()).toEqual(['[Muster ask from lead] well?; say It is safe']);
  expect(await use('output', { target: 'reviewer' })).toBe('● It is safe');
  expect(await use('output', { target: 'reviewer', pane: true })).toContain('well?');
  await expect(use('send', { target: 'far', message: 'hi' })).rejects.toThrow(
    'Did you mean "@elsewhere/far"?',
  );
});

test('launches a child, whose DONE reaches the caller', async () => {
  const parent = await member(sandbox, 'parent', { group: 'family' });
  const { use } = await connect(parent.id);
  const child = JSON.parse(
    await use('launch', { tool: 'stand-in', title: 'kid', task: 'go; done ok Built', wait: true }),
  );
  expect(child).toMatchObject({
    parent_id: parent.id,
    done: 'ok',
    path: sandbox.home,
    reply: expect.stringContaining('Built'),
  });
  await parent.untilPrompts([`[DONE] Child 'kid' (${child.id}) finished: status=ok summary=Built`]);
});

test('waits for the DONE of a worker, and says what held it up when the time runs out', async () => {
  const { use } = await connect();
  const go = join(sandbox.root, 'go');
  await use('launch', { tool: 'stand-in', title: 'worker', task: `go; work until ${go}; done fail No luck` });
  await sandbox.untilState('worker', 'working');
  await expect(use('wait', { targets: ['worker'], timeout_seconds: 1 })).rejects.toThrow(
    /TIMEOUT.*"worker" is working/,
  );
  const waiting = use('wait', { targets: ['worker'] });
  writeFileSync(go, '');
  expect(JSON.parse(await waiting)).toMatchObject([{ name: 'worker', done: 'fail', latest: 'No luck' }]);
});

test('launches nothing but a named agent, and takes no arguments or variables', async () => {
  const { use } = await connect();
  const before = await sandbox.call('session.list', {});
  for (const tool of ['shell', 'plain', 'touch ran', 'claude --dangerously-skip-permissions'])
    await expect(use('launch', { tool, task: 'hello' })).rejects.toThrow(/NOT_ALLOWED.*Choose from: claude/);
  for (const extra of [{ command: 'touch ran' }, { extraArgs: ['-x'] }, { env: { A: 'b' } }])
    await expect(use('launch', { tool: 'stand-in', task: 'hello', ...extra })).rejects.toThrow(
      'Unrecognized key',
    );
  expect(await sandbox.call('session.list', {})).toHaveLength(before.length);
  expect(existsSync(join(sandbox.home, 'ran'))).toBe(false);
});

test('a caller outside Muster, or in a shell session, still counts as an agent', async () => {
  const target = await member(sandbox, 'target', { group: 'outside' });
  const shell = await sandbox.call('session.add', {
    title: 'sh',
    group: 'outside',
    command: 'shell',
    start: true,
  });
  for (const { use } of [await connect(), await connect(shell.id)]) {
    await use('send', { target: 'target', message: '/clear' });
    for (const name of ['send', 'ask'])
      await expect(use(name, { target: 'sh', message: 'touch ran' })).rejects.toThrow('is no agent');
    await expect(use('output', { target: 'sh', pane: true })).rejects.toThrow('is no agent');
  }
  await target.untilPrompts([
    '[Muster message from an agent outside Muster] /clear',
    '[Muster message from sh] /clear',
  ]);
});

test('a held ask reports progress, and is withdrawn when it is cancelled or its client leaves', async () => {
  const busy = await member(sandbox, 'busy');
  const release = await busy.occupy();
  const { use, close } = await connect();
  await expect(use('ask', { target: 'busy', message: 'now' })).rejects.toThrow('BUSY');

  const cancel = new AbortController();
  const told: unknown[] = [];
  const onprogress = ({ message }: { message?: string }) => cancel.abort(told.push(message));
  const question = { target: 'busy', message: 'never', queue: true };
  await expect(use('ask', question, { signal: cancel.signal, onprogress })).rejects.toBeDefined();
  expect(told).toEqual([expect.stringMatching(/^Queued .*: it is working/)]);
  await untilQueued(sandbox, 'busy', 0);

  const abandoned = use('ask', question).catch(() => 'closed');
  await untilQueued(sandbox, 'busy', 1);
  await close();
  expect(await abandoned).toBe('closed');
  await untilQueued(sandbox, 'busy', 0);
  release();
  await sandbox.json('session', 'send', 'busy', '--wait', 'say last');
  expect(busy.prompts()).toEqual([OCCUPYING, 'say last']);
});

test('an ask gets its answer across a crash of the engine', async () => {
  const slow = await member(sandbox, 'slow');
  const release = await slow.occupy();
  const answer = (await connect()).use('ask', {
    target: 'slow',
    message: 'and?; say Still here',
    queue: true,
  });
  await untilQueued(sandbox, 'slow', 1);
  await killEngine(sandbox);
  release();
  expect(await answer).toBe('● Still here');
});
