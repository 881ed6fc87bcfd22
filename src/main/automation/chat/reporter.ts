import { hash } from 'node:crypto';
import { MusterError } from '../../../shared/errors.ts';
import { type InboxItem, isRequest, isSetAside } from '../../../shared/inbox.ts';
import { isOpen } from '../../../shared/message.ts';
import { withoutDoneLines } from '../../agents/sentinel.ts';
import type { StoredMessage } from '../../messaging/message-store.ts';
import { ancestorsOf } from '../../registry/family.ts';
import { editsAskedFor } from '../../sessions/questions.ts';
import type { AutomationParts, Automations } from '../automations.ts';
import { paragraphs } from '../paragraphs.ts';
import { compose, type Subject } from './compose.ts';
import type { Link } from './link.ts';
import { masked } from './masking.ts';

const DETAILS_WAIT_MS = 3000;

/** A request keeps its id while Muster learns more of it, so its buttons are also bound to this. */
function versionOf({ view, statuses }: AutomationParts, item: InboxItem): string {
  const { sessionId } = item;
  if (!isRequest(item) || !sessionId) return '';
  const { question } = view(sessionId);
  const { kind, detail = question?.summary, otherInput, isPartial } = question ?? {};
  // Approve and Deny do not depend on the options, which come later than the rest.
  const options = kind === 'permission' ? undefined : question?.options;
  return hash(
    'sha256',
    JSON.stringify([kind, detail, otherInput, isPartial, options, editsAskedFor(statuses.get(sessionId))]),
  );
}

/** A hook and the screen each tell a part of a request. A post that came between them would have to be replaced. */
function awaitsDetails({ view }: AutomationParts, item: InboxItem): boolean {
  const question = isRequest(item) && item.sessionId ? view(item.sessionId).question : undefined;
  const mayGrow = question?.isPartial || (question?.kind === 'question' && !question.takesWords);
  return !!mayGrow && Math.abs(Date.now() - item.at) < DETAILS_WAIT_MS;
}

/** Whether the item is still open, and is what the post showed. */
export function isCurrent(parts: AutomationParts, { itemId, version }: Subject): boolean {
  const item = parts.inbox.list().find(({ id }) => id === itemId);
  return !!item && versionOf(parts, item) === version;
}

/** The conductor that raised an item, or whose session or worker it is about. */
function conductorOf(
  { parts: { registry }, runners }: Automations,
  { origin, sessionId = '' }: InboxItem,
): string | undefined {
  if (origin?.kind === 'conductor') return origin.id;
  const named = origin && runners.get(origin.kind)?.conductorOf?.(origin.id);
  if (named) return named;
  const session = registry.session(sessionId);
  return (
    session &&
    [session, ...ancestorsOf(registry, session)].find(({ conductor }) => conductor)?.conductor?.name
  );
}

/** Decides what one chat is told: the open items that are its to show, and the replies to what it has said. */
export class Reporter {
  readonly #link: Link;
  readonly #parts: AutomationParts;
  readonly #everyChat: () => Link[];

  constructor(link: Link, everyChat: () => Link[]) {
    this.#link = link;
    this.#parts = link.automations.parts;
    this.#everyChat = everyChat;
  }

  /** It compares what is so with what was posted, so that it makes no difference what a crash came between. */
  async sweep(sweepAgain: () => void): Promise<void> {
    const { ledger, outbox } = this.#link;
    ledger.trim();
    await this.#passReplies();
    const items = new Map(
      this.#parts.inbox.list().map((item) => [item.id, { item, version: versionOf(this.#parts, item) }]),
    );
    const posted = new Set<string>();
    for (const post of ledger.live()) {
      const { itemId = '', version } = post.subject ?? {};
      if (items.get(itemId)?.version === version) posted.add(`${itemId} ${post.place}`);
      else outbox.withdraw(post);
    }
    for (const { item, version } of items.values()) {
      const places = this.#placesFor(item).filter((place) => !posted.has(`${item.id} ${place}`));
      if (places.length === 0) continue;
      if (awaitsDetails(this.#parts, item)) sweepAgain();
      else await this.#post(item, version, places);
    }
  }

  /** The open items that are this chat's. */
  items(): InboxItem[] {
    return this.#parts.inbox.list().filter((item) => !isSetAside(item) && this.#isOurs(item));
  }

  /** Each item goes to its conductor's chat if that has one, and otherwise to the inbox's. */
  #isOurs(item: InboxItem): boolean {
    const needsAnswer = isRequest(item) || item.kind === 'escalation';
    const [ours, owner] = [this.#link.record.conductor, conductorOf(this.#link.automations, item)];
    if (ours) return needsAnswer && owner === ours;
    if (!needsAnswer) return !this.#isLookedAfter(item.sessionId ?? '') && !this.#isOwed(item.sessionId);
    return !this.#everyChat().some(
      ({ record: chat }) => owner && chat.conductor === owner && chat.users.length > 0 && !chat.halted,
    );
  }

  /** A child's replies and failures are for its parent. */
  #isLookedAfter(sessionId: string): boolean {
    const { parentId = '', isSilent } = this.#parts.registry.session(sessionId) ?? {};
    return !isSilent && !!this.#parts.registry.session(parentId);
  }

