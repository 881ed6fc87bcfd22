import { openingOf, squash } from '../agents/text.ts';

const MAX_CHARS = 1024 * 1024;
/** How long after an Enter a turn may begin without having been seen yet. */
const TURN_START_MS = 3000;
const KEY = /\x1b(?:\[[0-?]*[ -/]*[@-~]|O?[^])|[^]/gu;
const ENDS_DRAFT = new Set(['\r', '\x03', '\x15']);
const BACKSPACE = '\x7f';

/** Follows what is sent to a terminal, to know when a message was submitted and roughly what it said. */
export class TypedText {
  /** The message that was last submitted at the prompt. */
  submitted = '';
  /** Whether Esc or Ctrl+C was pressed since then. */
  wasInterrupted = false;
  /** Whether the end of its turn has been found. */
  wasAnswered = false;
  /** No signal has yet told what came of it. Its turn may be over before any screen shows it as busy. */
  awaitsTurn = false;
  /** The terminal's text above the prompt before it was typed, none of which can be its reply. */
  textBefore: string | undefined;
  draft = '';
  #submittedAt = -Infinity;

  /** Whether the submitted text is for the model, and not a slash command. */
  get isMessage(): boolean {
    return /^[^/]/.test(this.submitted);
  }

  get mayBeStartingTurn(): boolean {
    return this.awaitsTurn && performance.now() - this.#submittedAt < TURN_START_MS;
  }

  addText(text: string): void {
    if (this.draft.length < MAX_CHARS) this.draft += text;
  }

  /** Whether the submitted message still stands at this prompt, as the program has not yet taken the Enter. */
  isStillAt(promptLine = ''): boolean {
    const opening = openingOf(this.submitted);
    return opening !== '' && squash(promptLine).endsWith(opening);
  }

  /** Returns whether the keys submit a message. An Enter elsewhere than at the prompt answers a dialog. */
  addKeys(bytes: Uint8Array, isAtPrompt: boolean): boolean {
    let submits = false;
    for (const [key] of Buffer.from(bytes).toString().matchAll(KEY)) {
      if (key === '\r' && isAtPrompt) {
        this.submitted = this.draft;
        this.wasInterrupted = false;
        this.wasAnswered = false;
        this.awaitsTurn = true;
        this.#submittedAt = performance.now();
        submits = true;
      }
      if (key === '\x1b' || key === '\x03') this.wasInterrupted = true;
      if (ENDS_DRAFT.has(key)) this.draft = '';
      else if (key === BACKSPACE) this.draft = this.draft.slice(0, -1);
      else if (key === '\n' || key >= ' ') this.addText(key);
    }
    return submits;
  }
}
