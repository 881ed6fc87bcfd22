import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCNotification,
  type JSONRPCRequest,
  type RequestId,
  type Result,
} from '@modelcontextprotocol/sdk/types.js';
import { type Call, failure, type Member, notification } from './messages.ts';
import { Questions } from './questions.ts';

/** Passes messages between many sessions and one server, so that no session sees or touches another's. */
export class Switchboard {
  readonly #toServer: (message: JSONRPCMessage) => void;
  readonly #welcomed = new Set<Member>();
  /** By the id that the server knows them by, which is also their progress token there. */
  readonly #calls = new Map<unknown, Call>();
  readonly #subscribers = new Map<unknown, Set<Member>>();
  readonly #questions: Questions;
  /** Calls that would make a question of the server's ambiguous, until they no longer would. */
  #held: Call[] = [];
  #lastId = 0;

  constructor(toServer: (message: JSONRPCMessage) => void) {
    this.#toServer = toServer;
    this.#questions = new Questions(toServer, () => [...this.#calls.values()]);
  }

  welcome(member: Member): void {
    this.#welcomed.add(member);
  }

  /** A request of the pool's own. */
  request(method: string, params: Record<string, unknown>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const send = (reply: JSONRPCMessage): void =>
        'result' in reply
          ? resolve(reply.result)
          : reject(new Error('error' in reply ? reply.error.message : ''));
      this.#send({ member: { send, drop() {} }, request: { jsonrpc: '2.0', id: 0, method, params } });
    });
  }

  /** Ends the handshake with a process that has just started, and tells it what its forerunner knew. */
  resume(): void {
    this.#toServer(notification('notifications/initialized'));
    for (const uri of this.#subscribers.keys()) this.request('resources/subscribe', { uri }).catch(() => {});
  }

  fromMember(member: Member, message: JSONRPCMessage): void {
    if (!('method' in message)) return this.#questions.answer(member, message);
    if ('id' in message) return this.#call({ member, request: message });
    if (message.method === 'notifications/progress') return this.#questions.progress(member, message);
    if (message.method !== 'notifications/cancelled') return;
    const { requestId, reason } = message.params ?? {};
    this.#cancel((call) => call.member === member && call.request.id === requestId, reason);
  }

  fromServer(message: JSONRPCMessage): void {
    if ('method' in message) return 'id' in message ? this.#questions.ask(message) : this.#notify(message);
    const call = this.#calls.get(message.id);
    if (!call) return;
    this.#calls.delete(message.id);
    call.member.send({ ...message, id: call.request.id });
    this.#questions.completed(call);
    this.#sendHeld();
  }

  leave(member: Member): void {
    this.#welcomed.delete(member);
    this.#cancel((call) => call.member === member, 'The session has ended.');
    this.#questions.leave(member);
    for (const uri of this.#subscribers.keys())
      if (this.#unsubscribe(member, uri)) this.request('resources/unsubscribe', { uri }).catch(() => {});
  }

  failAll(cause: string): void {
    const calls = [...this.#calls.values(), ...this.#held.splice(0)];
    this.#calls.clear();
    this.#questions.reset();
    for (const { member, request } of calls) member.send(failure(request.id, cause, ErrorCode.InternalError));
  }

  #call(call: Call): void {
    const { id, method, params } = call.request;
    if (method === 'resources/subscribe')
      this.#subscribers.set(
        params?.uri,
        (this.#subscribers.get(params?.uri) ?? new Set<Member>()).add(call.member),
      );
    if (method === 'resources/unsubscribe' && !this.#unsubscribe(call.member, params?.uri))
      return call.member.send({ jsonrpc: '2.0', id, result: {} });
    if (this.#questions.mustWait(call)) this.#held.push(call);
    else this.#send(call);
  }

  #send(call: Call): void {
    const id: RequestId = ++this.#lastId;
    const { params } = call.request;
    const hasToken = params?._meta?.progressToken !== undefined;
    const request: JSONRPCRequest = hasToken
      ? { ...call.request, id, params: { ...params, _meta: { ...params._meta, progressToken: id } } }
      : { ...call.request, id };
    this.#calls.set(id, call);
    this.#toServer(request);
  }

  #sendHeld(): void {
    for (const call of this.#held.splice(0)) this.#call(call);
  }

  #cancel(matches: (call: Call) => boolean, reason: unknown): void {
    this.#held = this.#held.filter((call) => !matches(call));
    for (const [requestId, call] of this.#calls) {
      if (!matches(call)) continue;
      this.#calls.delete(requestId);
      this.#toServer(notification('notifications/cancelled', { requestId, reason }));
      this.#questions.abandoned(call, () => this.#sendHeld());
    }
  }

  /** Tells whether it was the last subscriber. */
  #unsubscribe(member: Member, uri: unknown): boolean {
    const members = this.#subscribers.get(uri);
    return !!members?.delete(member) && members.size === 0 && this.#subscribers.delete(uri);
  }

  #notify(message: JSONRPCNotification): void {
    const { method, params } = message;
    if (method === 'notifications/cancelled') return this.#questions.withdraw(message);
    if (method === 'notifications/progress') {
      const call = this.#calls.get(params?.progressToken);
      const progressToken = call?.request.params?._meta?.progressToken;
      if (progressToken !== undefined)
        call?.member.send({ ...message, params: { ...params, progressToken } });
      return;
    }
    // Anything else, such as a log line, may be about one session's work.
    const audience = method.endsWith('/list_changed')
      ? this.#welcomed
      : method === 'notifications/resources/updated'
        ? this.#subscribers.get(params?.uri)
        : [this.#questions.onlyCaller()];
    for (const member of audience ?? []) member?.send(message);
  }
}
