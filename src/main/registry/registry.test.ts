import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { emptyRegistry } from './records.ts';
import { Registry } from './registry.ts';

function onBadDisk() {
  const disk = { isFull: true };
  const file = {
    path: '/home/registry.json',
    async open() {},
    write(data) {
      if (disk.isFull) throw new Error('ENOSPC');
      disk.data = data;
    },
  };
  const data = { ...emptyRegistry(), sessions: [{ id: 'a', title: 'old', launch: {} }] };
  return { disk, registry: new Registry(file, data) };
}

test('work fails if a change of its own was undone before it ended, and other work does not', async () => {
  const { disk, registry } = onBadDisk();
  const other = registry.durably(() => nextTurn('read'));
  const slow = registry.durably(async () => {
    registry.changeSession('a', { title: 'new' });
    await expect.poll(() => registry.session('a').title).toBe('old');
    disk.isFull = false;
  });
  await expect(slow).rejects.toThrow('so nothing changed');
  expect(await other).toBe('read');
});

test.for(['waits', 'does not wait'])(
  'work that %s for its second write tells that its first stands',
  async (how) => {
    const { disk, registry } = onBadDisk();
    disk.isFull = false;
    const work = registry.durably(async () => {
      registry.changeSession('a', { title: 'first' });
      await registry.saved();
      disk.isFull = true;
      registry.changeSession('a', { title: 'second' });
      if (how === 'waits') await registry.saved();
    });
    await expect(work).rejects.toThrow('so a part of it may be done');
    expect(registry.session('a').title).toBe('first');
  },
);

test('work that stops a session and then cannot rename it does not claim that nothing changed', async () => {
  const { registry } = onBadDisk();
  const work = registry.durably(() => {
    registry.noteSession('a', { launch: undefined });
    registry.changeSession('a', { title: 'new' });
  });
  await expect(work).rejects.toThrow('so a part of it may be done');
  await registry.close();
});

test('a write that only tried the disk is no part of the work', async () => {
  const { disk, registry } = onBadDisk();
  disk.isFull = false;
  const work = registry.durably(async () => {
    await registry.proveWritable();
    disk.isFull = true;
    registry.changeSession('a', { title: 'new' });
  });
  await expect(work).rejects.toThrow('so nothing changed');
});

test('work does not fail for a change that it has only set off', async () => {
  const { registry } = onBadDisk();
  const work = registry.durably(async () => {
    registry.apart(() => setImmediate(() => registry.changeSession('a', { title: 'new' })));
    await nextTurn();
    await expect(registry.saved()).rejects.toThrow('ENOSPC');
    return 'done';
  });
  expect(await work).toBe('done');
});

test('what was noted outlasts a failed write and is written later, without the change that was refused', async () => {
  const { disk, registry } = onBadDisk();
  registry.changeSession('a', { title: 'new' });
  await expect(registry.durably(() => registry.noteSession('a', { launch: undefined }))).rejects.toThrow(
    'done but not yet stored',
  );
  expect(registry.session('a')).toEqual({ id: 'a', title: 'old' });
  disk.isFull = false;
  await expect.poll(() => disk.data?.sessions).toEqual([{ id: 'a', title: 'old' }]);
});

test('what still waits is written at the close, if the disk takes it', async () => {
  const { disk, registry } = onBadDisk();
  registry.noteSession('a', { launch: undefined });
  await expect(registry.saved()).rejects.toThrow('ENOSPC');
  expect(registry.isStuck).toBe(true);
  disk.isFull = false;
  await registry.close();
  expect(disk.data.sessions).toEqual([{ id: 'a', title: 'old' }]);
});
