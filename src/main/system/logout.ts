import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Check } from '../../shared/contract.ts';
import { messageOf } from '../../shared/errors.ts';

const DEADLINE_MS = 3000;
const MANAGER = ['org.freedesktop.systemd1', '/org/freedesktop/systemd1', 'org.freedesktop.systemd1.Manager'];

async function run(program: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(program, args, { timeout: DEADLINE_MS })).stdout.trim();
}

function hasUserManager(): boolean {
  const folder = process.env.XDG_RUNTIME_DIR;
  return !!folder && existsSync(join(folder, 'systemd', 'private'));
}

let lastFailure: string | undefined;

/**
 * At logout, systemd ends what is in the login's scope or the app's. This moves processes to a scope of their own,
 * with all that they start from now on. It never fails; `checkLogout` tells if it did not work.
 */
export async function outliveLogin(name: string, pids: number[]): Promise<void> {
  if (!hasUserManager()) return;
  const unit = `muster-${name}-${pids[0]}.scope`;
  const properties = ['2', 'PIDs', 'au', `${pids.length}`, ...pids.map(String)];
  const call = ['StartTransientUnit', 'ssa(sv)a(sa(sv))', unit, 'fail', ...properties];
  try {
    await run('busctl', '--user', 'call', ...MANAGER, ...call, 'CollectMode', 's', 'inactive-or-failed', '0');
  } catch (error) {
    // An earlier engine has moved them.
    if (!/already (exists|loaded)/.test(messageOf(error)))
      lastFailure = messageOf(error).trim().split('\n').at(-1);
  }
}

export async function checkLogout(): Promise<Check> {
  const note = (detail: string): Check => ({ name: 'logout', result: 'note', detail });
  const ok = (detail: string): Check => ({ name: 'logout', result: 'ok', detail });
  if (!hasUserManager()) {
    return existsSync('/run/systemd/system')
      ? note('may end the agents: systemd runs no user manager for this login')
      : ok('no systemd to end the agents');
  }
  if (lastFailure !== undefined)
    return note(`may end the agents: systemd gave them no scope (${lastFailure})`);
  const query = ['show-user', `${process.getuid?.()}`, '--property=Linger', '--value'];
  return (await run('loginctl', ...query).catch(() => '')) === 'yes'
    ? ok('agents outlive it')
    : note('your last one ends the agents, until you run "loginctl enable-linger"');
}
