import { SERVICE_LABELS } from '../../../shared/chat.ts';
import type { Call } from '../../../shared/contract.ts';
import { MusterError, toWindowError } from '../../../shared/errors.ts';
import type { InboxItem } from '../../../shared/inbox.ts';
import { oneLine } from '../../agents/text.ts';
import type { AutomationParts } from '../automations.ts';
import type { Conductors } from '../conductors/conductors.ts';
import { paragraphs } from '../paragraphs.ts';
import { tellSession } from '../tell-session.ts';
import type { Action, Subject } from './compose.ts';
import type { Post } from './ledger.ts';
import type { Link } from './link.ts';
import { codeIn, digestOf } from './pairing.ts';
import { isCurrent } from './reporter.ts';
import type { Heard } from './service.ts';
import { helpText, statusText } from './summaries.ts';

type Said = Extract<Heard, { kind: 'message' }>;

const STALE = 'That is no longer open, or has changed. Nothing was done.';
/** Slack keeps `/` for itself. */
const COMMAND = /^[/!](status|help|start)(@\w+)?$/i;
const MAX_NOTED_STRANGERS = 20;
const PAST: Partial<Record<Action['kind'], string>> = {
  approve: 'Approved',
  deny: 'Denied',
  dismiss: 'Dismissed',
  retry: 'Retried',
};

const pastOf = ({ action, label }: Post['buttons'][number]): string =>
  PAST[action.kind] ?? `“${label}” was chosen`;

/** Hears one chat's paired users, and acts for them. */
export class Reception {
  readonly #link: Link;
  readonly #parts: AutomationParts;
  readonly #conductors: Conductors;
  readonly #openItems: () => InboxItem[];
  readonly #strangers = new Set<string>();

  constructor(link: Link, conductors: Conductors, openItems: () => InboxItem[]) {
    this.#link = link;
    this.#parts = link.automations.parts;
    this.#conductors = conductors;
    this.#openItems = openItems;
  }

