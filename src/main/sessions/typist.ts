import { setTimeout as delay } from 'node:timers/promises';
import type { Adapter, InputStep } from '../agents/adapter.ts';
import type { Launch } from '../registry/records.ts';
import type { TerminalHost } from '../terminals/terminal-host.ts';
import { requireGuest } from './guest.ts';
import { TypedText } from './typed-text.ts';

/** Keys that arrive together can be read as a paste, or act on a dialog that is not yet redrawn. */
const BETWEEN_KEYS_MS = 100;
const PASTE_WAIT = { tries: 100, everyMs: 30 };

interface Subject {
  launch: Launch;
  adapter: Adapter;
  host: TerminalHost;
  isAtPrompt(): boolean;
  onSubmitted(text: string): void;
}

/** Types into one running program, and keeps track of what is typed there by anyone. */
export class Typist {
  readonly typed = new TypedText();
  readonly #subject: Subject;
  #isSubmitting = false;

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  /** Sends input as the user would, with the pause that the agent needs after each step. */
  async send(steps: InputStep[]): Promise<void> {
    const { host, launch, adapter } = this.#subject;
    for (const [index, step] of steps.entries()) {
      const followsPaste = index > 0 && 'paste' in (steps[index - 1] ?? {});
      if (index > 0) await delay(followsPaste ? (adapter.pauseBeforeEnterMs ?? 0) : BETWEEN_KEYS_MS);
      if (launch.guest) await requireGuest(launch.guest);
      if ('paste' in step) {
        const text = adapter.adjustMessage?.(step.paste) ?? step.paste;
        this.notePaste(text);
        await host.paste(launch.terminalId, text);
        if (index < steps.length - 1) await this.#untilTaken(text);
      } else {
        this.noteKeys(Buffer.from(step.keys));
        await host.write(launch.terminalId, Buffer.from(step.keys));
      }
    }
  }

  /** Call before a message is typed. */
  async markText(): Promise<void> {
    const { host, launch, adapter } = this.#subject;
    if (!adapter.replyInText) return;
    const text = await host.text(launch.terminalId, { colors: false });
    this.typed.textBefore = text.slice(0, text.lastIndexOf('\n') + 1);
  }

  /** Presses Enter on a message that stands at the prompt. */
  async submit(text: string): Promise<void> {
    if (this.#followsTyping) this.typed.draft = text;
    this.#isSubmitting = true;
    await this.send([{ keys: '\r' }]).finally(() => (this.#isSubmitting = false));
  }

  noteKeys(bytes: Uint8Array): void {
    const { isAtPrompt, onSubmitted } = this.#subject;
    if (!this.#followsTyping || !this.typed.addKeys(bytes, isAtPrompt())) return;
    // The mark is from before an earlier message.
    if (!this.#isSubmitting) this.typed.textBefore = undefined;
    onSubmitted(this.typed.submitted);
  }

  notePaste(text: string): void {
    if (this.#followsTyping) this.typed.addText(text);
  }

  /** What is typed into a plain shell is none of Muster's business. */
  get #followsTyping(): boolean {
    return Boolean(this.#subject.adapter.readScreen ?? this.#subject.adapter.replyInText);
  }

  async #untilTaken(paste: string): Promise<void> {
    const { adapter, host, launch } = this.#subject;
    for (let attempt = 0; adapter.hasTakenPaste && attempt < PASTE_WAIT.tries; attempt++) {
      if (adapter.hasTakenPaste(await host.screen(launch.terminalId), paste)) return;
      await delay(PASTE_WAIT.everyMs);
    }
  }
}
