import { setTimeout as delay } from 'node:timers/promises';
import type { SignalSource } from '../../shared/session.ts';
import type { Adapter, InputStep } from '../agents/adapter.ts';
import { parseProgramStatus, type ProgramStatus } from '../agents/program-status.ts';
import type { Outcome, Reading, Signal } from '../agents/signals.ts';
import type { Launch } from '../registry/records.ts';
import type { TerminalHost } from '../terminals/terminal-host.ts';
import { noteConversation } from './conversation.ts';
import { requireGuest } from './guest.ts';
import { Keyboard } from './keyboard.ts';
import { sessionIdOf } from './launch-plan.ts';
import { lookUpOutcome } from './outcome-lookup.ts';
import { ScreenWatch } from './screen-watch.ts';
import type { Services } from './services.ts';
import type { SpooledHook } from './spool.ts';
import type { Fact, Status } from './status.ts';
import { TypedText } from './typed-text.ts';

/** How long an event waits for a hook or the screen to say what is being asked. */
const QUESTION_GRACE_MS = 1000;
/** Keys that arrive together can be read as a paste, or act on a dialog that is not yet redrawn. */
const BETWEEN_KEYS_MS = 100;
const PASTE_WAIT = { tries: 100, everyMs: 30 };
/** How long after an Enter a turn may begin without having been seen yet. */
const TURN_START_MS = 3000;
/** An agent that is about to begin a turn by itself is idle for an instant first. */
const FOLLOW_UP_MS = 1000;

/** Gathers the signals of one running program and applies them in order. */
export class Monitor {
  readonly sessionId: string;
  readonly launch: Launch;
  readonly adapter: Adapter;
  readonly host: TerminalHost;
  /** The terminal's first process, once it runs. */
  pid: number | undefined;
  readonly keyboard = new Keyboard();
  readonly #services: Services;
  readonly #screen: ScreenWatch;
  readonly #typed = new TypedText();
  readonly #stops: (() => void)[] = [];
  #queue: Promise<void> = Promise.resolve();
  #isFollowing = false;
  /** Enter was pressed at the prompt. A turn may then be over before any screen shows it as busy. */
  #mayBeInTurn = false;
  #enterAt = -Infinity;
  #graceTimer: NodeJS.Timeout | undefined;
  #heldIdle: NodeJS.Timeout | undefined;
  #reportCount = 0;
  #hasHeardHook = false;
  /** The terminal's text above the prompt before the last message, none of which can be its reply. */
  #textBefore: string | undefined;

