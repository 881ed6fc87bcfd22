import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectIfListening } from './connect.ts';

async function listening() {
  const folder = mkdtempSync(join(tmpdir(), 'muster-socket-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'host.sock');
  const server = createServer();
  await once(server.listen(path), 'listening');
  return { path, server };
}

test('a host that closes with the connection still in its queue counts as gone', async () => {
  const { path, server } = await listening();
  // The kernel queues it at once, and the server cannot accept it before the next turn of the loop.
  const connecting = connectIfListening(path);
  server.close();
  expect(await connecting).toBeUndefined();
  expect(await connectIfListening(path)).toBeUndefined();
});

test('any other failure is no proof that the host is gone', async () => {
  const { path, server } = await listening();
  onTestFinished(() => void server.close());
  await expect(connectIfListening(join(path, 'below'))).rejects.toThrow('ENOTDIR');
});
