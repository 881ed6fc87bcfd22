import { MusterError } from '../../shared/errors.ts';
import type { FromHost, ToHost } from '../../shared/link-wire.ts';
import type { TerminalColours } from '../../shared/terminal-port.ts';
import { sessionIdOf } from '../sessions/launch-plan.ts';
import type { TerminalSize, Viewer, ViewerSink } from '../terminals/terminal-host.ts';

/** A host that keeps to the flow control stays far below this. */
const MAX_UNDRAWN_BYTES = 128 * 1024 * 1024;

interface Shown {
  terminalId: string;
  size: TerminalSize;
  colours?: TerminalColours;
  sink: ViewerSink;
  undrawn: number;
  /** Until the host has first answered. */
  opening?: PromiseWithResolvers<void>;
}

/** The terminals that are shown over one link. They outlast a lost connection, and are painted again after it. */
export class LinkTerminals {
  readonly #shown = new Map<number, Shown>();
  readonly #send: (frame: ToHost) => void;
  #count = 0;

  /** `send` drops what it is given while the link is down: keys that arrive late could answer another question. */
  constructor(send: (frame: ToHost) => void) {
    this.#send = send;
  }

  async view(terminalId: string, size: TerminalSize, sink: ViewerSink): Promise<Viewer> {
    const terminal = ++this.#count;
    const opening = Promise.withResolvers<void>();
    const shown: Shown = { terminalId, size, sink, opening, undrawn: 0 };
    this.#shown.set(terminal, shown);
    this.#open(terminal, shown);
    await opening.promise;
    return {
      input: (bytes) => this.#send({ terminal, send: { base64: Buffer.from(bytes).toString('base64') } }),
      paste: (paste) => this.#send({ terminal, send: { paste } }),
      resize: (wanted) => this.#send({ terminal, send: { size: (shown.size = wanted) } }),
      setColours: (colours) => this.#send({ terminal, send: { colours: (shown.colours = colours) } }),
      acknowledge: (drawn) => {
        shown.undrawn -= drawn;
        this.#send({ terminal, drawn });
      },
      close: () => this.#close(terminal),
    };
  }

  reopen(): void {
    for (const [terminal, shown] of this.#shown) this.#open(terminal, shown);
  }

  receive(frame: Extract<FromHost, { terminal: number }>): void {
    const { terminal } = frame;
    const shown = this.#shown.get(terminal);
    if (!shown) return;
    if ('closed' in frame) return this.#end(terminal, shown, new MusterError('NOT_FOUND', frame.closed));
    if ('opened' in frame) {
      shown.opening?.resolve();
      shown.opening = undefined;
      return;
    }
    for (const { type, base64, size } of frame.drawings) {
      const bytes = Buffer.from(base64, 'base64');
      shown.undrawn += bytes.length;
      if (shown.undrawn > MAX_UNDRAWN_BYTES)
        return this.#end(terminal, shown, new MusterError('LIMIT_REACHED', 'The host sent too much.'));
      if (type === 'paint') shown.sink.paint(bytes, size ?? shown.size);
      else shown.sink.write(bytes);
    }
  }

  endAll(error: MusterError): void {
    for (const [terminal, shown] of this.#shown) this.#end(terminal, shown, error);
  }

  #open(terminal: number, { terminalId, size, colours }: Shown): void {
    this.#send({ terminal, open: { session: sessionIdOf(terminalId), terminalId, size } });
    if (colours) this.#send({ terminal, send: { colours } });
  }

  #close(terminal: number): void {
    if (this.#shown.delete(terminal)) this.#send({ terminal, close: true });
  }

  #end(terminal: number, { opening, sink }: Shown, error: MusterError): void {
    this.#close(terminal);
    if (opening) opening.reject(error);
    else sink.closed();
  }
}