  constructor(services: Services, launch: Launch, adapter: Adapter, host: TerminalHost) {
    this.sessionId = sessionIdOf(launch.terminalId);
    this.launch = launch;
    this.adapter = adapter;
    this.host = host;
    this.#services = services;
    this.#screen = new ScreenWatch({
      terminalId: launch.terminalId,
      adapter,
      host,
      status: () => this.#status,
      draft: () => (this.#status?.phase === 'idle' ? this.#typed.draft : ''),
      onReading: (reading) => this.#afterHooks(() => this.#applyReading(reading)),
    });
  }

  /** Begins to follow the program, once it runs. Hooks are taken before that. */
  follow(pid: number, usesStatus: boolean): void {
    const { adapter, host, launch } = this;
    const report = (signals: Signal[]): void => this.#report(signals);
    if (usesStatus && adapter.readProgramStatus) {
      let previous: ProgramStatus | undefined;
      const onProgramStatus = (payload: string): void => {
        const status = parseProgramStatus(payload);
        if (status) report(adapter.readProgramStatus?.(status, previous) ?? []);
        previous = status ?? previous;
      };
      this.#stops.push(host.observe(launch.terminalId, { onProgramStatus }));
    }
    if (usesStatus && adapter.readTitle) {
      let previous: string | undefined;
      const onTitle = (title: string): void => {
        const signals = adapter.readTitle?.(title, previous) ?? [];
        previous = title;
        if (signals.length === 0) return;
        this.#screen.noteHook();
        report(signals);
      };
      this.#stops.push(host.observe(launch.terminalId, { onTitle }));
    }
    if (usesStatus && adapter.watchStatus && launch.folder) {
      this.#stops.push(adapter.watchStatus({ pid: launch.guest?.pid ?? pid, folder: launch.folder }, report));
    }
    this.pid = pid;
    this.#typed.submitted ||= this.#status?.typed ?? '';
    this.#isFollowing = true;
    this.#afterChange();
  }

  takeHook(hook: SpooledHook): Promise<void> {
    this.#hasHeardHook = true;
    return this.#enqueue(async () => {
      if (this.#services.statuses.hasApplied(this.sessionId, hook.name)) return;
      this.#screen.noteHook();
      await this.#applySignals('hook', this.adapter.readHook?.(hook.read()) ?? [], hook);
    });
  }

  /** Sends input as the user would, with the pause that the agent needs after each step. */
  async send(steps: InputStep[]): Promise<void> {
    const { host, launch, adapter } = this;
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
    if (!this.adapter.replyInText) return;
    const text = await this.host.text(this.launch.terminalId, { colors: false });
    this.#textBefore = text.slice(0, text.lastIndexOf('\n') + 1);
  }

  /** Presses Enter on a message that stands at the prompt. */
  async submit(text: string): Promise<void> {
    this.#typed.draft = text;
    await this.send([{ keys: '\r' }]);
  }

  /** The agent has taken this message. Its reply is looked for even if no screen shows it at work. */
  expectTurn(text: string): void {
    if (this.#typed.submitted === text && this.#mayBeInTurn) return;
    this.#typed.submitted = text;
    this.#mayBeInTurn = true;
    this.#screen.readAgain();
  }

  /** Enter was pressed a moment ago, and no signal has yet told what came of it. */
  get mayBeStartingTurn(): boolean {
    return this.#mayBeInTurn && performance.now() - this.#enterAt < TURN_START_MS;
  }

  get hasTypedDraft(): boolean {
    return this.#typed.draft.trim() !== '';
  }

  /** Resolves when every signal that has come in so far is applied. */
  async caughtUp(): Promise<void> {
    this.#afterHooks(() => {});
    await this.#queue;
  }

  /** Reads the screen now. If a dialog is up, the status is brought in line with it. */
  async readScreen(): Promise<Reading | undefined> {
    const reading = this.adapter.readScreen?.(await this.host.screen(this.launch.terminalId));
    this.#afterHooks(() => {
      if (reading?.phase === 'waiting' && this.#status?.phase === 'waiting')
        this.#apply('screen', [{ kind: 'screen', reading }]);
    });
    await this.#queue;
    return reading;
  }

  noteKeys(bytes: Uint8Array): void {
    if (!this.#followsTyping || !this.#typed.addKeys(bytes, this.#status?.phase === 'idle')) return;
    this.#mayBeInTurn = true;
    this.#enterAt = performance.now();
    if (this.adapter.replyInText) this.#apply('user', [{ kind: 'typed', text: this.#typed.submitted }]);
  }

  notePaste(text: string): void {
    if (this.#followsTyping) this.#typed.addText(text);
  }

  onClose(stop: () => void): void {
    this.#stops.push(stop);
  }

  /** Stops following, and resolves when all that has come in is applied. */
  async close(): Promise<void> {
    this.#isFollowing = false;
    for (const stop of this.#stops.splice(0)) stop();
    this.#screen.close();
    clearTimeout(this.#graceTimer);
    clearTimeout(this.#heldIdle);
    this.#services.spool.drain();
    await this.#queue;
  }

  get #followsTyping(): boolean {
    return Boolean(this.adapter.readScreen ?? this.adapter.replyInText);
  }

  get #isResuming(): boolean {
    const session = this.#services.registry.session(this.sessionId);
    return (
      this.launch.leavesStartScreen ??
      Boolean(session?.conversation?.hasHistory || session?.forkedFrom?.conversation)
    );
  }

  get #status(): Status | undefined {
    return this.#services.statuses.get(this.sessionId);
  }

  async #untilTaken(paste: string): Promise<void> {
    const { adapter, host, launch } = this;
    for (let attempt = 0; adapter.hasTakenPaste && attempt < PASTE_WAIT.tries; attempt++) {
      if (adapter.hasTakenPaste(await host.screen(launch.terminalId), paste)) return;
      await delay(PASTE_WAIT.everyMs);
    }
  }

  #enqueue(job: () => Promise<void> | void): Promise<void> {
    const done = this.#queue.then(job);
    this.#queue = done.catch((err) =>
      this.#services.log.error({ err, session: this.sessionId }, 'could not apply a signal'),
    );
    return done;
  }

  #afterHooks(job: () => Promise<void> | void): void {
    if (this.adapter.readHook) this.#services.spool.drain();
    this.#enqueue(job).catch(() => {});
  }

  #report(signals: Signal[]): void {
    const phase = signals.findLast((signal) => signal.kind === 'phase')?.phase;
    if (phase) clearTimeout(this.#heldIdle);
    const report = ++this.#reportCount;
    this.#afterHooks(() => {
      if (phase !== 'idle' || !this.#status?.expectsFollowUp) return this.#applySignals('status', signals);
      if (report < this.#reportCount) return;
      this.#heldIdle = setTimeout(
        () => this.#afterHooks(() => this.#applySignals('status', signals)),
        FOLLOW_UP_MS,
      );
    });
  }

  async #applySignals(source: SignalSource, signals: Signal[], hook?: SpooledHook): Promise<void> {
    const { registry } = this.#services;
    const { inTurn, hasHooks } = this.#status ?? {};
    const facts: Fact[] = [];
    for (const signal of signals) {
      if (signal.kind === 'conversation') noteConversation(registry, this.sessionId, signal);
      if (signal.kind === 'ended') {
        if (source === 'hook' || inTurn)
          facts.push({ ...signal, outcome: signal.outcome ?? (await this.#lookUp(true)) ?? signal.fallback });
        continue;
      }
      // With hooks, a turn that goes idle without one was interrupted. Without them, only the transcript can tell.
      const isUntoldEnd =
        signal.kind === 'phase' && signal.phase === 'idle' && inTurn && !hasHooks && facts.length === 0;
      if (isUntoldEnd && this.adapter.conversations) facts.push(...ended(await this.#lookUp(true)));
      facts.push(signal);
    }
    this.#apply(source, facts, hook);
    // The spool's file may go only once the conversation that it named is stored.
    if (hook && signals.some(({ kind }) => kind === 'conversation')) await registry.saved().catch(() => {});
  }

  async #applyReading(reading: Reading): Promise<void> {
    const status = this.#status;
    if (!status || (reading.isGuess && !this.#mayBeInTurn && status.phase !== 'waiting')) return;
    if (reading.isBlank && status.phase === 'starting' && this.#isResuming) return;
    if (this.#mayBeInTurn && this.#typed.isStillAt(reading.promptLine)) return;
    const facts: Fact[] = [];
    if (reading.phase === 'idle' && !status.reportsPhase && status.inTurn) {
      const isTold = !!reading.outcome || this.#typed.wasInterrupted;
      // It was seen to work on a message, so it has replied, even if the reply cannot be made out.
      const unread =
        !status.hasHooks && !isTold && !this.#typed.wasAnswered && /^[^/]/.test(this.#typed.submitted);
      const outcome =
        (await this.#lookUp(!isTold)) ?? (this.#typed.wasAnswered ? undefined : reading.outcome);
      facts.push(
        ...ended(outcome ?? (unread && !this.#hasHeardHook ? { kind: 'reply', text: '' } : undefined)),
      );
    } else if (reading.phase === 'idle' && !status.reportsPhase && this.#mayBeInTurn && !status.hasHooks) {
      const outcome = await this.#lookUp(!!this.adapter.conversations && /^[^/]/.test(this.#typed.submitted));
      if (outcome) facts.push({ kind: 'prompted' }, ...ended(outcome));
    }
    // The screen can trail the transcript, and show as busy a turn whose end is already told.
    if (facts.length > 0) this.#typed.wasAnswered = true;
    // A turn can reach a dialog, and its end after it, with no screen that shows it as busy.
    const isUnseenTurn = reading.phase === 'waiting' && !status.inTurn && !status.reportsPhase;
    if (facts.length > 0 || (reading.phase !== 'idle' && !isUnseenTurn)) this.#mayBeInTurn = false;
    if (facts.length > 0 || reading.phase !== status.phase || reading.phase === 'waiting') {
      this.#apply('screen', [...facts, { kind: 'screen', reading }]);
    }
  }

  async #lookUp(waits: boolean): Promise<Outcome | undefined> {
    const outcome = await lookUpOutcome(this.#services, this, {
      typed: this.#typed.submitted,
      textBefore: this.#textBefore,
      waits,
    });
    // An agent's first hook can come during the search. Its hooks, still queued, then tell of this end.
    if (this.adapter.readHook) this.#services.spool.drain();
    return this.#hasHeardHook && !this.#status?.hasHooks ? undefined : outcome;
  }

  #apply(source: SignalSource, facts: Fact[], hook?: SpooledHook): void {
    if (this.#status?.terminalId !== this.launch.terminalId) return;
    for (const fact of facts) {
      if (fact.kind === 'ended') noteConversation(this.#services.registry, this.sessionId, fact);
    }
    if (facts.some(({ kind }) => kind === 'prompted' || kind === 'ended')) this.#mayBeInTurn = false;
    const at = hook?.at ?? Date.now();
    this.#services.statuses.apply(
      this.sessionId,
      facts.map((fact) => ({ fact, source, at })),
      hook?.name,
    );
    this.#afterChange();
  }

  #afterChange(): void {
    if (!this.#isFollowing) return;
    this.#screen.update();
    if (this.#status?.question?.isAnnounced !== false) {
      clearTimeout(this.#graceTimer);
      this.#graceTimer = undefined;
      return;
    }
    this.#graceTimer ??= setTimeout(
      () => this.#afterHooks(() => this.#apply('engine', [{ kind: 'grace-over' }])),
      QUESTION_GRACE_MS,
    );
  }
}

const ended = (outcome: Outcome | undefined): Fact[] => (outcome ? [{ kind: 'ended', outcome }] : []);
