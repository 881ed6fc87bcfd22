import { type ChildProcess, fork } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import { join } from 'node:path';
import { installRoot } from '../../client/install.ts';
import { MusterError } from '../../shared/errors.ts';
import { DamagedIndex } from './database.ts';
import type { Progress, Reply, Role } from './protocol.ts';

/** After this long without a request, the process gives its memory back. */
const IDLE_MS = 5 * 60_000;

/** The process was killed, or crashed, before it answered. */
export class ProcessLost extends Error {}

/** The indexer or the reader. It is started by the first request. */
export class IndexProcess {
  readonly #role: Role;
  readonly #path: string;
  readonly #onProgress?: (progress: Progress) => void;
  readonly #pending = new Map<number, PromiseWithResolvers<unknown>>();
  #child: ChildProcess | undefined;
  #requests = 0;
  #idle: NodeJS.Timeout | undefined;

  constructor(role: Role, path: string, onProgress?: (progress: Progress) => void) {
    this.#role = role;
    this.#path = path;
    this.#onProgress = onProgress;
  }

  request(name: string, input: unknown): Promise<unknown> {
    clearTimeout(this.#idle);
    const id = ++this.#requests;
    const answer = Promise.withResolvers<unknown>();
    this.#pending.set(id, answer);
    (this.#child ??= this.#start()).send?.({ id, name, input }, () => {});
    return answer.promise;
  }

  /** Nothing is lost by a kill: what was committed stays. */
  stop(cause = 'was stopped'): void {
    this.#child?.kill('SIGKILL');
    this.#child = undefined;
    for (const { reject } of this.#pending.values()) reject(new ProcessLost(`its ${this.#role} ${cause}`));
    this.#pending.clear();
  }

  #start(): ChildProcess {
    const child = fork(join(installRoot, 'out', 'main', 'history.cjs'), [this.#role, this.#path], {
      execArgv: [],
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', MUSTER_SESSION_ID: undefined },
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const lose = (cause: string): void => void (this.#child === child && this.stop(cause));
    child.on('message', (reply: Reply) => this.#child === child && this.#receive(reply));
    child.on('error', ({ message }) => lose(`could not be started (${message})`));
    child.on('exit', (code, signal) => lose(`ended with ${signal ?? `code ${code}`}`));
    if (child.pid && this.#role === 'indexer')
      setPriority(child.pid, Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
    return child;
  }

  #receive(reply: Reply): void {
    if ('progress' in reply) return this.#onProgress?.(reply.progress);
    const answer = this.#pending.get(reply.id);
    this.#pending.delete(reply.id);
    if (!('error' in reply)) answer?.resolve(reply.result);
    else if (reply.isDamage) answer?.reject(new DamagedIndex(reply.error.message));
    else answer?.reject(new MusterError(reply.error.code, reply.error.message));
    if (this.#pending.size === 0) this.#idle = setTimeout(() => this.stop(), IDLE_MS).unref();
  }
}
