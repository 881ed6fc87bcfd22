import { MusterError } from '../../shared/errors.ts';
import { isOpen, type Message, type MessageKind, withoutMentions } from '../../shared/message.ts';
import type { SessionEvent } from '../../shared/session.ts';
import type { SessionRecord } from '../registry/records.ts';
import { requireMayPrompt } from '../sessions/ask-first.ts';
import type { Sender } from '../sessions/caller.ts';
import type { Lifecycle } from '../sessions/lifecycle.ts';
import type { Services } from '../sessions/services.ts';
import { Listeners } from '../system/listeners.ts';
import { notifyParent } from './child-notices.ts';
import { Courier } from './courier.ts';
import { Guards } from './guards.ts';
import type { NewMessage, StoredMessage } from './message-store.ts';
import { recordProgress } from './receipts.ts';

export interface Letter {
  id: string;
  kind: Exclude<MessageKind, 'notice'>;
  text: string;
  /** Absent for the user, outside Muster. */
  sender: Sender | undefined;
  awaited?: StoredMessage['awaited'];
  timeoutMs?: number;
  isDraft?: boolean;
}

/** The agents outside Muster cannot be told apart, so they share one name and one rate limit. */
const OUTSIDER = { id: 'outside', title: 'an agent outside Muster' };

function nameOf(sender: Sender | undefined): Message['from'] {
  return sender && (sender.session ? { id: sender.session.id, title: sender.session.title } : OUTSIDER);
}

/** A pasted `!cmd` or `/cmd` runs without asking, so only the user's own words may come first. */
export function withOrigin({ kind, sender, text }: Letter): string {
  if (!sender?.isAgent && (kind === 'send' || kind === 'task')) return text;
  return `[Muster ${kind === 'send' ? 'message' : kind} from ${nameOf(sender)?.title ?? 'the user'}] ${text}`;
}

/** The one way in which an automatic message reaches an agent. */
export class Mailbox {
  /** Fires once an event is stored, with the message that began its turn and the parent that is told of it. */
  readonly told = new Listeners<[SessionEvent, { prompt?: StoredMessage; toldParent?: string }]>();
  readonly courier: Courier;
  readonly #services: Services;
  readonly guards: Guards;

  constructor(services: Services, lifecycle: Lifecycle) {
    this.#services = services;
    this.guards = new Guards(services);
    this.courier = new Courier(services, lifecycle);
    const tellings = new WeakMap<SessionEvent, { prompt?: StoredMessage; toldParent?: string }>();
    services.statuses.announced.add((event) => this.told.emit(event, tellings.get(event) ?? {}));
    services.statuses.recording.add((sessionId, observations, status, events) => {
      const [first] = services.messages.openFor(sessionId);
      recordProgress(services.messages, sessionId, observations, status);
      const prompt = first?.submission && first;
      for (const event of events)
        tellings.set(event, { prompt, toldParent: notifyParent(services, event, prompt) });
    });
  }

  /** Checks a letter and readies it, without queueing it. */
  prepare(target: SessionRecord, letter: Letter): NewMessage {
    const { id, kind, sender, awaited, timeoutMs, isDraft } = letter;
    requireMayPrompt(this.#services, sender?.session, target);
    const from = nameOf(sender);
    const text = withOrigin(letter).trimEnd();
    const agent = sender?.isAgent ? from : undefined;
    const message = {
      id,
      kind,
      awaited,
      isDraft,
      sessionId: target.id,
      guestPid: this.#services.registry.session(target.id)?.launch?.guest?.pid,
      from,
      text: agent ? withoutMentions(text) : text,
      deadline: timeoutMs === undefined ? undefined : Date.now() + timeoutMs,
      hops: this.guards.hopsFrom(agent, sender?.elsewhere?.messages),
    };
    this.guards.check(message, target, agent);
    return message;
  }

  view(message: StoredMessage): Message {
    const { id, sessionId, kind, from, preview, state, createdAt, deadline, error } = message;
    const heldBy = this.courier.heldBy(message);
    return {
      id,
      sessionId,
      kind,
      from,
      preview,
      state,
      createdAt,
      deadline,
      heldBy,
      error: isOpen(message) ? undefined : error,
    };
  }

  find(id: string): StoredMessage {
    const message = this.#services.messages.get(id);
    if (message) return message;
    throw new MusterError('NOT_FOUND', `There is no message ${id}. See "muster queue list".`);
  }

  /** Resolves when the message has got this far or has ended, when its time is up, or after `patienceMs`. */
  async wait(id: string, until: 'submission' | 'reply', patienceMs: number): Promise<Message> {
    const { messages, closing } = this.#services;
    const isThere = (message: StoredMessage): boolean =>
      !isOpen(message) || (until === 'submission' && message.state === 'delivered');
    let message = this.find(id);
    const timeLeft = (message.deadline ?? Infinity) - Date.now();
    if (!isThere(message)) {
      // Past its deadline, only a message that is being typed is still waited for: that ends by itself.
      const isTyping = message.state === 'submitting' && !message.submission?.isArgument;
      const waitMs = timeLeft <= 0 && isTyping ? patienceMs : Math.min(patienceMs, timeLeft + 1);
      await messages.changed.until((changed) => changed.id === id && isThere(changed), waitMs, closing);
    }
    if (closing.aborted) throw new MusterError('ENGINE_UNAVAILABLE', 'Muster is closing. Try again.');

    this.courier.expire(this.find(id));
    message = this.find(id);
    const view = this.view(message);
    if (message.state === 'answered') return { ...view, reply: messages.reply(id) };
    const isLate = !isThere(message) && (message.deadline ?? Infinity) <= Date.now();
    if (!isLate || (message.state === 'submitting' && !message.submission?.isArgument)) return view;
    const cause = view.heldBy ? `, as ${view.heldBy}` : '';
    const text = `The agent has the message, but has not replied in time${cause}. "muster session output" prints the reply once it is there.`;
    return { ...view, error: { code: 'TIMEOUT', message: text } };
  }

  /** Withdraws a message that has not been typed. For any other, it only notes that nobody waits any more. */
  withdraw(id: string): StoredMessage {
    const { state } = this.find(id);
    const error = {
      code: 'DELIVERY_FAILED',
      message: 'The message was cancelled. Nothing was sent.',
    } as const;
    this.#services.messages.update(
      id,
      state === 'queued' ? { state: 'cancelled', error } : { deadline: Date.now() },
    );
    return this.find(id);
  }
}
