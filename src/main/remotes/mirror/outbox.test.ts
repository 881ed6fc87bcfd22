import { expect, onTestFinished, test, vi } from 'vitest';
import type { Line } from './line.ts';
import { Outbox } from './outbox.ts';
import { HostStore } from './store.ts';

test('a message that the host has taken is not called failed when the disk fills, and goes on under its id', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const store = new HostStore(':memory:', () => {});
  const requestIds = [];
  const call = async (_operation, _input, { requestId }) => {
    if (requestIds.push(requestId) === 1)
      vi.spyOn(store, 'put').mockImplementationOnce(() => {
        throw new Error('database or disk is full');
      });
    return { sessionId: 'box:api', state: 'delivered' };
  };
  const line = { host: 'box', isUp: true, link: { onStatus() {} }, call };
  const outbox = new Outbox(line as unknown as Line, store);
  const input = { text: 'Hello' };
  const posted = outbox.post({
    operation: 'message.send',
    input,
    requestId: 'one',
    isAgent: false,
    sessionId: 'box:api',
  });

  await vi.advanceTimersByTimeAsync(60_000);
  expect(await posted).toMatchObject({ state: 'queued' });
  expect(requestIds).toEqual(['one', 'one']);
  expect(outbox.waiting()).toEqual([]);
});
