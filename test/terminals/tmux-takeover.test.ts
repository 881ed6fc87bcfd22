import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { connectToServer } from '../../src/main/terminals/tmux/server.ts';
import { shell, tmux } from '../cli/helpers.ts';
import { endProcess } from '../rig/processes.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

test('a stalled server survives the leaving of a dead engine’s clients as the next engine comes', async () => {
  const sandbox = testSandbox();
  const { tmuxSocket: socket, runtime: runtimeFolder } = sandbox.paths;
  const executable = shell(sandbox, 'command -v tmux').trim();
  mkdirSync(dirname(socket), { recursive: true, mode: 0o700 });
  tmux(sandbox, '-f', '/dev/null', 'new-session', '-d', '-s', 'work', 'cat');
  const server = Number(tmux(sandbox, 'display', '-p', '#{pid}'));
  onTestFinished(() => endProcess(server));

  async function engineClient() {
    const client = spawn(executable, ['-C', '-S', socket, 'attach', '-f', 'pause-after=5'], { env: {} });
    onTestFinished(() => void client.kill('SIGKILL'));
    await once(client.stdout, 'data');
    return client;
  }

  // Each round wakes the server at another moment of the arrival.
  for (let round = 0; round < 24; round++) {
    const strays = [await engineClient(), await engineClient(), await engineClient()];
    process.kill(server, 'SIGSTOP');
    for (const { stdin, stdout } of strays) for (const stream of [stdin, stdout]) stream.destroy();
    const events = { output() {}, notice() {}, lost() {} };
    const arriving = connectToServer({ executable, socket, runtimeFolder }, false, events);
    await pause(round);
    process.kill(server, 'SIGCONT');
    const connection = await arriving;
    expect(connection).toMatchObject({ serverPid: server });
    await connection.client.close();
    await expect.poll(() => tmux(sandbox, 'list-clients')).toBe('');
  }
});
