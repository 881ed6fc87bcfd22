import { isDeepStrictEqual } from 'node:util';
import type { Adapter } from '../agents/adapter.ts';
import type { Reading } from '../agents/signals.ts';
import type { Screen, TerminalHost } from '../terminals/terminal-host.ts';
import { withQuestionOnScreen } from './questions.ts';
import type { Status } from './status.ts';

const CONFIRM_MS = 100;
/** The screen trails a hook, so it does not overrule one until it has had time to catch up. */
const HOOK_LEAD_MS = 400;

interface Subject {
  terminalId: string;
  adapter: Adapter;
  host: TerminalHost;
  status(): Status | undefined;
  draft(): string;
  onReading(reading: Reading): void;
}

/** One frame between two steps can look idle, and a dialog that is half erased like another. Both are read twice. */
function mayBeInPassing({ phase, question }: Reading, status: Status | undefined): boolean {
  if (phase === 'idle') return true;
  if (!question || !status?.question) return false;
  return withQuestionOnScreen(status, question).question?.id !== status.question.id;
}

/** Runs an adapter's screen rules while they are needed, and passes on the readings that have settled. */
export class ScreenWatch {
  readonly #subject: Subject;
  #stopObserving: (() => void) | undefined;
  #timer: NodeJS.Timeout | undefined;
  #lastHookAt = -Infinity;
  #observed: Screen | undefined;
  #isClosed = false;

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  /** Call after each change of status. An agent that reports its phase is watched only for what a dialog says. */
  update(): void {
    const { adapter, host, terminalId, status } = this.#subject;
    const mayAsk =
      status()?.phase === 'waiting' || (status()?.phase === 'idle' && adapter.hasUnreportedDialogs);
    const isNeeded = !this.#isClosed && adapter.readScreen && (!status()?.reportsPhase || mayAsk);
    if (isNeeded) {
      this.#stopObserving ??= host.observe(terminalId, {
        needsUnwrapped: adapter.readsUnwrapped,
        onScreen: (screen) => this.#consider((this.#observed = screen)),
      });
      return;
    }
    this.#stopObserving?.();
    this.#stopObserving = undefined;
  }

  noteHook(): void {
    this.#lastHookAt = performance.now();
    // If the screen never changes again, it is still compared with what the hook said.
    if (this.#stopObserving) this.#confirmAfter(HOOK_LEAD_MS, undefined);
  }

  hasHookSince(time: number): boolean {
    return this.#lastHookAt > time;
  }

  readAgain(): void {
    if (this.#stopObserving && !this.#timer) this.#confirmAfter(0, undefined);
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.update();
  }

  #consider(screen: Screen, confirming?: Reading): void {
    const { adapter, status, draft, onReading } = this.#subject;
    const reading = this.#stopObserving && adapter.readScreen?.(screen, draft());
    if (!reading) return;
    const phase = status()?.phase;
    const lead = HOOK_LEAD_MS + (phase === 'waiting' ? (adapter.dialogDelayMs ?? 0) : 0);
    const hookLead = reading.phase === phase ? 0 : this.#lastHookAt + lead - performance.now();
    const needsConfirming = confirming?.phase !== reading.phase && mayBeInPassing(reading, status());
    const isStarting = phase === 'starting' || status()?.question?.kind === 'startup';
    const settle = isStarting ? (adapter.startupSettleMs ?? CONFIRM_MS) : CONFIRM_MS;
    const wait = Math.max(hookLead, needsConfirming ? settle : 0);
    if (wait > 0) {
      if (!this.#timer) this.#confirmAfter(wait, reading);
      return;
    }
    clearTimeout(this.#timer);
    this.#timer = undefined;
    onReading(reading);
    // A picker closes without a trace, which is no change to a host that never saw it open.
    if (reading.question?.isUnreported && !isDeepStrictEqual(screen.lines, this.#observed?.lines))
      this.#confirmAfter(CONFIRM_MS, undefined);
  }

  #confirmAfter(ms: number, reading: Reading | undefined): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.#subject.host.screen(this.#subject.terminalId).then(
        (screen) => this.#consider(screen, reading),
        // The next change of the screen brings another reading.
        () => {},
      );
    }, ms);
  }
}
