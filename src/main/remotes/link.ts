import { randomUUID } from 'node:crypto';
import { HostError } from '../../client/ssh/faults.ts';
import type { Call } from '../../shared/contract.ts';
import { messageOf, MusterError } from '../../shared/errors.ts';
import type { FromHost, ToHost } from '../../shared/link-wire.ts';
import type { LinkStatus, Remote } from '../../shared/remote.ts';
import { MAX_REQUEST_BYTES } from '../../shared/wire.ts';
import type { Push } from '../../shared/workspace.ts';
import { Listeners } from '../system/listeners.ts';
import type { TerminalSize, Viewer, ViewerSink } from '../terminals/terminal-host.ts';
import { connect, type Connection } from './connection.ts';
import { LinkTerminals } from './link-terminals.ts';

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 15_000;
/** Rare, since a server may ban an address for failed logins. */
const FAILED_RETRY_MS = 5 * 60_000;
/** A connection that lasted this long starts the back-off anew. */
const STEADY_MS = 10_000;
/** How long a request that was under way waits for the link to come back. */
const RESEND_WITHIN_MS = 20_000;
/** The host keeps no receipt for these, so a repeat would press the keys, or restart the session, again. */
const NEVER_RESENT = /^session\.(press|answer|restart)$/;

export interface CallOptions {
  /** The host runs a change once for each id, so a caller that stores this may repeat the call. At most 100 characters. */
  requestId?: string;
  /** The host then refuses what it refuses to its own agents. */
  isAgent?: boolean;
}

interface Pending extends PromiseWithResolvers<unknown> {
  frame: Extract<ToHost, { id: string }>;
}

/**
 * The one connection to a host's engine, kept up until `close`. Results and pushes are the host's word, and their
 * types are only its promise: check them before use.
 */
export class Link {
  readonly remote: Remote;
  readonly #environment: () => Promise<NodeJS.ProcessEnv>;
  readonly #pending = new Map<string, Pending>();
  readonly #pushes = new Listeners<[Push]>();
  readonly #statuses = new Listeners<[LinkStatus]>();
  readonly #terminals = new LinkTerminals((frame) => this.#send(frame));
  #status: LinkStatus = { state: 'connecting' };
  #connection?: Connection;
  #retryMs = FIRST_RETRY_MS;
  #retry?: NodeJS.Timeout;
  #expiry?: NodeJS.Timeout;
  #isClosed = false;

  /** `environment` gives ssh its PATH and its agent, and is asked at each attempt. */
  constructor(remote: Remote, environment: () => Promise<NodeJS.ProcessEnv>) {
    this.remote = remote;
    this.#environment = environment;
    void this.#attempt();
  }

  get status(): LinkStatus {
    return this.#status;
  }

  /** Each `connected` is the time to reread, since pushes may have been missed. It also comes when the host's engine is replaced. */
  onStatus(listener: (status: LinkStatus) => void): () => void {
    return this.#statuses.add(listener);
  }

  subscribe(listener: (push: Push) => void): () => void {
    return this.#pushes.add(listener);
  }

  /** Waits for the first attempt to connect. After that it rejects at once, with HOST_UNAVAILABLE, while the link is down. */
  readonly call: Call = this.callWith({});

  callWith({ requestId, isAgent }: CallOptions): Call {
    return (async (name: string, input: unknown) => {
      const { state, fault = 'unreachable', cause = '' } = this.#status;
      if (state === 'reconnecting' || state === 'failed') throw new HostError(fault, cause);
      const frame = { id: requestId ?? randomUUID(), name, input, isAgent };
      if (Buffer.byteLength(JSON.stringify(frame)) > MAX_REQUEST_BYTES)
        throw new MusterError('INVALID_INPUT', `The request is over ${MAX_REQUEST_BYTES / 1024 / 1024} MB.`);
      const same = this.#pending.get(frame.id);
      if (same) return same.promise;
      const pending = { frame, ...Promise.withResolvers() };
      this.#pending.set(frame.id, pending);
      this.#send(frame);
      return pending.promise;
    }) as Call;
  }

  /** Takes the host's own terminal id. While the link is down it waits, and an open terminal stands still and drops keys. */
  viewTerminal(terminalId: string, size: TerminalSize, sink: ViewerSink): Promise<Viewer> {
    return this.#terminals.view(terminalId, size, sink);
  }

  /** Cuts short the wait for the next attempt. */
  retryNow(): void {
    if (this.#retry) void this.#attempt();
  }

  close(): void {
    const error = new HostError('unreachable', `The link to ${this.remote.name} is closed.`);
    this.#isClosed = true;
    this.#status = { state: 'failed', fault: error.fault, cause: error.message };
    clearTimeout(this.#retry);
    this.#retry = undefined;
    this.#connection?.close();
    this.#failPending(error);
    this.#terminals.endAll(error);
  }

  #send(frame: ToHost): void {
    if (this.#status.state === 'connected') this.#connection?.send(frame);
  }

  #tell(status: LinkStatus): void {
    this.#status = status;
    this.#statuses.emit(status);
  }

  async #attempt(): Promise<void> {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    let readyAt = Infinity;
    const ready = (): void => {
      readyAt = performance.now();
      this.#resume();
    };
    let error: HostError;
    try {
      const env = await this.#environment();
      if (this.#isClosed) return;
      this.#connection = connect(this.remote, env, { ready, frame: (frame) => this.#receive(frame) });
      error = await this.#connection.ended;
    } catch (thrown) {
      error = new HostError('no-ssh', `Cannot run ssh (${messageOf(thrown)}).`);
    }
    if (performance.now() - readyAt > STEADY_MS) this.#retryMs = FIRST_RETRY_MS;
    if (!this.#isClosed) this.#lose(error);
  }

  #resume(): void {
    clearTimeout(this.#expiry);
    this.#status = { state: 'connected' };
    for (const { frame } of this.#pending.values()) this.#send(frame);
    this.#terminals.reopen();
    this.#tell(this.#status);
  }

  #lose(error: HostError): void {
    const { fault, message: cause } = error;
    if (this.#status.state === 'connecting') this.#failPending(error);
    if (this.#status.state === 'connected') {
      const unsure = new HostError(fault, `${cause} The request may or may not have reached it.`);
      this.#failPending(unsure, (name) => NEVER_RESENT.test(name));
      this.#expiry = setTimeout(() => this.#failPending(unsure), RESEND_WITHIN_MS).unref();
    }
    const mayPass = fault === 'unreachable' || fault === 'engine';
    this.#retry = setTimeout(() => void this.#attempt(), mayPass ? this.#retryMs : FAILED_RETRY_MS);
    this.#retryMs = Math.min(this.#retryMs * 2, MAX_RETRY_MS);
    this.#tell({ state: mayPass ? 'reconnecting' : 'failed', fault, cause });
  }

  #failPending(error: HostError, isMeant: (name: string) => boolean = () => true): void {
    for (const [id, { frame, reject }] of this.#pending) {
      if (!isMeant(frame.name)) continue;
      this.#pending.delete(id);
      reject(error);
    }
  }

  #receive(frame: FromHost): void {
    if ('terminal' in frame) return this.#terminals.receive(frame);
    if ('push' in frame) return this.#pushes.emit(frame.push);
    if ('resumed' in frame) return this.#tell({ state: 'connected' });
    const pending = this.#pending.get(frame.id ?? '');
    this.#pending.delete(frame.id ?? '');
    if ('error' in frame) pending?.reject(new MusterError(frame.error.code, frame.error.message));
    else pending?.resolve(frame.result);
  }
}
