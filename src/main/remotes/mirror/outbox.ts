import { HostError } from '../../../client/ssh/faults.ts';
import { type ErrorData, MusterError, toErrorData } from '../../../shared/errors.ts';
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

const isWaiting = ({ stage }: Letter): boolean => stage === 'held' || stage === 'tried';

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
    const { host } = this.#line;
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
    return { ...message, heldBy: `${this.#line.host} is out of reach` };
  }

  #save(letter: Letter, change: Partial<Letter>): Letter {
    const { id, sessionId } = Object.assign(letter, change).message;
    if (!isWaiting(letter)) letter.input = { text: '' };
    this.#store.put(this.#line.host, 'letter', id, letter);
    this.#letters.set(id, letter);
    this.changed.emit(sessionId);
    return letter;
  }

  #end(letter: Letter, state: Message['state'], error: ErrorData): Message {
    return this.#save(letter, { stage: 'ended', message: { ...letter.message, state, error } }).message;
  }

  #giveUp(letter: Letter, code: 'TIMEOUT' | 'DELIVERY_FAILED'): Message {
    if (letter.stage === 'ended') return letter.message;
    const cause = `${this.#line.host} is out of reach`;
    if (letter.stage === 'held') {
      const message =
        code === 'TIMEOUT' ? `${cause}. Nothing was sent.` : 'The message was cancelled. Nothing was sent.';
      return this.#end(letter, code === 'TIMEOUT' ? 'failed' : 'cancelled', { code, message });
    }
    letter.isWithdrawn = true;
    const message = `${cause}, and its agent may have the message. If it has not by the time the link is back, it is withdrawn.`;
    const ended = this.#end(letter, 'unconfirmed', {
      code: code === 'TIMEOUT' ? code : 'UNCONFIRMED',
      message,
    });
    void this.#flush();
    return ended;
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
    } finally {
      this.#isFlushing = false;
    }
  }

  /** False if the link dropped first. */
  async #handOver(letter: Letter): Promise<boolean> {
    const { operation, input, requestId, isAgent, isWithdrawn } = letter;
    const { id, deadline } = letter.message;
    const timeoutMs = deadline && deadline - Date.now();
    const isAwaited = operation === 'message.ask' || !!input.awaited;
    const bounce = (): void => {
      if (!isAwaited && !this.#attended.has(id)) this.bounced.emit(letter.message, input.text);
    };
    if (!isWithdrawn && timeoutMs !== undefined && timeoutMs <= 0) {
      this.#giveUp(letter, 'TIMEOUT');
      bounce();
      return true;
    }
    try {
      if (isWithdrawn) {
        await this.#line.call('message.cancel', { id: messageIdFor(requestId), givingUp: true });
        this.#save(letter, { isWithdrawn: false });
        return true;
      }
      this.#save(letter, { stage: 'tried' });
      const heard = await this.#line.call<Message>(
        operation,
        { ...input, timeoutMs },
        { requestId, isAgent },
      );
      if (isWaiting(letter)) this.#save(letter, { stage: 'handed', message: { ...heard, id, deadline } });
    } catch (error) {
      if (error instanceof HostError) return false;
      letter.isWithdrawn = false;
      if (isWithdrawn) this.#save(letter, {});
      else {
        this.#end(letter, 'failed', toErrorData(error));
        bounce();
      }
    }
    return true;
  }
}
