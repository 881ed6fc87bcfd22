import { setTimeout as delay } from 'node:timers/promises';
import type { InputStep } from '../agents/adapter.ts';
import { openingOf, squash } from '../agents/text.ts';
import type { Monitor } from '../sessions/monitor.ts';
import type { Services } from '../sessions/services.ts';
import { asOneLine, lineInput } from './line-input.ts';
import type { StoredMessage } from './message-store.ts';
import { endsAtCursor, type PromptView, viewPrompt } from './prompt-view.ts';

/** A tool that does not echo shows nothing of a paste, so the wait for it ends. */
const ECHO_WAIT_MS = 2000;
const RECEIPT_WAIT_MS = 15_000;
/** An agent may lay out all of a long message before it tells of it. */
const RECEIPT_WAIT_MS_PER_CHAR = 0.1;
/** An Enter that was dropped is pressed again, after this long and then twice as long. */
const ENTER_AGAIN_MS = 1000;
const CLEAR_LINE = '\x15\x7f';
const MAX_CLEARED_LINES = 200;

/** Types one message into an idle prompt, and follows it until there is evidence of what became of it. */
export class Submission {
  readonly #services: Services;
  readonly #monitor: Monitor;
  readonly #id: string;
  #text: string;
  readonly #closing: AbortSignal;
  /** The screen while the message stood at the prompt. */
  #typed: string | undefined;

  constructor(services: Services, monitor: Monitor, messageId: string) {
    this.#services = services;
    this.#monitor = monitor;
    this.#id = messageId;
    this.#text = services.messages.text(messageId);
    this.#closing = services.closing;
  }

