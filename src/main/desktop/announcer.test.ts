import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Announcer, BURST_MS, GATHER_MS } from './announcer.ts';

let announcer, untaken, shown;

beforeEach(() => {
  vi.useFakeTimers();
  untaken = [];
  shown = [];
  announcer = new Announcer({
    take: async () => untaken.splice(0),
    show(notice) {
      const entry = { ...notice, open: true };
      shown.push(entry);
      return () => (entry.open = false);
    },
  });
});
afterEach(() => vi.useRealTimers());

const pass = (milliseconds) => vi.advanceTimersByTimeAsync(milliseconds);
const open = () => shown.filter((entry) => entry.open).map((entry) => entry.title);

function happen(title, kind = 'finished') {
  untaken.push({ sequence: shown.length + untaken.length, at: 0, sessionId: title, title, kind, text: '' });
  void announcer.wake();
}

async function happenAlone(title, kind?) {
  happen(title, kind);
  await pass(GATHER_MS + BURST_MS);
}

test('events that happen together make one notification, promptly', async () => {
  for (const title of 'abc') happen(title);
  await pass(GATHER_MS);
  expect(open()).toEqual(['3 sessions need you']);
  await pass(10 * BURST_MS);
  expect(shown).toHaveLength(1);
});

test('the rest of a burst replaces its first notification, and stays with the engine until then', async () => {
  happen('a');
  await pass(GATHER_MS);
  for (const title of 'bcd') {
    happen(title);
    await pass(BURST_MS / 4);
  }
  expect(open()).toEqual(['a replied']);
  expect(untaken).toHaveLength(3);
  await pass(BURST_MS / 4);
  expect(open()).toEqual(['4 sessions need you']);
  expect(shown).toHaveLength(2);
});

test('a burst does not bring back a session that was seen meanwhile', async () => {
  happen('a');
  await pass(GATHER_MS);
  happen('b');
  announcer.seen('a');
  await pass(BURST_MS);
  expect(open()).toEqual(['b replied']);
});

test("events far apart get one each, and a session's next replaces its last", async () => {
  await happenAlone('a', 'blocked');
  await happenAlone('b');
  expect(open()).toEqual(['a needs you', 'b replied']);
  await happenAlone('a');
  expect(open()).toEqual(['b replied', 'a replied']);
});

test('a merged notification closes when the last of its sessions is seen', async () => {
  happen('a');
  await happenAlone('b');
  announcer.seen('b');
  expect(open()).toHaveLength(1);
  announcer.seen('a');
  expect(open()).toEqual([]);
});

test.for([
  ['blocked', { state: 'blocked' }, true],
  ['blocked', { state: 'working' }, false],
  ['blocked', { state: 'stopped' }, false],
  ['finished', { state: 'stopped' }, true],
  ['blocked', { state: 'blocked', item: { snoozedUntil: 1 } }, false],
  ['blocked', { state: 'blocked', item: { isMuted: true } }, false],
  ['failed', { state: 'failed', item: undefined }, false],
  ['finished', { state: 'idle' }, false],
  ['failed', { state: 'starting' }, false],
  ['failed', undefined, false],
])('a %s notification, when its session becomes %o, stays open: %s', async ([kind, session, stays]) => {
  await happenAlone('a', kind);
  announcer.changed('a', session && { item: {}, ...session });
  expect(shown[0].open).toBe(stays);
});
