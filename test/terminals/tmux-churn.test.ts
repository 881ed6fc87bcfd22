import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { createTmuxHost } from '../../src/main/terminals/tmux/tmux-host.ts';
import { testSandbox } from '../rig/test-sandbox.ts';

const ROUNDS = 40;
const size = { cols: 80, rows: 24 };
const sink = { paint() {}, write() {}, closed() {} };

test('the tmux server survives viewers and terminals that come and go at once', async () => {
  const { root, home, env } = testSandbox();
  const executable = which.sync('tmux');
  const host = createTmuxHost({ executable, socket: `${root}/tmux.sock`, runtimeFolder: root, warn() {} });
  onTestFinished(async () => {
    for (const { id } of await host.list()) await host.dispose(id);
    await host.close();
  });
  const spawn = (id) => host.spawn({ id, argv: ['/bin/cat'], cwd: home, env, size, scrollback: 100 });
  const repeat = async (step) => {
    for (let round = 0; round < ROUNDS; round++) await step(round);
  };
  const glance = async () => (await host.view('steady', size, sink)).close();
  const visit = async (round) => {
    await spawn(`brief-${round}`);
    await host.view(`brief-${round}`, size, sink);
    await host.dispose(`brief-${round}`);
  };

  const steady = await spawn('steady');
  await Promise.all([repeat(glance), repeat(glance), repeat(visit)]);
  expect(await host.list()).toEqual([steady]);
});
