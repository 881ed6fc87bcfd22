import type {
  JSONRPCMessage,
  JSONRPCNotification,
  JSONRPCRequest,
  JSONRPCResponse,
} from '@modelcontextprotocol/sdk/types.js';
import { type Call, failure, type Member, notification } from './messages.ts';

/** Only while it does these does a server ask something back. */
const MAY_ASK = /^(tools\/call|prompts\/get|resources\/read)$/;
const MAX_WAIT_MS = 30_000;
/** How long a server may go on with a call that was cancelled. */
const LINGER_MS = 2000;
const AMBIGUOUS =
  'Several sessions share this server, and it cannot be told which of them this is for. Try again.';

interface Question {
  request: JSONRPCRequest;
  /** The calls that it may have come from. */
  suspects: Set<Call>;
  /** Set once it has been passed on. */
  member?: Member;
  timer: NodeJS.Timeout;
}

const kindOf = ({ request: { method, params } }: Call): string => `${method} ${params?.name ?? ''}`;

function onlyMemberOf(calls: Iterable<Call>): Member | undefined {
  const [member, other] = new Set([...calls].map((call) => call.member));
  return other ? undefined : member;
}

/**
 * A server's requests to its client, such as for sampling or the user's input. Over stdio they do not say which call
 * they belong to, so one waits until the calls of all sessions but one have ended, and is refused rather than guessed.
 * A tool that has asked once serves one session at a time from then on.
 */
export class Questions {
  readonly #toServer: (message: JSONRPCMessage) => void;
  readonly #calls: () => Call[];
  /** By the id that sessions know them by, which no later process of the server can use again. */
  readonly #open = new Map<unknown, Question>();
  readonly #lingering = new Set<Call>();
  readonly #kindsThatAsk = new Set<string>();
  #lastId = 0;

  constructor(toServer: (message: JSONRPCMessage) => void, calls: () => Call[]) {
    this.#toServer = toServer;
    this.#calls = calls;
  }

  onlyCaller(): Member | undefined {
    return onlyMemberOf(this.#suspects());
  }

  mustWait(call: Call): boolean {
    const asks = (one: Call): boolean => this.#kindsThatAsk.has(kindOf(one));
    return asks(call) && this.#suspects().some((other) => other.member !== call.member && asks(other));
  }

  ask(request: JSONRPCRequest): void {
    if (request.method === 'ping') return this.#toServer({ jsonrpc: '2.0', id: request.id, result: {} });
    const id = ++this.#lastId;
    const timer = setTimeout(() => this.#refuse(id, AMBIGUOUS), MAX_WAIT_MS).unref();
    this.#open.set(id, { request, suspects: new Set(this.#suspects()), timer });
    this.#route();
  }

  answer(member: Member, response: JSONRPCResponse): void {
    const question = this.#open.get(response.id);
    if (question?.member !== member) return;
    this.#open.delete(response.id);
    this.#toServer({ ...response, id: question.request.id });
  }

  progress(member: Member, message: JSONRPCNotification): void {
    const isAsked = ({ member: asked, request }: Question): boolean =>
      asked === member && request.params?._meta?.progressToken === message.params?.progressToken;
    if ([...this.#open.values()].some(isAsked)) this.#toServer(message);
  }

  withdraw({ params }: JSONRPCNotification): void {
    for (const [id, { request }] of this.#open) if (request.id === params?.requestId) this.#drop(id);
  }

  /** A call that has its result was not waiting for an answer. */
  completed(call: Call): void {
    for (const { suspects } of this.#open.values()) suspects.delete(call);
    this.#route();
  }

  abandoned(call: Call, onGone: () => void): void {
    this.#lingering.add(call);
    setTimeout(() => {
      this.#lingering.delete(call);
      onGone();
    }, LINGER_MS).unref();
    this.#route();
  }

  leave(member: Member): void {
    for (const [id, question] of this.#open)
      if (question.member === member) this.#refuse(id, 'The session has ended.');
  }

  reset(): void {
    this.#lingering.clear();
    for (const id of this.#open.keys()) this.#drop(id);
  }

  #suspects(): Call[] {
    return [...this.#calls(), ...this.#lingering].filter(({ request }) => MAY_ASK.test(request.method));
  }

  #route(): void {
    const waiting = [...this.#open].filter(([, { member }]) => !member);
    for (const [id, question] of waiting) {
      const suspects = [...question.suspects];
      const member = onlyMemberOf(suspects);
      // A cancelled call never ends, so it is never ruled out. Nor is any, once each may be waiting for an answer.
      const isHopeless =
        suspects.some((call) => this.#lingering.has(call)) || (!member && waiting.length >= suspects.length);
      const isGone = suspects.every((call) => this.#lingering.has(call));
      if (!member && !isHopeless) continue;
      for (const call of suspects) this.#kindsThatAsk.add(kindOf(call));
      if (!member || isGone) {
        this.#refuse(id, AMBIGUOUS);
        continue;
      }
      clearTimeout(question.timer);
      question.member = member;
      member.send({ ...question.request, id: id as number });
    }
  }

  #refuse(id: unknown, cause: string): void {
    const question = this.#open.get(id);
    if (!question) return;
    this.#drop(id);
    this.#toServer(failure(question.request.id, cause));
  }

  #drop(requestId: unknown): void {
    const question = this.#open.get(requestId);
    clearTimeout(question?.timer);
    this.#open.delete(requestId);
    question?.member?.send(notification('notifications/cancelled', { requestId }));
  }
}
