import { MusterError } from '../../shared/errors.ts';
import type { Message } from '../../shared/message.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Services } from '../sessions/services.ts';
import { ageOf } from '../system/clock.ts';
import type { NewMessage, StoredMessage } from './message-store.ts';

export const LIMITS = { hops: 12, perMinute: 60, queued: 1000 };
const MINUTE_MS = 60_000;
const PROBLEM_SHOWN_MS = 10 * MINUTE_MS;

type Chains = Map<string, string[] | undefined>;

const isBlocking = ({ awaited, state, deadline = 0 }: StoredMessage): boolean =>
  deadline > Date.now() && (awaited === 'reply' || (awaited === 'submission' && state === 'queued'));

/** Refuses messages that would have agents wait on one another, or talk in circles. */
export class Guards {
  readonly #services: Services;
  readonly #recent: { pair: string; at: number }[] = [];
  /** The agents that are in `muster wait`. */
  readonly #waits = new Set<{ from: string; targets: string[]; any: boolean }>();
  #problemTimer: NodeJS.Timeout | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  /** One more than the message that the sender is working on. A prompt that the user typed starts the count anew. */
  hopsFrom(sender: Message['from'], messages = this.#services.messages): number {
    const [current] = sender ? messages.openFor(sender.id) : [];
    return sender ? (current?.submission ? current.hops : 0) + 1 : 0;
  }

  /** `sender` is the agent that sends it. The user's messages meet only the limit on a queue's length. */
  check(message: NewMessage, target: Pick<SessionRecord, 'id' | 'title'>, sender: Message['from']): void {
    if (this.#services.messages.openFor(target.id).length >= LIMITS.queued) {
      throw new MusterError(
        'LIMIT_REACHED',
        `"${target.title}" already has ${LIMITS.queued} messages waiting. Cancel some, or let it catch up.`,
      );
    }
    if (!sender) return;
    const chain = message.awaited && this.#waitChain(target.id, sender.id, new Map());
    if (chain)
      throw this.#deadlock(sender, chain, 'Put it in your reply instead, or send it with --no-wait.');
    if (message.hops > LIMITS.hops) {
      this.#stopLoop(
        `A message from "${sender.title}" to "${target.title}" was refused: agents have passed it on ${LIMITS.hops} times with no word from the user.`,
      );
    }

    const pair = `${sender.id} ${target.id}`;
    while (this.#recent[0] && ageOf(this.#recent[0].at) > MINUTE_MS) this.#recent.shift();
    if (this.#recent.filter((sent) => sent.pair === pair).length >= LIMITS.perMinute) {
      this.#stopLoop(
        `A message from "${sender.title}" to "${target.title}" was refused: it has sent ${LIMITS.perMinute} within a minute.`,
      );
    }
    this.#recent.push({ pair, at: Date.now() });
  }

  /** Notes that an agent waits for these sessions, or for `any` of them, until the result is called. */
  noteWait(waiter: Pick<SessionRecord, 'id' | 'title'>, targets: string[], any: boolean): () => void {
    if (targets.includes(waiter.id)) {
      throw new MusterError(
        'DEADLOCK',
        `"${waiter.title}" is this agent, which cannot wait for itself. Name only others.`,
      );
    }
    const chain = this.#chainOfWait(targets, any, waiter.id, new Map());
    if (chain) throw this.#deadlock(waiter, chain, 'End your turn instead.');
    const wait = { from: waiter.id, targets, any };
    this.#waits.add(wait);
    return () => void this.#waits.delete(wait);
  }

  #deadlock(
    { id: first }: Pick<SessionRecord, 'id' | 'title'>,
    chain: string[],
    advice: string,
  ): MusterError {
    const titles = [first, ...chain].map((id) => `"${this.#services.registry.session(id)?.title}"`);
    return new MusterError('DEADLOCK', `This would deadlock: ${titles.join(' waits for ')}. ${advice}`);
  }

  #chainOfWait(targets: string[], any: boolean, to: string, known: Chains): string[] | undefined {
    const chains = targets.map((target) => this.#waitChain(target, to, known));
    return any && chains.includes(undefined) ? undefined : chains.find(Boolean);
  }

  /** The sessions through which `from` waits for `to`, both included. */
  #waitChain(from: string, to: string, known: Chains): string[] | undefined {
    if (from === to) return [to];
    if (known.has(from)) return known.get(from);
    known.set(from, undefined);
    const asked = [...this.#services.messages.open()]
      .filter((message) => message.from?.id === from && isBlocking(message))
      .map(({ sessionId }) => sessionId);
    const rest = [{ from, targets: asked, any: false }, ...this.#waits]
      .map((wait) => (wait.from === from ? this.#chainOfWait(wait.targets, wait.any, to, known) : undefined))
      .find(Boolean);
    return known.set(from, rest && [from, ...rest]).get(from);
  }

  #stopLoop(cause: string): never {
    const { problems } = this.#services;
    problems.report({ source: 'messaging', message: `${cause} They may be in a loop: look at both.` });
    clearTimeout(this.#problemTimer);
    this.#problemTimer = setTimeout(() => problems.clear('messaging'), PROBLEM_SHOWN_MS).unref();
    throw new MusterError('LIMIT_REACHED', `${cause} Stop, and tell the user where things stand.`);
  }
}
