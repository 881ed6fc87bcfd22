import { randomBytes } from 'node:crypto';
import { stripVTControlCharacters } from 'node:util';
import { Listeners } from '../../system/listeners.ts';
import type { Draft } from './compose.ts';
import type { Ledger, Post } from './ledger.ts';
import { type ChatService, type Outgoing, ServiceError } from './service.ts';
import { split } from './split.ts';

export const MAX_LENGTH = 60_000;
/** Kept free in each part, for an outcome and the mark of a repeat. */
const RESERVE = 200;
const MAYBE_REPEAT = '(This may be a repeat.)\n';

const newKey = (): string => randomBytes(9).toString('base64url');

function bounded(text: string): string {
  const clean = stripVTControlCharacters(text.slice(0, MAX_LENGTH)).toWellFormed();
  const rest = text.length - MAX_LENGTH;
  return rest > 0 ? `${clean}\n\n… ${rest.toLocaleString('en')} more characters are in Muster.` : clean;
}

/** Takes one chat's posts to its service, in order. */
export class Outbox {
  /** There is something to send or edit. It may fire inside a transaction. */
  readonly filled = new Listeners();
  readonly #ledger: Ledger;
  readonly #maxText: number;
  #underWay: Promise<void> | undefined;

  constructor(ledger: Ledger, maxText: number) {
    this.#ledger = ledger;
    this.#maxText = maxText;
  }

  /** Call it in a transaction. Buttons go on the last part, so whoever sees them has had all the others. */
  add(place: string, { text, buttons = [], subject }: Draft): void {
    const parts = split(bounded(text), this.#maxText - RESERVE).filter((part) => part.trim());
    const batch = newKey();
    for (const [index, part] of parts.entries()) {
      const isLast = index === parts.length - 1;
      this.#ledger.addPost({
        key: newKey(),
        batch,
        place,
        text: part,
        buttons: isLast ? buttons : [],
        subject,
      });
    }
    this.filled.emit();
  }

  /** Shows this in place of a post's buttons. */
  settle({ key }: Post, outcome: string): void {
    const post = this.#ledger.post(key);
    if (!post?.buttons.length) return;
    this.#ledger.change(key, { outcome }, { isDue: !!(post.remoteId ?? post.sendingSince) });
    this.filled.emit();
  }

  /** Its item is gone or has changed. If it is not out yet, it stays in. */
  withdraw(post: Post): void {
    const isOut = post.remoteId ?? post.sendingSince;
    this.#ledger.change(post.key, {}, { isLive: false, isDue: isOut ? undefined : false });
    if (!post.outcome) this.settle(post, 'No longer open.');
  }

  /** Sends or edits a post that is due. After a `rejected` error it is no longer due. */
  deliver(service: ChatService, post: Post): Promise<void> {
    const delivery = this.#deliver(service, post);
    this.#underWay = delivery.catch(() => {});
    return delivery;
  }

  /** The post that the service knows by this id. A reply can overtake the answer that gives the id. */
  async sentAs(place: string, remoteId: string): Promise<Post | undefined> {
    if (!this.#ledger.sentAs(place, remoteId)) await this.#underWay;
    return this.#ledger.sentAs(place, remoteId);
  }

  async #deliver(service: ChatService, post: Post): Promise<void> {
    const { key, batch, place, text, buttons, outcome, remoteId, sendingSince } = post;
    const outgoing: Outgoing = outcome
      ? { key, place, text: `${text.trimEnd()}\n\n— ${outcome}`, buttons: [] }
      : { key, place, text, buttons: buttons.map(({ label }) => label) };
    try {
      const found = !remoteId && sendingSince && (await service.find?.(outgoing, sendingSince));
      const known = remoteId ?? (found || undefined);
      if (known && outcome) await service.edit(known, outgoing);
      const id = known ?? (outcome ? undefined : await this.#send(service, post, outgoing));
      // It may have been settled meanwhile.
      this.#ledger.change(key, { remoteId: id }, { isDue: this.#ledger.post(key)?.outcome !== outcome });
    } catch (error) {
      if (!(error instanceof ServiceError) || error.fault !== 'rejected') throw error;
      this.#ledger.giveUp(batch);
      // An edit is refused when it has been made already, or when the user has deleted the post.
      if (!outcome) throw error;
    }
  }

  async #send(service: ChatService, { key, sendingSince }: Post, outgoing: Outgoing): Promise<string> {
    // Where nothing can tell whether it arrived, a question that never came would be the greater harm.
    const mark = sendingSince && !service.find ? MAYBE_REPEAT : '';
    this.#ledger.change(key, { sendingSince: sendingSince ?? Date.now() });
    try {
      return await service.send({ ...outgoing, text: mark + outgoing.text });
    } catch (error) {
      if (error instanceof ServiceError && error.fault !== 'cut-off')
        this.#ledger.change(key, { sendingSince });
      throw error;
    }
  }
}
