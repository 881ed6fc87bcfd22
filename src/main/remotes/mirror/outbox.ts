import { HostError } from '../../../client/ssh/faults.ts';
import { MusterError, toErrorData } from '../../../shared/errors.ts';
import { onHost } from '../../../shared/host.ts';
import type { Message } from '../../../shared/message.ts';
import { oneLine } from '../../agents/text.ts';
import { messageIdFor } from '../../messaging/message-store.ts';
import { Listeners } from '../../system/listeners.ts';
import type { Line } from './line.ts';
import type { Fields } from './routes.ts';
import type { HostStore } from './store.ts';

const MAX_WAITING = 200;
/** How long a sender is kept for the host's own word, which a link that has only just died never brings. */
const HANDOVER_MS = 3000;
/** When a letter cannot be written, as on a full disk. */
const RETRY_MS = 30_000;
const KEPT_MS = 25 * 60 * 60_000;

export interface Post {
  operation: 'message.send' | 'message.ask' | 'inbox.reply';
  /** As the host is to get it. */
  input: Fields & { text: string; timeoutMs?: number };
  /** The message's id follows from it, on both machines, so the host stores one that is sent again once. */
  requestId: string;
  isAgent: boolean;
  sessionId: string;
}

interface Letter extends Post {
  /** `tried`: the host may have it. `handed`: it has. */
  stage: 'held' | 'tried' | 'handed' | 'ended';
  /** Its sender has given up, which the host has yet to hear. */
  isWithdrawn?: boolean;
  /** As last heard of. */
  message: Message;
}

type Ending = Required<Pick<Message, 'state' | 'error'>> & Pick<Letter, 'isWithdrawn'>;

const isWaiting = ({ stage }: Letter): boolean => stage === 'held' || stage === 'tried';
const isAwaited = ({ operation, input }: Post): boolean => operation === 'message.ask' || !!input.awaited;

export const refusalFor = (fault: string): MusterError =>
  new MusterError('HOST_UNAVAILABLE', `Nothing was sent. ${fault}`);

/** The messages that a host is not known to have, read without a link to it. */
export function undelivered(store: HostStore, host: string): Pick<Letter, 'message' | 'input'>[] {
  return [...store.read<Letter>(host, 'letter').values()].filter(isWaiting);
}

/** The messages for one host. Each is on disk before its sender is answered, and they go over in order. */
export class Outbox {
  readonly changed = new Listeners<[sessionId?: string]>();
  /** The host has refused a message that nobody waits for. */
  readonly bounced = new Listeners<[Message, text: string]>();
  readonly #line: Line;
  readonly #store: HostStore;
  readonly #letters: Map<string, Letter>;
  readonly #attended = new Set<string>();
  #isFlushing = false;

  constructor(line: Line, store: HostStore) {
    this.#line = line;
    this.#store = store;
    this.#letters = store.read(line.host, 'letter');
    line.link.onStatus(() => {
      this.changed.emit();
      void this.#flush();
    });
  }

  has(id: string): boolean {
    return this.#letters.has(id);
  }

