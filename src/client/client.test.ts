import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createClient } from './client.ts';
import { homePaths } from './home.ts';

/** A client, and a scripted engine that `listen` starts. */
function setUp(onRequest, options = () => ({})) {
  const paths = homePaths({ MUSTER_HOME: mkdtempSync(join(tmpdir(), 'muster-')) });
  mkdirSync(paths.sockets, { recursive: true });
  const requests = [];
  const server = createServer((socket) => {
    const send = (frame) => socket.write(`${JSON.stringify(frame)}\n`);
    socket.on('error', () => {});
    createInterface({ input: socket }).on('line', (line) => {
      requests.push(JSON.parse(line));
      onRequest({ ...requests.at(-1), count: requests.length, send, socket });
    });
  });
  const listen = () => once(server.listen(paths.engineSocket), 'listening');
  const client = createClient(paths, options(listen));
  onTestFinished(() => {
    client.close();
    server.close();
    for (const folder of [paths.root, paths.sockets]) rmSync(folder, { recursive: true, force: true });
  });
  return { client, listen, requests };
}

test('an unanswered request is sent again under the same id, and half an answer is dropped', async () => {
  const { client, listen, requests } = setUp(({ id, count, send, socket }) =>
    count === 1 ? socket.end('{"id":"') : send({ id, result: 'done' }),
  );
  await listen();
  expect(await client.call('session.stop', { session: 'api' })).toBe('done');
  expect(requests).toEqual([requests[0], requests[0]]);
});

test('a long answer in many reads keeps its characters', async () => {
  const result = '日本語🚀'.repeat(100_000);
  const { client, listen } = setUp(({ id, send }) => send({ id, result }));
  await listen();
  expect(await client.call('tool.list', {})).toBe(result);
});

test('an engine is started once for calls made together, and errors keep their code', async () => {
  const startEngine = vi.fn<Function>((listen, waitEnded) => listen().then(() => waitEnded));
  const { client } = setUp(
    ({ id, input, send }) => send({ id, error: { code: 'NOT_FOUND', message: input.session } }),
    (listen) => ({ startEngine: (waitEnded) => startEngine(listen, waitEnded) }),
  );
  const errors = await Promise.all(
    ['a', 'b'].map((session) => client.call('session.get', { session }).catch((error) => error)),
  );
  expect(errors.map(({ code, message }) => `${code} ${message}`)).toEqual(['NOT_FOUND a', 'NOT_FOUND b']);
  expect(startEngine).toHaveBeenCalledOnce();
});

test('a subscription is renewed after a lost connection', async () => {
  const { client, listen } = setUp(({ id, count, send, socket }) => {
    send({ id });
    send({ push: count });
    if (count === 1) socket.end();
  });
  await listen();
  const seen = [];
  const onResumed = vi.fn<() => void>();
  await client.subscribe({ onPush: (push) => seen.push(push), onResumed });
  await expect.poll(() => seen).toEqual([1, 2]);
  expect(onResumed).toHaveBeenCalledOnce();
});

test('a request that ends every connection is given up', async () => {
  const { client, listen } = setUp(({ socket }) => socket.destroy());
  await listen();
  await expect(client.call('tool.list', {})).rejects.toThrow('keeps ending before it answers');
});

test('an engine that listens is reached, however short the deadline', async () => {
  const { client, listen } = setUp(
    ({ id, send }) => send({ id, result: [] }),
    () => ({ deadlineMs: 0 }),
  );
  await listen();
  expect(await client.call('tool.list', {})).toEqual([]);
});

test('an engine that never listens is an error at the deadline', async () => {
  const { client } = setUp(
    () => {},
    () => ({ startEngine: async () => {}, deadlineMs: 50 }),
  );
  await expect(client.call('tool.list', {})).rejects.toThrow(/No engine answered .* "muster serve"/);
});

test("nothing is sent to a socket in another user's folder", async () => {
  const { client, listen, requests } = setUp(({ id, send }) => send({ id }));
  await listen();
  const getuid = vi.spyOn(process, 'getuid').mockReturnValue(process.geteuid() + 1);
  onTestFinished(() => getuid.mockRestore());
  await expect(client.call('tool.list', {})).rejects.toThrow('belongs to another user');
  expect(requests).toEqual([]);
});
