import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { refusal } from './helpers.ts';

const checkout = join(import.meta.dirname, '../..');
const [, documented = ''] =
  /```toml\n(\[tools\.stand-in\].*?)```/s.exec(readFileSync(join(checkout, 'docs/testing.md'), 'utf8')) ?? [];
const sandbox = sharedSandbox({ config: documented.replace('/path/to/muster', checkout) });
const { muster, json } = sandbox;

test('the stand-in agent works as docs/testing.md sets it up', async () => {
  const reply = await muster(['launch', '-c', 'stand-in', '-m', 'say Hello', '--wait', '-q']);
  expect(reply).toMatchObject({ code: 0, stdout: expect.stringContaining('Hello') });
});

test('a title that is taken is allowed, with a warning that gives the id', async () => {
  expect(await muster(['add', '-t', 'api', '-c', 'shell'])).toMatchObject({ code: 0, stderr: '' });
  for (const verb of ['launch', 'add']) {
    const { code, stdout, stderr } = await muster([verb, '-t', 'api', '-c', 'shell', '--json']);
    expect(code).toBe(0);
    expect(stderr).toContain(`Another session is named "api" too. Use the id ${JSON.parse(stdout).id}`);
  }
});

test('a stopped session refuses a message, also with --no-wait', async () => {
  await json('launch', '-t', 'ended', '-c', 'stand-in');
  await json('session', 'stop', 'ended');
  expect(await muster(['session', 'send', 'ended', '--no-wait', 'Hi'])).toEqual(refusal('is not running'));
});

test('status counts a queued session', async () => {
  await json('group', 'create', 'capped', '--max-concurrent', '1');
  const launch = (title: string) =>
    json('launch', '-t', title, '-g', 'capped', '-c', 'stand-in', '-m', 'work until never');
  await launch('first');
  await sandbox.untilState('first', 'working');
  await launch('second');
  for (const flags of [[], ['-v']])
    expect((await muster(['status', ...flags])).stdout).toContain('• 1 queued');
});

test('a default_tool that names no tool is set, with a warning', async () => {
  const set = (value: string) => muster(['config', 'set', 'default_tool', value]);
  expect(await set('nonsense')).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/No tool is named "nonsense".*claude.*stand-in/),
  });
  for (const value of ['npm run dev', 'shell', 'stand-in'])
    expect(await set(value)).toMatchObject({ code: 0, stderr: '' });
});

test('common slips get the command or flag that was meant', async () => {
  await json('launch', '-t', 'plain', '-c', 'shell');
  expect(await muster(['session', 'output', 'plain'])).toEqual(refusal(/is a shell.*has no replies.*--pane/));
  expect(await muster(['changes', 'commit', 'plain'])).toEqual(refusal('it is empty. Give it with -m.'));
  for (const word of ['list', 'ls'])
    expect(await muster(['session', word])).toEqual(refusal('Did you mean "muster list"?'));
  expect(await muster(['launch', 'Fix the tests'])).toEqual(refusal('is the task, give it with -m.'));
  mkdirSync(join(sandbox.home, 'my project'));
  expect(await muster(['add', 'my project', '-c', 'shell'])).toMatchObject({ code: 0 });
});
