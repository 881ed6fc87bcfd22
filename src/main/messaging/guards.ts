import { MusterError } from '../../shared/errors.ts';
import type { SessionRecord } from '../registry/records.ts';
import type { Services } from '../sessions/services.ts';
import type { NewMessage, StoredMessage } from './message-store.ts';

export const LIMITS = { hops: 12, perMinute: 60, queued: 1000 };
const MINUTE_MS = 60_000;
const PROBLEM_SHOWN_MS = 10 * MINUTE_MS;

const isBlocking = ({ awaited, state, deadline = 0 }: StoredMessage): boolean =>
  deadline > Date.now() && (awaited === 'reply' || (awaited === 'submission' && state === 'queued'));

/** Refuses messages that would have agents wait on one another, or talk in circles. */
export class Guards {
  readonly #services: Services;
  readonly #recent: { pair: string; at: number }[] = [];
  #problemTimer: NodeJS.Timeout | undefined;

  constructor(services: Services) {
    this.#services = services;
  }

  /** One more than the message that the sender is working on. A prompt that the user typed starts the count anew. */
  hopsFrom(sender: SessionRecord | undefined, messages = this.#services.messages): number {
    const [current] = sender ? messages.openFor(sender.id) : [];
    return sender ? (current?.submission ? current.hops : 0) + 1 : 0;
  }

  /** `sender` is the agent that sends it. The user's messages meet only the limit on a queue's length. */
  check(
    message: NewMessage,
    target: Pick<SessionRecord, 'id' | 'title'>,
    sender: SessionRecord | undefined,
  ): void {
    if (this.#services.messages.openFor(target.id).length >= LIMITS.queued) {
      throw new MusterError(
        'LIMIT_REACHED',
        `"${target.title}" already has ${LIMITS.queued} messages waiting. Cancel some, or let it catch up.`,
      );
    }
    if (!sender) return;
    const chain = message.awaited && this.#waitChain(target.id, sender.id, new Set());
    if (chain) {
      const titles = [sender.id, ...chain]
        .map((id) => `"${this.#services.registry.session(id)?.title}"`)
        .join(' waits for ');
      throw new MusterError(
        'DEADLOCK',
        `This would deadlock: ${titles}. Put it in your reply instead, or send it with --no-wait.`,
      );
    }
    if (message.hops > LIMITS.hops) {
      this.#stopLoop(
        `A message from "${sender.title}" to "${target.title}" was refused: agents have passed it on ${LIMITS.hops} times with no word from the user.`,
      );
    }

    const pair = `${sender.id} ${target.id}`;
    while ((this.#recent[0]?.at ?? Infinity) < Date.now() - MINUTE_MS) this.#recent.shift();
    if (this.#recent.filter((sent) => sent.pair === pair).length >= LIMITS.perMinute) {
      this.#stopLoop(
        `A message from "${sender.title}" to "${target.title}" was refused: it has sent ${LIMITS.perMinute} within a minute.`,
      );
    }
    this.#recent.push({ pair, at: Date.now() });
  }

  /** The sessions through which `from` waits for `to`, both included. */
  #waitChain(from: string, to: string, visited: Set<string>): string[] | undefined {
    if (from === to) return [to];
    if (visited.has(from)) return undefined;
    visited.add(from);
    for (const message of this.#services.messages.open()) {
      const rest =
        message.from?.id === from && isBlocking(message) && this.#waitChain(message.sessionId, to, visited);
      if (rest) return [from, ...rest];
    }
    return undefined;
  }

  #stopLoop(cause: string): never {
    const { problems } = this.#services;
    problems.report({ source: 'messaging', message: `${cause} They may be in a loop: look at both.` });
    clearTimeout(this.#problemTimer);
    this.#problemTimer = setTimeout(() => problems.clear('messaging'), PROBLEM_SHOWN_MS).unref();
    throw new MusterError('LIMIT_REACHED', `${cause} Stop, and tell the user where things stand.`);
  }
}
