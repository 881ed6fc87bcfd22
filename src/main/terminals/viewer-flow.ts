import { DRAWN_BATCH_BYTES } from '../../shared/terminal-port.ts';
import type { TerminalSize, ViewerSink } from './terminal-host.ts';

/** Output that a viewer may have left to draw before it counts as behind. */
const MAX_UNDRAWN_BYTES = 512 * 1024;
/** Nobody reads output faster than this, and passing it on would take processor time from the program. */
const STREAM_BYTES_PER_MS = 1024;
const BURST_BYTES = 256 * 1024;
/** The burst allowed right after a flood: enough to learn whether it goes on. */
const PROBE_BYTES = 16 * 1024;
/** A paint costs the window some 25 ms without a GPU, so a flood gets few. */
const FLOOD_FRAME_MS = 250;
/** Between those paints the stream is tried this often, and a silence of this length means that the flood is over. */
const LISTEN_MS = 20;
/** The history waits this long, so that neither a flood nor a quick run through sessions pays for it. */
const HISTORY_DELAY_MS = 200;

export interface FlowSource {
  /** Stops the stream. The program runs on. */
  pause(): void;
  resume(): void;
  /** Takes a snapshot and streams from exactly there on. The source answers with `ViewerFlow.paint`. */
  requestSnapshot(withHistory: boolean): void;
}

/** Decides when a viewer gets the stream, and when a snapshot in its place. */
export class ViewerFlow {
  readonly #source: FlowSource;
  readonly #sink: Omit<ViewerSink, 'closed'>;
  #streaming = false;
  #closed = false;
  #awaited?: 'screen' | 'history';
  #wanted?: 'screen' | 'history';
  #timer?: NodeJS.Timeout;
  #calmTimer?: NodeJS.Timeout;
  #listening = false;
  #sent = 0;
  #drawn = 0;
  #sentAtPaint = 0;
  #allowance = BURST_BYTES;
  #allowanceAt = 0;

  constructor(source: FlowSource, sink: Omit<ViewerSink, 'closed'>) {
    this.#source = source;
    this.#sink = sink;
  }

  /** Paints the screen as soon as the viewer is ready, and the history after it. */
  repaint(): void {
    this.#want('screen', 0);
  }

  /** The source has lost its stream, and any snapshot it owed. */
  restart(): void {
    this.#streaming = false;
    this.#awaited = undefined;
    this.repaint();
  }

  paint(snapshot: Uint8Array, size: TerminalSize): void {
    if (this.#closed) return;
    const painted = this.#awaited;
    this.#awaited = undefined;
    this.#streaming = true;
    this.#allowanceAt = performance.now();
    this.#sent += snapshot.length;
    this.#sentAtPaint = this.#sent;
    if (painted === 'screen' && !this.#wanted) this.#want('history', HISTORY_DELAY_MS);
    this.#sink.paint(snapshot, size);
  }

  output(bytes: Uint8Array): void {
    if (this.#listening) this.#waitForCalm();
    if (!this.#streaming) return;
    const now = performance.now();
    const earned = (now - this.#allowanceAt) * STREAM_BYTES_PER_MS;
    this.#allowance = Math.min(BURST_BYTES, this.#allowance + earned) - bytes.length;
    this.#allowanceAt = now;
    const undrawn = this.#sent - Math.max(this.#drawn, this.#sentAtPaint);
    if (this.#allowance < 0 || undrawn > MAX_UNDRAWN_BYTES) return this.skip();
    this.#sent += bytes.length;
    this.#sink.write(bytes);
  }

  /** Gives up on the stream for a moment. */
  skip(): void {
    this.#streaming = false;
    this.#allowance = PROBE_BYTES;
    // A snapshot that is on its way has already restarted the stream, and makes up for what is dropped until then.
    if (this.#awaited) return;
    this.#want('screen', FLOOD_FRAME_MS);
    this.#waitForCalm();
  }

  acknowledge(byteCount: number): void {
    this.#drawn += byteCount;
    this.#requestIfDue();
  }

  close(): void {
    this.#closed = true;
    this.#streaming = false;
    clearTimeout(this.#timer);
    this.#stopListening();
  }

  #waitForCalm(): void {
    this.#stopListening();
    this.#source.pause();
    // A viewer that is behind asks for no paint until it has caught up, however calm the program is.
    if (!this.#timer) return;
    this.#calmTimer = setTimeout(() => {
      this.#listening = true;
      this.#source.resume();
      this.#calmTimer = setTimeout(() => this.repaint(), LISTEN_MS);
    }, LISTEN_MS);
  }

  #stopListening(): void {
    clearTimeout(this.#calmTimer);
    this.#listening = false;
  }

  #want(snapshot: 'screen' | 'history', delayMs: number): void {
    if (this.#closed) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#wanted = snapshot;
    if (delayMs === 0) return this.#requestIfDue();
    this.#timer = setTimeout(() => this.#want(snapshot, 0), delayMs);
  }

  #requestIfDue(): void {
    if (!this.#wanted || this.#timer || this.#awaited || this.#closed) return;
    if (this.#drawn < this.#sentAtPaint || this.#sent - this.#drawn > DRAWN_BATCH_BYTES) return;
    this.#stopListening();
    this.#awaited = this.#wanted;
    this.#wanted = undefined;
    this.#source.requestSnapshot(this.#awaited === 'history');
  }
}
