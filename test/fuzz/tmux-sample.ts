import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tmuxExecutable } from '../terminals/rig.ts';

/** What a real tmux sends to a control client: output, replies, an error and notices. */
export async function recordControlMode(): Promise<Buffer> {
  const folder = mkdtempSync(join(tmpdir(), 'muster-control-'));
  const server = ['-u', '-f', '/dev/null', '-S', join(folder, 'tmux.sock')];
  const program = String.raw`read line; printf '\033[31m日本語 \\\n%%end 1 1 1\nover\n'; exec cat`;
  execFileSync(tmuxExecutable, [...server, 'new-session', '-d', '-x', '40', '-y', '6', program], { env: {} });
  const client = spawn(tmuxExecutable, [...server, '-C', 'attach'], { env: {} });
  let recorded = Buffer.alloc(0);
  let hasTyped = false;
  client.stdout.on('data', (chunk) => {
    recorded = Buffer.concat([recorded, chunk]);
    // A command that comes sooner can run before the attach, and its output then reaches no client.
    if (!hasTyped && recorded.includes('%session-changed')) {
      hasTyped = true;
      client.stdin.write('send-keys Enter\n');
    }
    if (recorded.includes('over') && client.stdin.writable)
      client.stdin.end('capture-pane -pe\nno-such-command\nrename-window größe\n');
  });
  await once(client, 'close');
  execFileSync(tmuxExecutable, [...server, 'kill-server']);
  rmSync(folder, { recursive: true });
  return recorded;
}
