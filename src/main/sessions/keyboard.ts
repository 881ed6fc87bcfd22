/** Terminal reports of focus and the mouse, which arrive as input although nothing was typed. */
const NOT_TYPING = /^(\x1b\[(I|O|<[\d;]+[Mm]))+$/;

/** Shares a session's input between its user and the mailbox, so that their keys never mix. */
export class Keyboard {
  #usedAt = -Infinity;
  #held: (() => void)[] | undefined;

  get idleForMs(): number {
    return performance.now() - this.#usedAt;
  }

  /** Sends the user's input now, or as soon as a message has been typed. */
  fromUser(input: string, send: () => void): void {
    // An Enter leaves nothing half typed behind.
    if (!NOT_TYPING.test(input)) this.#usedAt = input === '\r' ? -Infinity : performance.now();
    if (this.#held) this.#held.push(send);
    else send();
  }

  async borrow(job: () => Promise<void>): Promise<void> {
    const held: (() => void)[] = (this.#held = []);
    try {
      await job();
    } finally {
      this.#held = undefined;
      for (const send of held) send();
    }
  }
}
