// A program of its own, run from a copy: `host SOCKET`, `bridge SOCKET SPEC` or `relay SPEC`.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { messageOf } from '../../../../shared/errors.ts';
import { joinPool } from './client.ts';
import { LEAVE, type ServerSpec } from './protocol.ts';

const [, program = '', role, first = '', second = ''] = process.argv;

const readSpec = (path: string): ServerSpec => JSON.parse(readFileSync(path, 'utf8'));

/** Hands the connection to two `cat`s and exits, as a Node process for each session would weigh as much as the server. */
async function bridge(): Promise<void> {
  const socket = await joinPool({ program, socket: first }, readSpec(second));
  const leave = JSON.stringify({ jsonrpc: '2.0', method: LEAVE });
  spawn('cat', [], { stdio: [socket, 1, 'ignore'] });
  spawn('/bin/sh', ['-c', 'cat; printf "\\n%s\\n" "$0"', leave], { stdio: [0, socket, 'ignore'] });
  process.exit();
}

async function host(): Promise<void> {
  // Many sessions may start one at once, and all but the first leave before they load the SDK.
  const lock = (await import('../../../system/lock.ts')).tryLock(first.replace(/sock$/, 'lock'));
  if (!lock) return;
  process.once('exit', lock.release);
  (await import('./host.ts')).serve(first);
}

async function relay(): Promise<void> {
  await (await import('./relay.ts')).relay(program, readSpec(first));
}

(role === 'host' ? host : role === 'bridge' ? bridge : relay)().catch((error) => {
  console.error(messageOf(error));
  process.exit(1);
});
