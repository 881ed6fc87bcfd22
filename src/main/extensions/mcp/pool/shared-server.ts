import {
  ErrorCode,
  type InitializeResult,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  LATEST_PROTOCOL_VERSION,
} from '@modelcontextprotocol/sdk/types.js';
import { version } from '../../../../client/install.ts';
import { messageOf } from '../../../../shared/errors.ts';
import type { PooledProcess } from '../../../../shared/mcp.ts';
import { failure, type Member } from './messages.ts';
import type { ServerSpec } from './protocol.ts';
import { Switchboard } from './switchboard.ts';
import { explain, openUpstream, type Upstream } from './upstream.ts';

/** `npx` and `uvx` may have to download the server first. */
const HANDSHAKE_DEADLINE_MS = 120_000;
/** The waits after crashes in a row. After the last, only a request starts it again. */
const RESTART_DELAYS_MS = [0, 500, 2000, 10_000];
const STABLE_AFTER_MS = 60_000;
const HANDSHAKE = {
  protocolVersion: LATEST_PROTOCOL_VERSION,
  clientInfo: { name: 'muster-pool', version },
  // No roots: a server would keep one session's folders and apply them to all.
  capabilities: { sampling: {}, elicitation: {} },
};

/** One server's process, kept running for the sessions that share it. To the server they are one client. */
export class SharedServer {
  readonly spec: ServerSpec;
  readonly #members = new Set<Member>();
  readonly #keepers = new Set<Member>();
  readonly #board = new Switchboard((message) => void this.#upstream?.transport.send(message));
  #upstream: Upstream | undefined;
  #ready: Promise<InitializeResult> | undefined;
  #state: PooledProcess['state'] = 'stopped';
  #error: string | undefined;
  #restarts = 0;
  #crashesInARow = 0;
  #restartTimer: NodeJS.Timeout | undefined;

  constructor(spec: ServerSpec) {
    this.spec = spec;
  }

  async join(member: Member, isKeeper: boolean): Promise<void> {
    (isKeeper ? this.#keepers : this.#members).add(member);
    if (isKeeper) await this.#start();
  }

  /** Returns how many are left. */
  leave(member: Member): number {
    this.#members.delete(member);
    this.#keepers.delete(member);
    this.#board.leave(member);
    return this.#members.size + this.#keepers.size;
  }

  receive(member: Member, message: JSONRPCMessage): void {
    const request = isJSONRPCRequest(message) ? message : undefined;
    if (request?.method === 'ping') return member.send({ jsonrpc: '2.0', id: request.id, result: {} });
    // A client of the stateless revision then falls back to the handshake.
    if (request?.method === 'server/discover')
      return member.send(failure(request.id, 'Method not found', ErrorCode.MethodNotFound));
    // All that a session sends waits for the same start, and so keeps its order.
    (request ? this.#start() : this.#ready)?.then(
      (result) => {
        if (!this.#members.has(member)) return;
        if (request?.method === 'initialize') this.#welcome(member, request, result);
        else this.#board.fromMember(member, message);
      },
      (error) => request && member.send(failure(request.id, messageOf(error))),
    );
  }

  status(): PooledProcess {
    return {
      name: this.spec.name,
      state: this.#state,
      pid: this.#upstream?.pid,
      sessions: this.#members.size,
      restarts: this.#restarts,
      error: this.#error,
    };
  }

  async stop(): Promise<void> {
    for (const keeper of this.#keepers) keeper.drop();
    await this.#end('stopped', 'it was stopped');
  }

  #welcome(member: Member, { id, params }: JSONRPCRequest, result: InitializeResult): void {
    // Tasks are listed by connection, so each session would see the others'.
    const { tasks: _, ...capabilities } = result.capabilities;
    const [protocolVersion] = [
      result.protocolVersion,
      String(params?.protocolVersion ?? result.protocolVersion),
    ].sort();
    member.send({ jsonrpc: '2.0', id, result: { ...result, capabilities, protocolVersion } });
    this.#board.welcome(member);
  }

  #start(): Promise<InitializeResult> {
    if (this.#ready) return this.#ready;
    clearTimeout(this.#restartTimer);
    const upstream = (this.#upstream = openUpstream(this.spec));
    const startedAt = Date.now();
    const isCurrent = (): boolean => this.#upstream === upstream;
    const fail = (cause: string): void => {
      if (!isCurrent()) return;
      const hadStarted = this.#state === 'running';
      this.#error = cause;
      void this.#end('failed', cause);
      if (Date.now() - startedAt > STABLE_AFTER_MS) this.#crashesInARow = 0;
      const wait = hadStarted ? RESTART_DELAYS_MS[this.#crashesInARow++] : undefined;
      if (hadStarted) this.#restarts++;
      if (wait !== undefined) this.#restartTimer = setTimeout(() => this.#start().catch(() => {}), wait);
    };
    const deadline = setTimeout(() => fail('it did not answer in time'), HANDSHAKE_DEADLINE_MS);
    this.#state = 'starting';
    upstream.transport.onmessage = (message) => isCurrent() && this.#board.fromServer(message);
    upstream.transport.onclose = () => fail(upstream.ending() ?? 'it sent a message that is too large');
    void upstream.transport.start();
    return (this.#ready = this.#board
      .request('initialize', HANDSHAKE)
      .then((result) => {
        if (!isCurrent()) throw new Error(this.#describe(this.#error ?? 'it was stopped'));
        this.#state = 'running';
        this.#board.resume();
        return result as InitializeResult;
      })
      .catch((error) => {
        const cause = explain(error, this.spec.server);
        fail(cause);
        throw new Error(cause);
      })
      .finally(() => clearTimeout(deadline)));
  }

  #describe(cause: string): string {
    return `The shared MCP server "${this.spec.name}" is not running: ${cause}`;
  }

  async #end(state: 'stopped' | 'failed', cause: string): Promise<void> {
    const upstream = this.#upstream;
    clearTimeout(this.#restartTimer);
    this.#upstream = this.#ready = undefined;
    this.#state = state;
    // What was under way is not sent again, as it may have had its effect.
    this.#board.failAll(this.#describe(cause));
    await upstream?.close();
  }
}
