import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';

type Absent = undefined | null | false;

/** Waits until `probe` returns something, and returns that. A probe that throws is tried again. */
export async function until<Value>(
  what: string,
  probe: () => Value | Absent | Promise<Value | Absent>,
): Promise<Value> {
  const deadline = Date.now() + 30_000;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const value = await probe();
      if (value) return value;
    } catch (error) {
      cause = error;
    }
    await sleep(25);
  }
  throw new Error(`Gave up waiting for ${what}`, { cause });
}

export function hasEnded(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}

/** Resolves to the exit code, or to the signal that ended the process. */
export async function ended(child: ChildProcess): Promise<number | string | null> {
  if (!hasEnded(child)) await once(child, 'exit');
  return child.exitCode ?? child.signalCode;
}

/** The programs of one virtual desktop, which share an environment and end together. */
export class Programs {
  readonly env: Record<string, string>;
  readonly #children: ChildProcess[] = [];

  constructor(home: string) {
    this.env = { PATH: process.env.PATH ?? '', HOME: home, LANG: 'C.UTF-8', NO_AT_BRIDGE: '1' };
  }

  start(command: string, ...args: string[]): ChildProcess {
    const child = spawn(command, args, { env: this.env, stdio: ['ignore', 'pipe', 'ignore'] });
    this.#children.push(child);
    return child;
  }

  /** Starts a server that prints its address once it is listening. */
  async serve(command: string, ...args: string[]): Promise<string> {
    for await (const line of createInterface(this.start(command, ...args).stdout!)) return line;
    throw new Error(`${command} ended before it was ready`);
  }

  async run(command: string, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(command, args, { env: this.env })).stdout.trim();
  }

  async stop(): Promise<void> {
    for (const child of this.#children.splice(0).reverse()) {
      child.kill('SIGKILL');
      await ended(child);
    }
  }
}