  /** Those that the host is not known to have. */
  waiting(): Message[] {
    return [...this.#letters.values()]
      .filter((letter) => isWaiting(letter) && !letter.isWithdrawn)
      .map((letter) => this.#view(letter));
  }

  async post(post: Post): Promise<Message> {
    const id = onHost(this.#line.host, messageIdFor(post.requestId));
    const letter = this.#letters.get(id) ?? this.#add(id, post);
    this.#attended.add(id);
    void this.#flush();
    const isSettled = (): boolean => !isWaiting(letter) || !this.#line.isUp;
    if (!isSettled()) await this.changed.until(isSettled, HANDOVER_MS);
    this.#attended.delete(id);
    const { error } = letter.message;
    if (letter.stage === 'ended' && error) throw new MusterError(error.code, error.message);
    return this.#view(letter);
  }

  /** As `message.wait`, across any number of dropped links. */
  async wait(id: string, until: string, patienceMs: number): Promise<Message> {
    const letter = this.#letters.get(id)!;
    const deadline = letter.message.deadline ?? Infinity;
    const end = Math.min(Date.now() + patienceMs, deadline);
    do {
      if (letter.stage === 'ended') return letter.message;
      const left = Math.max(end - Date.now(), 0);
      if (letter.stage === 'handed' && this.#line.isUp) {
        const heard = await this.#ask(letter, 'message.wait', { until, patienceMs: left });
        if (heard) return heard;
      } else await this.changed.until(() => true, left + 1);
    } while (Date.now() < end);
    if (Date.now() < deadline || (letter.stage === 'handed' && this.#line.isUp)) return this.#view(letter);
    return this.#giveUp(letter, 'TIMEOUT');
  }

  async cancel(id: string, givingUp: boolean): Promise<Message> {
    const letter = this.#letters.get(id)!;
    if (letter.stage === 'ended') return letter.message;
    const heard = letter.stage === 'handed' && (await this.#ask(letter, 'message.cancel', { givingUp }));
    return heard || this.#giveUp(letter, 'DELIVERY_FAILED');
  }

  #add(id: string, post: Post): Letter {
    const { host, fault } = this.#line;
    // Its sender would wait for what cannot come.
    if (fault && isAwaited(post)) throw refusalFor(fault);
    if (this.waiting().length >= MAX_WAITING)
      throw new MusterError(
        'LIMIT_REACHED',
        `${MAX_WAITING} messages already wait for ${host}. Nothing was sent.`,
      );
    const now = Date.now();
    for (const [oldId, old] of this.#letters) {
      if (isWaiting(old) || old.isWithdrawn || old.message.createdAt > now - KEPT_MS) continue;
      this.#letters.delete(oldId);
      this.#store.drop(host, 'letter', oldId);
    }
    const { text, timeoutMs } = post.input;
    const message: Message = {
      id,
      sessionId: post.sessionId,
      kind: post.operation === 'message.ask' ? 'ask' : 'send',
      preview: oneLine(text),
      state: 'queued',
      createdAt: now,
      deadline: timeoutMs && now + timeoutMs,
    };
    return this.#save({ ...post, stage: 'held', message }, {});
  }

  #view({ message, stage }: Letter): Message {
    if (stage === 'ended' || (stage === 'handed' && this.#line.isUp)) return message;
    return { ...message, heldBy: this.#whyHeld() };
  }

  #whyHeld(): string {
    const { host, fault } = this.#line;
    return `${host} is out of reach${fault ? `: ${fault.replace(/\.$/, '')}` : ''}`;
  }

  /** The letter changes only once that is on disk. */
  #save(letter: Letter, change: Partial<Letter>): Letter {
    const changed = { ...letter, ...change };
    if (!isWaiting(changed)) changed.input = { text: '' };
    const { id, sessionId } = changed.message;
    this.#store.put(this.#line.host, 'letter', id, changed);
    this.#letters.set(id, Object.assign(letter, changed));
    this.changed.emit(sessionId);
    return letter;
  }

  /** One that nobody waits for is handed back first, since its text is not kept. */
  #end(letter: Letter, { state, error, isWithdrawn }: Ending, mayBounce: boolean): Message {
    const message = { ...letter.message, state, error };
    if (mayBounce && !isAwaited(letter) && !this.#attended.has(message.id))
      this.bounced.emit(message, letter.input.text);
    return this.#save(letter, { stage: 'ended', message, isWithdrawn }).message;
  }

  #giveUp(letter: Letter, code: 'TIMEOUT' | 'DELIVERY_FAILED'): Message {
    if (letter.stage === 'ended') return letter.message;
    const ended = this.#end(letter, this.#endingOf(letter, code), false);
    void this.#flush();
    return ended;
  }

  #endingOf({ stage }: Letter, code: 'TIMEOUT' | 'DELIVERY_FAILED'): Ending {
    if (stage !== 'held') {
      const message = `${this.#line.host} is out of reach, and its agent may have the message. If it has not by the time the link is back, it is withdrawn.`;
      return {
        state: 'unconfirmed',
        error: { code: code === 'TIMEOUT' ? code : 'UNCONFIRMED', message },
        isWithdrawn: true,
      };
    }
    return code === 'TIMEOUT'
      ? { state: 'failed', error: { code, message: `${this.#whyHeld()}. Nothing was sent.` } }
      : { state: 'cancelled', error: { code, message: 'The message was cancelled. Nothing was sent.' } };
  }

  /** Undefined without an answer. */
  async #ask(letter: Letter, operation: string, input: Fields): Promise<Message | undefined> {
    const { id, deadline } = letter.message;
    try {
      const heard = await this.#line.call<Message>(operation, {
        ...input,
        id: messageIdFor(letter.requestId),
      });
      // The deadline stays on this machine's clock.
      letter.message = { ...heard, id, deadline, reply: undefined };
      return heard;
    } catch (error) {
      if (error instanceof HostError) return undefined;
      throw error;
    }
  }

  async #flush(): Promise<void> {
    if (this.#isFlushing) return;
    this.#isFlushing = true;
    try {
      // Again after any work, for what was withdrawn meanwhile.
      for (let again = true; again;) {
        again = false;
        for (const letter of this.#letters.values()) {
          if (!this.#line.isUp) return;
          if (!isWaiting(letter) && !letter.isWithdrawn) continue;
          again = true;
          if (!(await this.#handOver(letter))) break;
        }
      }
    } catch {
      // The host takes a letter once, so it is safe to go on from what is on disk.
      setTimeout(() => void this.#flush(), RETRY_MS).unref();
    } finally {
      this.#isFlushing = false;
    }
  }

  /** False if the link dropped first. */
  async #handOver(letter: Letter): Promise<boolean> {
    const { operation, input, requestId, isAgent, isWithdrawn } = letter;
    const { id, deadline } = letter.message;
    const timeoutMs = deadline && deadline - Date.now();
    if (!isWithdrawn && timeoutMs !== undefined && timeoutMs <= 0) {
      this.#end(letter, this.#endingOf(letter, 'TIMEOUT'), true);
      return true;
    }
    if (!isWithdrawn) this.#save(letter, { stage: 'tried' });
    const [answer] = await Promise.allSettled([
      isWithdrawn
        ? this.#line.call<Message>('message.cancel', { id: messageIdFor(requestId), givingUp: true })
        : this.#line.call<Message>(operation, { ...input, timeoutMs }, { requestId, isAgent }),
    ]);
    if (answer.status === 'rejected' && answer.reason instanceof HostError) return false;
    if (isWithdrawn) this.#save(letter, { isWithdrawn: false });
    else if (answer.status === 'rejected')
      this.#end(letter, { state: 'failed', error: toErrorData(answer.reason) }, isWaiting(letter));
    else if (isWaiting(letter))
      this.#save(letter, { stage: 'handed', message: { ...answer.value, id, deadline } });
    return true;
  }
}
