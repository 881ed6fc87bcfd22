import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../../shared/errors.ts';
import type { CheckResult } from '../../../shared/goal.ts';
import { withoutControls } from '../../../shared/message.ts';
import { stopProcesses } from '../../sessions/stop-processes.ts';
import type { Environment } from '../../system/environment.ts';
import { withoutSecrets } from '../without-secrets.ts';
import { spanOf } from './texts.ts';

/** Marks a check's processes, so that those that leave its tree are found too. */
const VARIABLE = 'MUSTER_GOAL_CHECK';
const KEPT_BYTES = { start: 1000, end: 5000 };
const DRAIN_MS = 1000;
/** The engine holds the other end of descriptor 3, so that a check does not outlive one that is killed. */
const GUARDED = '( (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & ); exec /bin/sh -c "$1" 2>&1 3<&-';

export interface CheckRequest {
  key: string;
  command: string;
  cwd: string;
  env: Environment;
  timeoutMs: number;
  signal: AbortSignal;
}

/** The start and the end of an output of any length. */
class Excerpt {
  #start = Buffer.alloc(0);
  #end = Buffer.alloc(0);
  #total = 0;

  add(chunk: Buffer): void {
    const room = KEPT_BYTES.start - this.#start.length;
    if (room > 0) this.#start = Buffer.concat([this.#start, chunk.subarray(0, room)]);
    const rest = chunk.subarray(room).subarray(-KEPT_BYTES.end);
    this.#end = Buffer.concat([this.#end, rest]).subarray(-KEPT_BYTES.end);
    this.#total += chunk.length;
  }

  /** Without what could end a paste or press a key. */
  text(): string {
    const missing = this.#total - this.#start.length - this.#end.length;
    const gap = Buffer.from(missing > 0 ? `\n[${missing} bytes left out]\n` : '');
    return withoutControls(
      stripVTControlCharacters(Buffer.concat([this.#start, gap, this.#end]).toString()),
    ).trimEnd();
  }
}

/** Ends what a check of an earlier engine has left behind. */
export function endLeftovers(key: string): Promise<void> {
  return stopProcesses(key, undefined, VARIABLE);
}

/** Runs a goal's command. None of its processes is left when this resolves. */
export async function runCheck({
  key,
  command,
  cwd,
  env,
  timeoutMs,
  signal,
}: CheckRequest): Promise<CheckResult> {
  const output = new Excerpt();
  const result = async (outcome: string, code?: number): Promise<CheckResult> => ({
    at: Date.now(),
    code,
    outcome,
    // It goes to an agent, and from an escalation to the user's chat.
    output: (await withoutSecrets([output.text()], Object.entries(env))).join(''),
  });
  if (!existsSync(cwd)) return result(`could not be run, as ${cwd} is gone`);
  const child = spawn('/bin/sh', ['-c', GUARDED, 'check', command], {
    cwd,
    env: { ...env, PWD: cwd, [VARIABLE]: key },
    stdio: ['ignore', 'pipe', 'ignore', 'pipe'],
    detached: true,
  });
  child.stdout?.on('data', (chunk: Buffer) => output.add(chunk));
  const closed = new Promise((resolve) => child.once('close', resolve));
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), timeoutMs);
  const [outcome, code] = await once(child, 'exit', {
    signal: AbortSignal.any([signal, giveUp.signal]),
  }).then(
    ([status, killer]): [string, number?] =>
      status === null ? [`was killed by ${killer}`] : [`exited with ${status}`, status],
    (error): [string] => [
      child.pid ? `did not end within ${spanOf(timeoutMs)}` : `could not be run (${messageOf(error)})`,
    ],
  );
  clearTimeout(timer);
  try {
    await stopProcesses(key, (child.exitCode ?? child.signalCode) === null ? child.pid : undefined, VARIABLE);
  } catch (error) {
    output.add(Buffer.from(`\n${messageOf(error)}`));
  }
  try {
    if (child.pid) process.kill(-child.pid, 'SIGKILL');
  } catch {
    // Its process group is empty, as it usually is by now.
  }
  await Promise.race([closed, pause(DRAIN_MS, undefined, { ref: false })]);
  for (const stream of child.stdio) stream?.destroy();
  return result(outcome, code);
}
