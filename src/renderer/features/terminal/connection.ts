import type { IDisposable, Terminal } from '@xterm/xterm';
import { IPC } from '../../../shared/bridge.ts';
import {
  DRAWN_BATCH_BYTES,
  type FromTerminal,
  type OpenTerminal,
  type PortSize,
  RESET,
  type TerminalColours,
  type ToTerminal,
} from '../../../shared/terminal-port.ts';
import { isNeedlessFocusReport } from './queries.ts';

type Drawing = Exclude<FromTerminal, { type: 'closed' }>;

export interface ConnectionEvents {
  onPainted(): void;
  onClosed(reason?: string): void;
}

const encoder = new TextEncoder();

/** The benchmark reads the launch time from this mark. */
let markFirstPaint = (): void => {
  markFirstPaint = () => {};
  requestAnimationFrame(() => performance.mark('usable'));
};

function sameSize(a: PortSize, b: PortSize): boolean {
  return a.cols === b.cols && a.rows === b.rows;
}

/** In one piece, so that no frame shows the blank terminal in between. */
function afterReset(snapshot: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(RESET.length + snapshot.length);
  bytes.set(encoder.encode(RESET));
  bytes.set(snapshot, RESET.length);
  return bytes;
}

/** A paint of the screen alone has fewer line feeds than rows. */
function hasHistory(bytes: Uint8Array, rows: number): boolean {
  let lines = 0;
  return bytes.some((byte) => byte === 0x0a && ++lines >= rows);
}

/** Ties an xterm.js terminal to a running program, for as long as it is in view. */
export class Connection {
  readonly #terminal: Terminal;
  readonly #port: MessagePort;
  readonly #listeners: IDisposable[];
  /** A paint and what came after it, kept back while the user reads further up. The host stops sending meanwhile. */
  #held: Drawing[] = [];
  #size: PortSize;
  #colours?: string;
  #unreported = 0;

  constructor(terminal: Terminal, request: OpenTerminal, events: ConnectionEvents) {
    this.#terminal = terminal;
    this.#size = request.size;
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    port1.onmessage = ({ data }: MessageEvent<FromTerminal>) => {
      if (data.type === 'closed') return events.onClosed(data.reason);
      if (data.type === 'paint') events.onPainted();
      this.#held.push(data);
      this.#drawHeld();
    };
    window.postMessage({ type: IPC.terminal, ...request }, '*', [port2]);
    this.#listeners = [
      terminal.onData((data) => {
        if (!isNeedlessFocusReport(data, request.terminalId))
          this.#post({ type: 'input', bytes: encoder.encode(data) });
      }),
      terminal.onBinary((data) =>
        this.#post({ type: 'input', bytes: Uint8Array.from(data, (byte) => byte.charCodeAt(0)) }),
      ),
      terminal.onScroll(() => this.#held.length > 0 && queueMicrotask(() => this.#drawHeld())),
    ];
  }

  /** The terminal itself takes the new size with the paint that answers this. */
  resize(size: PortSize): void {
    if (sameSize(size, this.#size)) return;
    this.#size = size;
    this.#terminal.scrollToBottom();
    this.#post({ type: 'resize', size });
  }

  setColours({ foreground, background }: TerminalColours): void {
    if (foreground + background === this.#colours) return;
    this.#colours = foreground + background;
    this.#post({ type: 'colours', colours: { foreground, background } });
  }

  paste(text: string): void {
    this.#terminal.scrollToBottom();
    this.#post({ type: 'paste', text });
  }

  close(): void {
    this.#held = [];
    this.#port.onmessage = null;
    this.#port.close();
    for (const listener of this.#listeners) listener.dispose();
  }

  #post(message: ToTerminal): void {
    this.#port.postMessage(message);
  }

  #drawHeld(): void {
    const { viewportY, baseY } = this.#terminal.buffer.active;
    const [first] = this.#held;
    const isReading = first?.type === 'paint' && viewportY < baseY && sameSize(first.size, this.#terminal);
    // The history is what a reader who has scrolled up is after.
    if (isReading && !hasHistory(first.bytes, first.size.rows)) return;
    for (const drawing of this.#held.splice(0)) this.#draw(drawing);
  }

  #draw(drawing: Drawing): void {
    const terminal = this.#terminal;
    const { bytes } = drawing;
    if (drawing.type === 'output')
      return terminal.write(bytes, () => this.#report(bytes.length, DRAWN_BATCH_BYTES));
    // Output that is still queued belongs to the old size.
    let scrolledBy = 0;
    terminal.write('', () => {
      const { viewportY, baseY } = terminal.buffer.active;
      if (sameSize(drawing.size, terminal)) scrolledBy = viewportY - baseY;
      terminal.resize(drawing.size.cols, drawing.size.rows);
    });
    terminal.write(afterReset(bytes), () => {
      if (scrolledBy) terminal.scrollToLine(Math.max(terminal.buffer.active.baseY + scrolledBy, 0));
      markFirstPaint();
      this.#report(bytes.length, 0);
    });
  }

  #report(byteCount: number, threshold: number): void {
    this.#unreported += byteCount;
    if (this.#unreported < threshold) return;
    this.#post({ type: 'drawn', byteCount: this.#unreported });
    this.#unreported = 0;
  }
}