  /** Stores what a paired user did, once. A stranger gets no answer, and nothing of theirs is kept. */
  hear(heard: Heard): void {
    const { record, ledger } = this.#link;
    const code = heard.kind === 'message' ? codeIn(heard.text) : undefined;
    const isGood = code && digestOf(code) === record.code?.digest && Date.now() < record.code.expiresAt;
    if (isGood) return this.#pair(heard);
    if (this.#isPaired(heard)) return void ledger.hear(heard);
    const key = `${heard.user.id} ${!!code}`;
    if (this.#strangers.has(key) || this.#strangers.size >= MAX_NOTED_STRANGERS) return;
    this.#strangers.add(key);
    const cause = code ? 'sent a code that is wrong, used or too old' : 'is not paired in that conversation';
    this.#link.note('ignored', `${oneLine(heard.user.name, 60)} ${cause}.`);
  }

  /** Acts on the oldest stored event, and returns whether there was one. Doing so again after a crash is harmless. */
  async actOnNext(): Promise<boolean> {
    const { ledger, outbox } = this.#link;
    const heard = ledger.nextHeard();
    if (!heard) return false;
    let text: string | undefined;
    try {
      if (this.#isPaired(heard))
        text = await (heard.kind === 'press' ? this.#onPress(heard) : this.#onMessage(heard));
    } catch (error) {
      if (this.#parts.closing.aborted) return false;
      const { code, message } = toWindowError(error);
      text = code === 'QUESTION_CHANGED' ? STALE : message;
    }
    this.#link.together(() => {
      ledger.closeHeard(heard);
      if (text) outbox.add(heard.place, { text });
    });
    return true;
  }

  #isPaired({ user, place, at, kind }: Heard): boolean {
    return this.#link.record.users.some(
      (paired) => paired.id === user.id && paired.place === place && (kind === 'press' || at >= paired.since),
    );
  }

  #pair(heard: Heard): void {
    const { record, ledger, outbox } = this.#link;
    const user = {
      id: heard.user.id,
      name: oneLine(heard.user.name, 60),
      place: heard.place,
      pairedAt: Date.now(),
    };
    const users = [...record.users.filter(({ id }) => id !== user.id), { ...user, since: heard.at }];
    this.#link.together(() => {
      ledger.hear(heard, false);
      outbox.add(heard.place, { text: paragraphs('You are paired.', helpText(record)) });
      this.#link.note('paired', user.name);
      this.#link.update({ users, code: undefined });
    });
  }

  #requestId({ id }: Heard): string {
    return `chat/${this.#link.record.botId}/${id}`;
  }

  async #onPress(press: Extract<Heard, { kind: 'press' }>): Promise<string | undefined> {
    const post = this.#link.ledger.post(press.key);
    const button = post?.place === press.place ? post.buttons[press.button] : undefined;
    if (!post || !button) return STALE;
    await this.#resolve(press, post, button.action, pastOf(button));
    return undefined;
  }

  async #resolve(heard: Heard, post: Post, action: Action, past: string): Promise<void> {
    const { ledger, outbox } = this.#link;
    const { subject = {} } = post;
    if (!isCurrent(this.#parts, subject)) throw new MusterError('QUESTION_CHANGED', STALE);
    const posts = ledger.live().filter((other) => other.subject?.itemId === subject.itemId);
    const bringsTurn = action.kind === 'choice' || action.kind === 'retry';
    await this.#followingReply(heard, bringsTurn ? subject.sessionId : undefined, () =>
      perform(this.#parts.callOnce(this.#requestId(heard)), subject, action),
    );
    const outcome = `${past} by ${oneLine(heard.user.name, 60)}.`;
    this.#link.together(() => {
      for (const copy of posts) outbox.settle(copy, outcome);
      this.#link.note('answered', `${outcome}\n${post.text}`);
    });
  }

  async #onMessage(said: Said): Promise<string | undefined> {
    const { record, outbox } = this.#link;
    const text = said.text.trim();
    if (!text) return 'Only text is passed on.';
    if (codeIn(text) && text.startsWith('/start')) return 'You are paired already.';
    const command = COMMAND.exec(text)?.[1]?.toLowerCase();
    if (command) return command === 'status' ? statusText(this.#parts, this.#openItems()) : helpText(record);

    const post = said.repliesTo === undefined ? undefined : await outbox.sentAs(said.place, said.repliesTo);
    const { sessionId = '', kind = 'finished', takesWords } = post?.subject ?? {};
    if (post && kind !== 'finished' && kind !== 'failure') {
      // Slack keeps a message through an outage, and drops a press.
      const button = post.buttons.find(({ label }) => label.toLowerCase() === text.toLowerCase());
      if (button && kind === 'permission')
        return void (await this.#resolve(said, post, button.action, pastOf(button)));
      if (!takesWords) return 'That takes no answer in words, so nothing was sent.';
      const words: Action =
        kind === 'escalation'
          ? { kind: 'choice', choice: text }
          : { kind: 'text', text: text.replace(/\s+/g, ' ') };
      await this.#resolve(said, post, words, 'Answered');
      return post.buttons.length > 0 ? undefined : 'Answered.';
    }
    const conductor = sessionId ? this.#conductors.ofSession(sessionId)?.name : record.conductor;
    if (conductor) return this.#tellConductor(said, conductor);
    if (!sessionId) return `Reply to one of my messages, so that I know which agent this is for.`;
    await this.#followingReply(said, sessionId, () =>
      tellSession(this.#parts, sessionId, this.#requestId(said), `[Muster ${this.#originOf(said)}] ${text}`),
    );
    this.#link.note('heard', `${said.user.name}: ${oneLine(text)}`);
    return undefined;
  }

  /** Every message begins with this, so that none is taken for a slash or shell command. */
  #originOf({ isForwarded }: Said): string {
    const service = SERVICE_LABELS[this.#link.record.service];
    return isForwarded
      ? `chat: someone else's words, forwarded on ${service}`
      : `chat from the user on ${service}`;
  }

  #tellConductor(said: Said, name: string): string | undefined {
    const { text, place, user } = said;
    this.#link.together(() => {
      const event = { id: this.#requestId(said), origin: this.#originOf(said), text, keepsReply: true };
      this.#link.ledger.awaitReply(this.#conductors.tell(name, event), place);
      this.#link.ledger.closeHeard(said);
      this.#link.note('heard', `${user.name}: ${oneLine(text)}`);
    });
    const { isPaused, session } = this.#conductors.get(name);
    const isDown = !session.terminalId && session.state !== 'starting' && session.state !== 'queued';
    const cause = isPaused
      ? 'is paused'
      : isDown
        ? 'is not running'
        : session.question && 'waits for an answer';
    return cause && `${name} ${cause}. Your message is kept for it.`;
  }

  /** If the work gives the session a message, the reply to that comes back here. */
  async #followingReply(
    heard: Heard,
    sessionId: string | undefined,
    work: () => Promise<unknown>,
  ): Promise<void> {
    const { messages } = this.#parts;
    const known = new Set(messages.openFor(sessionId ?? '').map(({ id }) => id));
    const leave = messages.changed.add((message) => {
      if (
        message.sessionId !== sessionId ||
        message.from ||
        message.state !== 'queued' ||
        known.has(message.id)
      )
        return;
      leave();
      this.#link.together(() => {
        messages.update(message.id, { keepsReply: true });
        this.#link.ledger.awaitReply(message.id, heard.place);
      });
    });
    await work().finally(leave);
  }
}

function perform(
  call: Call,
  { itemId = '', sessionId = '', questionId = '' }: Subject,
  action: Action,
): Promise<unknown> {
  switch (action.kind) {
    case 'choice':
      return call('escalation.reply', { id: itemId, text: action.choice });
    case 'dismiss':
      return call('escalation.dismiss', { id: itemId });
    case 'retry':
      return call('inbox.retry', { item: itemId });
    default:
      return call('session.answer', { session: sessionId, questionId, answer: action });
  }
}
