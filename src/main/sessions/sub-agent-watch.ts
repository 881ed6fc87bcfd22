import type { Adapter } from '../agents/adapter.ts';
import type { Signal } from '../agents/signals.ts';

const LOOK_AGAIN_MS = 1000;
const IDLE: Signal = { kind: 'phase', phase: 'idle' };

/** Keeps a session working while a sub-agent outlives its turn, for an agent that reports `idle` meanwhile. */
export class SubAgentWatch {
  readonly #adapter: Adapter;
  readonly #report: (signals: Signal[]) => void;
  readonly #transcripts = new Set<string>();
  #saysIdle = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(adapter: Adapter, report: (signals: Signal[]) => void) {
    this.#adapter = adapter;
    this.#report = report;
  }

  /** A sub-agent's first hook can come after the end of its parent's turn. */
  add(transcriptPath: string): void {
    this.#transcripts.add(transcriptPath);
    if (this.#saysIdle) this.#lookAfter(0);
  }

  /** Call as each report of a phase comes in. */
  noteReport(isIdle: boolean): void {
    clearTimeout(this.#timer);
    this.#saysIdle = isIdle;
  }

  /** The signals, with `busy` in place of an `idle` that is not yet true. */
  async correct(signals: Signal[]): Promise<Signal[]> {
    const isIdle = (signal: Signal): boolean => signal.kind === 'phase' && signal.phase === 'idle';
    if (!signals.some(isIdle)) return signals;
    for (const path of this.#transcripts)
      if (!(await this.#adapter.isSubAgentAtWork?.(path).catch(() => false))) this.#transcripts.delete(path);
    if (this.#transcripts.size === 0) return signals;
    if (this.#saysIdle) this.#lookAfter(LOOK_AGAIN_MS);
    return signals.map((signal) => (isIdle(signal) ? { kind: 'phase', phase: 'busy' } : signal));
  }

  close(): void {
    this.noteReport(false);
  }

  #lookAfter(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#report, ms, [IDLE]);
  }
}