  async begin(before: PromptView): Promise<void> {
    const monitor = this.#monitor;
    const submission = {
      terminalId: monitor.launch.terminalId,
      at: Date.now(),
      screenBefore: before.fingerprint,
    };
    this.#update({ state: 'submitting', submission });
    await monitor.keyboard.borrow(async () => {
      await monitor.typist.markText();
      await monitor.typist.send([await this.#input()]);
      if (this.#message?.isDraft) return this.#update({ state: 'drafted' });
      const pause = monitor.adapter.pauseBeforeEnterMs ?? 0;
      if (this.#awaitsHook && pause === 0 && !monitor.adapter.hasTakenPaste) return this.#pressEnter();
      // The pause counts from when the paste was taken in, which on a busy machine is not when it was sent.
      await this.#untilEchoed(before);
      await delay(pause);
      const view = await viewPrompt(monitor);
      this.#typed = view.fingerprint;
      if (!this.#isAsking(view)) await this.#pressEnter();
    });
    await this.settle();
  }

  /** Also takes up a submission that an engine left unfinished. The text is never pasted a second time. */
  async settle(): Promise<void> {
    const began = performance.now();
    let nextEnterAt = this.#message?.submission?.hasEnter ? ENTER_AGAIN_MS : 0;
    let view: PromptView | undefined;
    for (
      let waitMs = this.#awaitsHook ? 100 : 5;
      await this.#isPendingAfter(waitMs);
      waitMs = Math.min(waitMs * 2, 250)
    ) {
      const previous = view;
      view = await viewPrompt(this.#monitor);
      const elapsed = performance.now() - began;
      if (this.#message?.state !== 'submitting') return;
      const isStanding = this.#isStanding(view);
      if (!isStanding && (await this.#looksTaken(view))) return this.#markTaken();
      if (elapsed > RECEIPT_WAIT_MS + this.#text.length * RECEIPT_WAIT_MS_PER_CHAR)
        return this.#giveUp(isStanding);
      if (isStanding) this.#typed = view.fingerprint;
      if (
        isStanding &&
        elapsed >= nextEnterAt &&
        previous?.fingerprint === view.fingerprint &&
        this.#services.statuses.get(this.#monitor.sessionId)?.phase !== 'waiting'
      ) {
        nextEnterAt = Math.max(elapsed * 2, elapsed + ENTER_AGAIN_MS);
        await this.#pressEnter();
      }
    }
  }

  get #message(): StoredMessage | undefined {
    return this.#services.messages.openFor(this.#monitor.sessionId).find(({ id }) => id === this.#id);
  }

  /** Only `send` passes on a slash or shell command. Those fire no prompt hook. */
  get #isUsersCommand(): boolean {
    return this.#message?.kind === 'send' && /^\s*[/!]/.test(this.#text);
  }

  get #awaitsHook(): boolean {
    return !!this.#services.statuses.get(this.#monitor.sessionId)?.hasHooks && !this.#isUsersCommand;
  }

  #update(changes: Partial<StoredMessage>): void {
    this.#services.messages.update(this.#id, changes);
  }

  async #input(): Promise<InputStep> {
    const { adapter, host, launch, pid } = this.#monitor;
    if (!adapter.mayReadLines || (await host.bracketsPaste(launch.terminalId)))
      return { paste: this.#isUsersCommand ? this.#text : (adapter.asPrompt?.(this.#text) ?? this.#text) };
    // Its echo and its reply are looked for by what was really typed.
    const text = asOneLine(this.#text);
    if (text !== this.#text) this.#services.messages.update(this.#id, {}, { text });
    this.#text = text;
    return lineInput(text, pid);
  }

  /** The message's own words may look like a question to a custom tool's patterns. */
  #isAsking(view: PromptView): boolean {
    return view.reading?.phase === 'waiting' && !endsAtCursor(view, this.#text);
  }

  #isStanding(view: PromptView): boolean {
    if (this.#isAsking(view) || view.fingerprint === this.#message?.submission?.screenBefore) return false;
    return (
      view.fingerprint === this.#typed ||
      view.hasDraft ||
      (!this.#monitor.adapter.conversations && endsAtCursor(view, this.#text))
    );
  }

  /** For a message that no hook will confirm: it was seen at the prompt and has left it, or its echo is there. */
  async #looksTaken(view: PromptView): Promise<boolean> {
    const { submission } = this.#message ?? {};
    if (this.#awaitsHook || !submission?.hasEnter) return false;
    if (this.#typed) return view.fingerprint !== this.#typed;
    if (view.fingerprint === submission.screenBefore) return false;
    const text = await this.#monitor.host.text(submission.terminalId, { colors: false });
    return squash(text.slice(-this.#text.length - 1_000_000)).includes(openingOf(this.#text));
  }

  async #untilEchoed(before: PromptView): Promise<void> {
    const deadline = performance.now() + ECHO_WAIT_MS + this.#text.length / 100;
    for (let waitMs = 2; performance.now() < deadline; waitMs = Math.min(waitMs * 2, 50)) {
      await delay(waitMs);
      const view = await viewPrompt(this.#monitor);
      if (view.fingerprint !== before.fingerprint && (view.hasDraft || endsAtCursor(view, this.#text)))
        return;
    }
  }

  async #pressEnter(): Promise<void> {
    const submission = this.#message?.submission;
    if (!submission || this.#message?.state !== 'submitting') return;
    this.#update({ submission: { ...submission, hasEnter: true } });
    await this.#monitor.typist.submit(this.#text);
  }

  #markTaken(): void {
    const { adapter } = this.#monitor;
    const hasReply = adapter.takesTask && !(adapter.conversations && this.#isUsersCommand);
    this.#update({ state: hasReply ? 'delivered' : 'answered' });
    this.#monitor.expectTurn(this.#text);
  }

  async #giveUp(isStanding: boolean): Promise<void> {
    if (!isStanding) {
      const message =
        'The message was typed, but nothing shows whether the agent took it. It is not sent again: look at the terminal.';
      return this.#update({ state: 'unconfirmed', error: { code: 'UNCONFIRMED', message } });
    }
    // Left in the input box, it would go with the next Enter.
    const lines = Math.min(this.#text.split('\n').length, MAX_CLEARED_LINES);
    await this.#monitor.typist.send([{ keys: CLEAR_LINE.repeat(lines) }]);
    this.#update({
      state: 'failed',
      error: {
        code: 'DELIVERY_FAILED',
        message: 'The message was typed but not submitted: the agent did not take Enter.',
      },
    });
  }

  async #isPendingAfter(ms: number): Promise<boolean> {
    const isPending = (): boolean => this.#message?.state === 'submitting' && !this.#closing.aborted;
    await this.#services.messages.changed.until(() => !isPending(), ms);
    return isPending();
  }
}
