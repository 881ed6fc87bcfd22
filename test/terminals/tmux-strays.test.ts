import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { isAlive, tmuxExecutable, useHost } from './rig.ts';

test('a crashed engine’s client that is stuck with output is ended, also after another client has left', async () => {
  const rig = useHost('tmux');
  await rig.sh('exec cat');
  async function attach(name) {
    const command = ['new-session', '-s', name, '-f', 'pause-after=5', 'cat'];
    const client = spawn(tmuxExecutable, ['-C', '-S', `${rig.folder}/tmux.sock`, '-N', ...command]);
    onTestFinished(() => void client.kill('SIGKILL'));
    await once(client.stdout, 'data');
    return client;
  }
  const attached = () => rig.tmux('list-sessions', '-F', '#{session_name} #{session_attached}');
  let stuck;

  await rig.reopen(async () => {
    const other = await attach('_engine-other');
    stuck = await attach('_engine-crashed');
    await once(stuck.stdout.destroy(), 'close');
    stuck.stdin.write('set -g @unread yes\n');
    await expect.poll(() => rig.tmux('show', '-gqv', '@unread')).toBe('yes');
    stuck.stdin.end();
    // tmux counts a session's clients anew at a resize.
    const recount = () => rig.tmux('refresh-client', '-t', `client-${other.pid}`, '-C', '80x24');
    await expect.poll(() => (recount(), attached())).toContain('_engine-crashed 0');
    other.kill('SIGKILL');
    await expect.poll(attached).not.toContain('_engine-other');
    expect(isAlive(stuck.pid)).toBe(true);
  });
  await expect.poll(() => isAlive(stuck.pid)).toBe(false);
  await expect.poll(attached).not.toContain('_engine-crashed');
});
