import { existsSync } from 'node:fs';
import type { SignalSource } from '../../shared/session.ts';
import type { Adapter } from '../agents/adapter.ts';
import { parseProgramStatus, type ProgramStatus } from '../agents/program-status.ts';
import type { Outcome, Reading, Signal } from '../agents/signals.ts';
import type { Launch } from '../registry/records.ts';
import type { TerminalHost } from '../terminals/terminal-host.ts';
import { noteConversation } from './conversation.ts';
import { Keyboard } from './keyboard.ts';
import { sessionIdOf } from './launch-plan.ts';
import { lookUpOutcome } from './outcome-lookup.ts';
import { ended, factsOfReading } from './screen-turns.ts';
import { ScreenWatch } from './screen-watch.ts';
import type { Services } from './services.ts';
import type { SpooledHook } from './spool.ts';
import type { Fact, Status } from './status.ts';
import { SubAgentWatch } from './sub-agent-watch.ts';
import { Typist } from './typist.ts';

/** How long an event waits for a hook or the screen to say what is being asked. */
const QUESTION_GRACE_MS = 1000;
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
  readonly typist: Typist;
  readonly #services: Services;
  readonly #screen: ScreenWatch;
  readonly #subAgents: SubAgentWatch;
  readonly #stops: (() => void)[] = [];
  #queue: Promise<void> = Promise.resolve();
  #isFollowing = false;
  #stopFollowingPasteMode: (() => void) | undefined;
  #graceTimer: NodeJS.Timeout | undefined;
  #heldIdle: NodeJS.Timeout | undefined;
  #reportCount = 0;
  #hasHeardHook = false;
  #lookedUpAt = -Infinity;

  constructor(services: Services, launch: Launch, adapter: Adapter, host: TerminalHost) {
    this.sessionId = sessionIdOf(launch.terminalId);
    this.launch = launch;
    this.adapter = adapter;
    this.host = host;
    this.#services = services;
    this.#subAgents = new SubAgentWatch(adapter, (signals) => this.#report(signals));
    this.#screen = new ScreenWatch({
      terminalId: launch.terminalId,
      adapter,
      host,
      status: () => this.#status,
      draft: () => (this.#status?.phase === 'idle' ? this.typist.typed.draft : ''),
      onReading: (reading) => {
        // What a setup script prints may look like a prompt.
        if (launch.setup && existsSync(launch.setup)) return;
        const readAt = performance.now();
        this.#afterHooks(() => this.#applyReading(reading, readAt));
      },
    });
    this.typist = new Typist({
      launch,
      adapter,
      host,
      isAtPrompt: () => this.#status?.phase === 'idle',
      onSubmitted: (text) => adapter.replyInText && this.#apply('user', [{ kind: 'typed', text }]),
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
    if (usesStatus && adapter.conversationOfTitle && !launch.guest) {
      const onTitle = (title: string): void => this.#afterHooks(() => this.#followTitle(title));
      this.#stops.push(host.observe(launch.terminalId, { onTitle }));
    }
    if (usesStatus && adapter.watchStatus && launch.folder) {
      this.#stops.push(adapter.watchStatus({ pid: launch.guest?.pid ?? pid, folder: launch.folder }, report));
    }
    if (adapter.mayReadLines) {
      this.#stopFollowingPasteMode = host.observe(launch.terminalId, { followsPasteMode: true });
      this.#stops.push(this.#stopFollowingPasteMode);
    }
    this.pid = pid;
    this.typist.typed.submitted ||= this.#status?.typed ?? '';
    this.#isFollowing = true;
    this.#afterChange();
  }

  takeHook(hook: SpooledHook): Promise<void> {
    this.#hasHeardHook = true;
    return this.#enqueue(async () => {
      if (this.#services.statuses.hasApplied(this.sessionId, hook.name)) return;
      this.#screen.noteHook();
      const payload = hook.read();
      await this.adapter
        .mendFiles?.(payload)
        .catch((err) =>
          this.#services.log.warn({ err, session: this.sessionId }, 'could not mend a transcript'),
        );
      await this.#applySignals('hook', this.adapter.readHook?.(payload) ?? [], hook);
    });
  }

  /** The agent has taken this message. Its reply is looked for even if no screen shows it at work. */
  expectTurn(text: string): void {
    const { typed } = this.typist;
    if (typed.submitted === text && typed.awaitsTurn) return;
    typed.submitted = text;
    typed.awaitsTurn = true;
    this.#screen.readAgain();
  }

  /** Resolves when every signal that has come in so far is applied. */
  async caughtUp(): Promise<void> {
    this.#afterHooks(() => {});
    await this.#queue;
  }

  /** Reads the screen now. If a dialog is up, the status is brought in line with it. */
  async readScreen(): Promise<Reading | undefined> {
    const reading = await this.#readNow();
    this.#afterHooks(() => {
      if (reading?.phase === 'waiting' && this.#status?.phase === 'waiting')
        this.#apply('screen', [{ kind: 'screen', reading }]);
    });
    await this.#queue;
    return reading;
  }

  onClose(stop: () => void): void {
    this.#stops.push(stop);
  }

  /** Stops following, and resolves when all that has come in is applied. */
  async close(): Promise<void> {
    this.#isFollowing = false;
    for (const stop of this.#stops.splice(0)) stop();
    this.#screen.close();
    this.#subAgents.close();
    clearTimeout(this.#graceTimer);
    clearTimeout(this.#heldIdle);
    this.#services.spool.drain();
    await this.#queue;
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
    if (phase) {
      clearTimeout(this.#heldIdle);
      this.#subAgents.noteReport(phase === 'idle');
    }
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

  async #followTitle(title: string): Promise<void> {
    const { adapter, launch, typist } = this;
    const shown =
      launch.folder && (await adapter.conversationOfTitle?.(title, typist.typed.submitted, launch.folder));
    if (shown) await this.#applySignals('status', [{ kind: 'conversation', ...shown }]);
  }

  async #applySignals(source: SignalSource, signals: Signal[], hook?: SpooledHook): Promise<void> {
    const { registry } = this.#services;
    const { inTurn, hasHooks, phase, reportsPhase = false } = this.#status ?? {};
    const facts: Fact[] = [];
    for (const signal of await this.#subAgents.correct(signals)) {
      if (signal.kind === 'sub-agent') this.#subAgents.add(signal.transcriptPath);
      // Word that no conversation is open can trail the prompt that has just opened one.
      if (signal.kind === 'conversation' && (signal.id !== undefined || !inTurn))
        noteConversation(registry, this.sessionId, signal);
      if (signal.kind === 'ended') {
        if (source === 'hook' || inTurn)
          facts.push({ ...signal, outcome: signal.outcome ?? (await this.#lookUp(true)) ?? signal.fallback });
        continue;
      }
      // With hooks, a turn that goes idle without one was interrupted. Without them, only the transcript can tell.
      const isUntold = signal.kind === 'phase' && signal.phase === 'idle' && !hasHooks && facts.length === 0;
      if (isUntold && inTurn && this.adapter.conversations) facts.push(...ended(await this.#lookUp(true)));
      // A status file may never show a short turn as busy.
      const mayBeMissed = isUntold && !inTurn && phase === 'idle' && this.adapter.watchStatus;
      const missed = mayBeMissed && (await this.#lookUp(reportsPhase));
      if (missed) facts.push({ kind: 'prompted' }, ...ended(missed));
      facts.push(signal);
    }
    this.#apply(source, facts, hook);
    // The spool's file may go only once the conversation that it named is stored.
    if (hook && signals.some(({ kind }) => kind === 'conversation')) await registry.saved().catch(() => {});
  }

  async #applyReading(reading: Reading, readAt: number): Promise<void> {
    const status = this.#status;
    if (!status || (reading.isBlank && status.phase === 'starting' && this.#isResuming)) return;
    // It has stood in the queue behind a hook or the look-up of a turn's end, and may show what came before those.
    const isOvertaken = reading.phase !== status.phase && this.#screen.hasHookSince(readAt);
    if (isOvertaken || readAt < this.#lookedUpAt) return this.#screen.readAgain();
    const facts = await factsOfReading(reading, {
      status,
      typed: this.typist.typed,
      hasTranscript: !!this.adapter.conversations,
      hasHooks: () => status.hasHooks || this.#hasHeardHook,
      lookUp: (waits) => this.#lookUp(waits),
      isBusyNow: () => this.#isBusyNow(),
    });
    if (facts.length > 0) this.#apply('screen', facts);
  }

  /** Unlike `readScreen`, this does not wait for the queue, so a job in the queue can call it. */
  async #readNow(): Promise<Reading | undefined> {
    return this.adapter.readScreen?.(await this.host.screen(this.launch.terminalId));
  }

  async #isBusyNow(): Promise<boolean> {
    const isBusy = (await this.#readNow().catch(() => undefined))?.phase === 'busy';
    // The host may never report this frame, nor the idle one after it as a change.
    if (isBusy) this.#screen.readAgain();
    return isBusy;
  }

  async #lookUp(waits: boolean): Promise<Outcome | undefined> {
    const { submitted: typed, textBefore } = this.typist.typed;
    const outcome = await lookUpOutcome(this.#services, this, { typed, textBefore, waits });
    if (outcome) this.#lookedUpAt = performance.now();
    // An agent's first hook can come during the search. Its hooks, still queued, then tell of this end.
    if (this.adapter.readHook) this.#services.spool.drain();
    return this.#hasHeardHook && !this.#status?.hasHooks ? undefined : outcome;
  }

  #apply(source: SignalSource, facts: Fact[], hook?: SpooledHook): void {
    if (this.#status?.terminalId !== this.launch.terminalId) return;
    for (const fact of facts) {
      if (fact.kind === 'ended') noteConversation(this.#services.registry, this.sessionId, fact);
    }
    if (facts.some(({ kind }) => kind === 'prompted' || kind === 'ended'))
      this.typist.typed.awaitsTurn = false;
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
    // A program asks for bracketed paste by the time that it shows its prompt.
    if (this.#status?.phase === 'idle') this.#stopFollowingPasteMode?.();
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
