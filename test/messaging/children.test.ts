import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { killEngine, member, OCCUPYING, TEAM_CONFIG, untilQueued } from './team.ts';

const sandbox = sharedSandbox({ config: TEAM_CONFIG });
const file = (name: string) => join(sandbox.root, name);

async function launch(parent, title: string, task: string, ...flags: string[]): Promise<string> {
  // The stand-in reads its words after the origin.
  const { stdout, stderr } = await parent.muster(
    'launch',
    '-c',
    'reporting',
    '-t',
    title,
    '-m',
    `go; ${task}`,
    '-q',
    ...flags,
  );
  expect(stderr).toBe('');
  return stdout.trim();
}

const event = (title: string, id: string, status: string) =>
  `[EVENT] Child '${title}' (${id}) is ${status}.\nCheck: muster -p default session output ${id} -q`;

test('a session launched from another is its child, in its group', async () => {
  const parent = await member(sandbox, 'boss', { group: 'shop/api' });
  const child = await launch(parent, 'worker', 'done ok Built it');
  const loner = await launch(parent, 'loner', 'done ok Alone', '-no-parent');
  await parent.untilPrompts([`[DONE] Child 'worker' (${child}) finished: status=ok summary=Built it`]);
  expect(await sandbox.json('session', 'show', child)).toMatchObject({
    parent_session_id: parent.id,
    group: 'shop/api',
  });
  expect(await sandbox.json('session', 'show', loner)).toMatchObject({
    parent_session_id: '',
    group: 'my-sessions',
  });
  expect((await parent.muster('session', 'children', '-q')).stdout).toBe(`${child}\n`);
  expect((await parent.muster('session', 'current', '-q')).stdout).toBe('boss\n');

  expect(await sandbox.muster(['session', 'set-parent', parent.id, child])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('descendant'),
  });
  await sandbox.json('session', 'unset-parent', child);
  await sandbox.json('session', 'set-parent', loner, parent.id, '--inherit-group');
  expect(await sandbox.json('session', 'children', parent.id)).toMatchObject([
    { id: loner, group: 'shop/api' },
  ]);
});

test('a parent hears when a child needs input, and when it fails', async () => {
  const parent = await member(sandbox, 'listener');
  const child = await launch(parent, 'needy', 'ask make; exit 3');
  await parent.untilPrompts([event('needy', child, 'waiting')]);
  expect(await parent.muster('session', 'approve', child)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Only the user'),
  });
  await sandbox.json('session', 'approve', child);
  await parent.untilPrompts([event('needy', child, 'waiting'), event('needy', child, 'error')]);
});

test('a busy parent is told once, in one message, across a crash, and nothing of a removed child', async () => {
  const parent = await member(sandbox, 'occupied');
  const release = await parent.occupy();
  const [early, removed] = [
    await launch(parent, 'early', 'done ok First'),
    await launch(parent, 'removed', 'done ok Gone'),
  ];
  const late = await launch(parent, 'late', `work until ${file('late')}; done fail Second`);
  await untilQueued(sandbox, parent.id, 2);
  await sandbox.json('remove', removed, '--force');
  await killEngine(sandbox);
  writeFileSync(file('late'), '');
  await untilQueued(sandbox, parent.id, 3);
  await killEngine(sandbox);
  release();

  const notices = `[DONE] Child 'early' (${early}) finished: status=ok summary=First\n[DONE] Child 'late' (${late}) finished: status=fail summary=Second`;
  await parent.untilPrompts([OCCUPYING, notices]);
  await sandbox.muster(['shutdown']);
  await sandbox.json('session', 'send', parent.id, 'last');
  expect(parent.prompts()).toEqual([OCCUPYING, notices, 'last']);
});

test('launch --wait and consult print the reply, and consult leaves nothing behind', async () => {
  const parent = await member(sandbox, 'curious');
  expect(await launch(parent, 'waited', 'say forty-two', '--wait')).toBe('● forty-two');
  expect(await parent.muster('consult', 'stand-in', 'well; say yes')).toMatchObject({
    code: 0,
    stdout: '● yes\n',
  });
  expect(await sandbox.json('session', 'children', parent.id)).toMatchObject([{ title: 'waited' }]);
  await sandbox.json('session', 'send', parent.id, 'only this');
  expect(parent.prompts()).toEqual(['only this']);
});

test('a mistyped tool is named in the refusal', async () => {
  expect(await sandbox.muster(['consult', 'stand-on', 'hello'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The command "stand-on" cannot be given a task'),
  });
});

test("a group's cap queues launches, in order, and a waiting parent does not count", async () => {
  await sandbox.json('group', 'create', 'capped', '--max-concurrent', '1');
  const parent = await member(sandbox, 'fan-out', { group: 'capped' });
  const release = await parent.occupy();
  await launch(parent, 'first', `work until ${file('first')}; say done`);
  const second = await parent.muster(
    'launch',
    '-c',
    'reporting',
    '-t',
    'second',
    '-m',
    `go; work until ${file('second')}`,
    '--json',
  );
  expect(JSON.parse(second.stdout)).toMatchObject({ success: true, status: 'queued' });
  await launch(parent, 'third', 'say hi');
  await killEngine(sandbox);

  writeFileSync(file('first'), '');
  await sandbox.untilState('second', 'working');
  expect(await sandbox.json('session', 'show', 'third')).toMatchObject({ status: 'queued' });
  writeFileSync(file('second'), '');
  await sandbox.untilState('third', 'finished');
  release();
});

test('a launch whose agent dies before taking its task fails, with the cause', async () => {
  const result = await sandbox.muster([
    'launch',
    '-c',
    'stand-in',
    '--extra-arg=--no-such-flag',
    '-m',
    'hello',
  ]);
  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/did not take its task: Exited with code 1/),
  });
});
