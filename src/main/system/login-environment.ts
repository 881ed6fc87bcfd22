import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { homedir, userInfo } from 'node:os';
import { delimiter } from 'node:path';
import which from 'which';
import { messageOf } from '../../shared/errors.ts';
import { type Environment, withoutVariables } from './environment.ts';

const DEADLINE_MS = 8000;
const MAX_OUTPUT_CHARS = 4 * 1024 * 1024;
const FALLBACK_PATH = '/usr/local/bin:/usr/bin:/bin';
/** Lets a startup file skip what only a person needs, such as starting tmux. */
const PROBE_VARIABLE = 'MUSTER_RESOLVING_ENVIRONMENT';
const SCRIPT_VARIABLE = 'MUSTER_SETUP_SCRIPT';
const SET_BY_THE_PROBE = new RegExp(`^(${PROBE_VARIABLE}|${SCRIPT_VARIABLE}|SHLVL|PWD|OLDPWD|_)$`);

export interface LoginEnvironment {
  env: Environment;
  /** Why the shell gave no answer. `env` is then only what Muster itself started with. */
  problem?: string;
}

function probe(
  shell: string,
  flags: string[],
  env: Environment,
  cwd: string,
  script?: string,
): Promise<Environment> {
  const marker = randomUUID();
  return new Promise((resolve, reject) => {
    const listAll = `echo ${marker}; /usr/bin/env -0; echo ${marker}`;
    // The script may hold secrets, and arguments show in `ps`.
    const command = script ? `eval "$${SCRIPT_VARIABLE}" || exit; ${listAll}` : listAll;
    const child = spawn(shell, [...flags, '-c', command], {
      cwd,
      env: { ...env, [PROBE_VARIABLE]: '1', ...(script && { [SCRIPT_VARIABLE]: script }) },
      stdio: ['ignore', 'pipe', 'ignore'],
      // Without a terminal, a startup file that prompts reads end-of-file at once.
      detached: true,
    });
    const giveUp = (reason: string): void => {
      if (child.pid && child.exitCode === null && !child.signalCode) process.kill(-child.pid, 'SIGKILL');
      child.stdout.destroy();
      reject(new Error(reason));
    };
    const killOnExit = (): void => giveUp('was still starting');
    const timer = setTimeout(giveUp, DEADLINE_MS, `did not finish starting within ${DEADLINE_MS / 1000} s`);
    process.once('exit', killOnExit);

    let output = '';
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      output += chunk;
      if (output.length > MAX_OUTPUT_CHARS) return giveUp('printed without end');
      const [, listing, after] = output.split(`${marker}\n`);
      if (listing === undefined || after === undefined) return;
      const pairs = [...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)].map(([, name, value]) => [name, value]);
      resolve(withoutVariables(Object.fromEntries(pairs), SET_BY_THE_PROBE));
      // A daemon that a startup file began may hold the pipe open.
      child.stdout.destroy();
    });
    child.on('error', (error) => reject(new Error(`could not be run (${error.message})`)));
    child.on('close', (code) => {
      clearTimeout(timer);
      process.off('exit', killOnExit);
      reject(new Error(script ? `exited with code ${code}` : 'exited before it printed its environment'));
    });
  });
}

/** The environment that a script leaves. It is run by bash where there is one, as agent-deck's are written for that. */
export function environmentAfter(script: string, env: Environment, cwd: string): Promise<Environment> {
  return probe(which.sync('bash', { path: env.PATH, nothrow: true }) ?? '/bin/sh', [], env, cwd, script);
}

/** The environment that the user's shell has after its startup files, begun from `base`. */
export async function readLoginEnvironment(base: Environment): Promise<LoginEnvironment> {
  const shell = base.SHELL || userInfo().shell || '/bin/sh';
  const start = { HOME: homedir(), PATH: FALLBACK_PATH, ...base, SHELL: shell };
  try {
    const env = await probe(shell, ['-i', '-l'], start, homedir());
    // Some systems' /etc/profile replaces PATH, which would hide what the user started Muster with.
    const folders = new Set([env.PATH ?? '', start.PATH].flatMap((path) => path.split(delimiter)));
    return { env: { ...env, SHELL: shell, PATH: [...folders].filter(Boolean).join(delimiter) } };
  } catch (error) {
    return {
      env: start,
      problem:
        `Your shell (${shell}) ${messageOf(error)}, so sessions start without what its startup files set. ` +
        `Make those files skip the step at fault when ${PROBE_VARIABLE} is set.`,
    };
  }
}
