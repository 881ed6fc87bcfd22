/** Ctrl+Q: plain, and as the kitty keyboard protocol and xterm's modifyOtherKeys spell it. */
const DETACH = /\x11|\x1b\[113(?::\d*)*;(?:5|69|133|197)(?::1)?u|\x1b\[27;5;113~/;
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';
/** A lone Esc is a key, and cannot wait for what may follow. */
const UNFINISHED_START = /\x1b\[(?:20{0,2})?$/;

/** `keys` and `paste` hold one byte in each character. */
export type Typed = { keys: string } | { paste: string } | { detach: true };

/** Splits what the user's terminal sends into keys, pastes and the key that detaches. */
export class KeyReader {
  #held = '';
  #pasted: string | undefined;

  read(chunk: string): Typed[] {
    const typed: Typed[] = [];
    let rest = this.#held + chunk;
    this.#held = '';
    while (rest) {
      const at = rest.indexOf(this.#pasted === undefined ? PASTE_START : PASTE_END);
      const before = at < 0 ? rest : rest.slice(0, at);
      rest = at < 0 ? '' : rest.slice(at + PASTE_START.length);
      if (this.#pasted === undefined) {
        const detachAt = before.search(DETACH);
        this.#held = (at < 0 && UNFINISHED_START.exec(before)?.[0]) || '';
        const keys = before.slice(0, detachAt < 0 ? before.length - this.#held.length : detachAt);
        if (keys) typed.push({ keys });
        if (detachAt >= 0) return [...typed, { detach: true }];
        if (at >= 0) this.#pasted = '';
      } else if (at < 0) {
        this.#held = before.slice(-PASTE_END.length);
        this.#pasted += before.slice(0, -PASTE_END.length);
      } else {
        typed.push({ paste: this.#pasted + before });
        this.#pasted = undefined;
      }
    }
    return typed;
  }
}