  /** A chat is about to pass on its reply, as the answer to what was said there. */
  #isOwed(sessionId: string | undefined): boolean {
    return this.#everyChat()
      .flatMap(({ ledger }) => ledger.awaited())
      .map(({ messageId }) => this.#parts.messages.get(messageId))
      .some((message) => message?.state === 'answered' && message.sessionId === sessionId);
  }

  #placesFor(item: InboxItem): string[] {
    const isNews = item.kind === 'finished' || item.kind === 'failure';
    const users = this.#link.record.users.filter(({ pairedAt }) => !isNews || item.at >= pairedAt);
    return users.length > 0 && !isSetAside(item) && this.#isOurs(item)
      ? [...new Set(users.map(({ place }) => place))]
      : [];
  }

  async #post(item: InboxItem, version: string, places: string[]): Promise<void> {
    const subject = { itemId: item.id, kind: item.kind, sessionId: item.sessionId, version };
    const detail = await this.#parts
      .callOnce()('inbox.get', { item: item.id })
      .catch((error: unknown) => (error instanceof MusterError ? undefined : Promise.reject(error)));
    const draft = detail && (await masked(this.#parts, compose(detail), item.sessionId));
    // Whatever has changed it brings another sweep.
    if (!draft || this.#parts.closing.aborted || !isCurrent(this.#parts, subject)) return;
    this.#link.together(() => {
      for (const place of this.#placesFor(item).filter((one) => places.includes(one)))
        this.#link.outbox.add(place, { ...draft, subject: { ...draft.subject, ...subject } });
      this.#link.note('posted', `${item.title}: ${item.summary}`);
    });
  }

  async #passReplies(): Promise<void> {
    const { ledger, outbox } = this.#link;
    for (const { messageId, place } of ledger.awaited()) {
      const message = this.#parts.messages.get(messageId);
      // A paused conductor's mail is not in the mailbox yet.
      if (!message || isOpen(message)) continue;
      const { sessionId, state } = message;
      const draft = await masked(
        this.#parts,
        { text: this.#outcomeOf(message), subject: { sessionId } },
        sessionId,
      );
      // Its reader may have been unpaired meanwhile.
      if (!ledger.awaited().some((still) => still.messageId === messageId)) continue;
      const item = this.#parts.registry.session(sessionId) && this.#parts.view(sessionId).item;
      this.#link.together(() => {
        ledger.forgetAwaited(messageId);
        outbox.add(place, draft);
        if (state === 'answered' && item?.kind === 'finished' && this.#isLastReply(message))
          this.#parts.statuses.see(sessionId);
      });
    }
  }

  #isLastReply({ id, sessionId }: StoredMessage): boolean {
    return this.#parts.statuses.lastReply(sessionId)?.text === this.#parts.messages.reply(id);
  }

  #outcomeOf({ id, sessionId, state, error }: StoredMessage): string {
    const { registry, messages } = this.#parts;
    const { title = 'The session', conductor } = registry.session(sessionId) ?? {};
    if (state !== 'answered') return `${title} gave no reply. ${error?.message ?? ''}`.trim();
    const reply = withoutDoneLines(messages.reply(id)).trim();
    const isPartner = !!conductor && conductor.name === this.#link.record.conductor;
    return reply
      ? paragraphs(!isPartner && `${title} replied:`, reply)
      : `${title} has finished, and said nothing.`;
  }
}
