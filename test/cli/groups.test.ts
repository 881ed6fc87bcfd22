import { expect, test } from 'vitest';
import { sharedSandbox } from '../rig/test-sandbox.ts';
import { launch, refusal } from './helpers.ts';

const sandbox = sharedSandbox();
const { muster, json } = sandbox;

async function pathsUnder(top) {
  const { stdout } = await muster(['group', 'list', '-q']);
  return stdout.split('\n').filter((path) => path.startsWith(top));
}
const groupOf = async (session) => (await json('session', 'show', session)).group;

test('groups nest, and count the sessions below them', async () => {
  await json('group', 'create', 'shop');
  expect(await json('group', 'create', 'api', '--parent', 'shop')).toMatchObject({
    success: true,
    name: 'api',
    path: 'shop/api',
  });
  await json('add', '-t', 'cart', '-g', 'shop/api', '-c', 'shell');
  expect((await json('group', 'list')).groups).toContainEqual({
    name: 'shop',
    max_concurrent: 0,
    path: 'shop',
    session_count: 1,
    status: { waiting: 0, running: 0, idle: 1, error: 0, stopped: 0 },
    children: [expect.objectContaining({ path: 'shop/api', session_count: 1, children: [] })],
  });
  expect((await muster(['group', 'list'])).stdout).toMatch(/^shop +1 .*\n {2}api +1 /m);
  expect(await json('group', 'show', 'api')).toMatchObject({
    path: 'shop/api',
    sessions: [{ title: 'cart' }],
  });
  expect((await muster(['group', 'show', 'shop'])).stdout).toMatch(/^cart /m);
  expect(await muster(['group', 'create', 'shop'])).toEqual(refusal('already'));
  expect(await json('group', 'create', 'v2', '--parent', 'api')).toMatchObject({ path: 'shop/api/v2' });
  expect(await muster(['group', 'create', 'v2', '--parent', 'ghost'])).toEqual(refusal('"ghost"', 2));
});

test("a group's folder is where its new sessions start", async () => {
  const [first, second] = [sandbox.project('first'), sandbox.project('second')];
  const addedIn = async () => (await json('add', '-g', 'homed', '-c', 'shell')).path;
  await json('group', 'create', 'homed', '--default-path', 'first');
  expect(await addedIn()).toBe(first);
  await json('group', 'update', 'homed', '--default-path', '~/second');
  expect(await addedIn()).toBe(second);
  expect(await muster(['group', 'update', 'homed', '--default-path', 'nowhere'])).toEqual(refusal('nowhere'));
  expect(await muster(['group', 'update', 'homed', '--default-path', ''])).toEqual(refusal('path'));
  expect(await muster(['group', 'update', 'homed'])).toEqual(refusal('--default-path'));
  await json('group', 'update', 'homed', '--clear-default-path');
  expect(await addedIn()).toBe(sandbox.home);
});

test('sessions and groups below follow a rename and a change of parent', async () => {
  await json('add', '-t', 'follower', '-g', 'one/two/three', '-c', 'shell');
  await json('group', 'create', 'one-b');
  await json('group', 'rename', 'one/two', 'deux');
  expect(await groupOf('follower')).toBe('one/deux/three');
  await json('group', 'change', 'one/deux', 'one-b');
  expect(await pathsUnder('one')).toEqual(['one', 'one-b', 'one-b/deux', 'one-b/deux/three']);
  expect(await muster(['group', 'change', 'one-b', 'one-b/deux'])).toEqual(refusal('into itself'));
  expect(await muster(['group', 'rename', 'one', 'one-b'])).toEqual(refusal('already'));
  await json('group', 'change', 'one-b/deux');
  expect(await groupOf('follower')).toBe('deux/three');
});

test('a session moves between groups, and root or nothing is the default one', async () => {
  await json('add', '-t', 'mover', '-c', 'shell');
  for (const name of ['root', '']) {
    expect((await json('group', 'move', 'mover', 'elsewhere')).group).toBe('elsewhere');
    expect((await json('group', 'move', 'mover', name)).group).toBe('my-sessions');
  }
});

test('a group is reordered among its siblings, and stops at the ends', async () => {
  for (const name of ['a', 'b', 'c']) await json('group', 'create', `order/${name}`);
  const orderAfter = async (...args) => {
    await json('group', 'reorder', ...args);
    return (await pathsUnder('order/')).map((path) => path.at(-1)).join('');
  };
  expect(await orderAfter('order/c', '--up')).toBe('acb');
  expect(await orderAfter('a', '--up')).toBe('acb');
  expect(await orderAfter('a', '--down')).toBe('cab');
  expect(await orderAfter('b', '--position', '0')).toBe('bca');
  expect(await orderAfter('b', '--position', '99')).toBe('cab');
  for (const flags of [[], ['--up', '--down'], ['--position', '-1'], ['--position', 'top']]) {
    expect(await muster(['group', 'reorder', 'a', ...flags])).toEqual(refusal('Give one of'));
  }
});

test('a group with sessions is deleted only with force, and they run on in the group above', async () => {
  await launch(sandbox, 'tenant', 'sleep 600');
  await json('group', 'move', 'tenant', 'house/room');
  const refused = await muster(['group', 'delete', 'house/room', '--json']);
  expect([refused.code, JSON.parse(refused.stdout).code]).toEqual([1, 'GROUP_NOT_EMPTY']);
  expect(await json('group', 'rm', 'house/room', '--force')).toMatchObject({
    sessions_moved: 1,
    moved_to: 'house',
  });
  expect(await sandbox.call('session.get', { session: 'tenant' })).toMatchObject({
    group: 'house',
    terminalId: expect.any(String),
  });
  expect(await muster(['group', 'delete', 'my-sessions', '--force'])).toEqual(refusal('default group'));
});

test('a group that does not exist exits with 2', async () => {
  for (const [verb, ...rest] of [
    ['show'],
    ['delete'],
    ['rename', 'x'],
    ['change'],
    ['reorder', '--up'],
    ['update', '--clear-default-path'],
  ]) {
    expect([verb, await muster(['group', verb, 'ghost', ...rest])]).toEqual([verb, refusal('"ghost"', 2)]);
  }
});
