import { setTimeout as sleep } from 'node:timers/promises';
import type { TerminalColours } from '../../../shared/terminal-port.ts';
import type { TerminalSize, Viewer, ViewerSink } from '../terminal-host.ts';
import { ViewerFlow } from '../viewer-flow.ts';
import { type Command, paste, resize, sendBytes, setColours, setStream } from './commands.ts';
import type { Pane } from './panes.ts';
import { buildSnapshot, readSnapshot, type Snapshot } from './snapshot.ts';
import type { Lease, ViewerClients } from './viewer-clients.ts';

const REATTACH_MS = 250;

function continuesCharacter(output: Buffer): boolean {
  return ((output[0] ?? 0) & 0xc0) === 0x80;
}

/** Shows one pane through a control client of its own, so that no other pane's output delays its keys. */
export class PaneViewer implements Viewer {
  readonly terminal: Pane;
  readonly #clients: ViewerClients;
  readonly #sink: ViewerSink;
  readonly #flow: ViewerFlow;
  readonly #onClose: () => void;
  #lease?: Lease;
  /** What was typed while the client was being replaced. */
  #unsent: Command[] = [];
  #size: TerminalSize;
  #paintedSize?: TerminalSize;
  /** The last snapshot, until the first output after it. */
  #seam?: Pick<Snapshot, 'atMargin'>;
  #closed = false;

  constructor(
    clients: ViewerClients,
    terminal: Pane,
    size: TerminalSize,
    sink: ViewerSink,
    onClose: () => void,
  ) {
    this.#clients = clients;
    this.terminal = terminal;
    this.#size = size;
    this.#sink = sink;
    this.#onClose = onClose;
    this.#flow = new ViewerFlow(
      {
        pause: () => this.#lease?.client.send([setStream(terminal.pane, 'pause')]),
        resume: () => this.#lease?.client.send([setStream(terminal.pane, 'continue')]),
        requestSnapshot: (withHistory) => this.#requestSnapshot(withHistory),
      },
      sink,
    );
  }

  async attach(): Promise<void> {
    const lease = await this.#clients.lease(this.terminal, {
      output: (_pane, output) => this.#onOutput(output),
      notice: (name, rest) => this.#onNotice(name, rest),
      lost: () => void this.#reattach(),
    });
    if (this.#closed) return lease.release();
    this.#lease = lease;
    const { client } = lease;
    client.batch(() => {
      client.send([resize(this.terminal.pane, this.#size)]);
      client.send(this.#unsent.splice(0));
      this.#flow.restart();
    });
  }

  input(bytes: Uint8Array): void {
    this.#send(sendBytes(this.terminal.pane, bytes));
  }

  paste(text: string): void {
    this.#send(paste(this.terminal.pane, text));
  }

  resize(size: TerminalSize): void {
    this.#size = size;
    this.#lease?.client.send([resize(this.terminal.pane, size)]);
  }

  setColours(colours: TerminalColours): void {
    this.#send([setColours(colours)]);
  }

  acknowledge(byteCount: number): void {
    this.#flow.acknowledge(byteCount);
  }

  repaint(): void {
    this.#flow.repaint();
  }

  /** The terminal is gone. */
  end(): void {
    if (this.#closed) return;
    this.close();
    this.#sink.closed();
  }

  close(): void {
    this.#closed = true;
    this.#flow.close();
    this.#lease?.release();
    this.#lease = undefined;
    this.#onClose();
  }

  #send(commands: Command[]): void {
    if (this.#lease) this.#lease.client.send(commands);
    else this.#unsent = this.#unsent.concat(commands);
  }

  /** Tries until the host finds the terminal gone and ends this viewer. */
  async #reattach(): Promise<void> {
    this.#lease = undefined;
    while (!this.#closed && !this.#lease) {
      await sleep(REATTACH_MS);
      if (!this.#closed) await this.attach().catch(() => {});
    }
  }

  #requestSnapshot(withHistory: boolean): void {
    const { pane } = this.terminal;
    // Pausing first drops what tmux has queued, which the snapshot holds anyway.
    const restart = [setStream(pane, 'pause'), setStream(pane, 'continue')];
    this.#lease?.client.send([...restart, ...readSnapshot(pane, withHistory)], (replies) => {
      if (replies instanceof Error) return;
      const { bytes, size, atMargin } = buildSnapshot(replies.slice(restart.length));
      this.#paintedSize = size;
      this.#seam = { atMargin };
      this.#flow.paint(bytes, size);
    });
  }

  #onOutput(output: Buffer): void {
    // tmux does not tell of half a character, so when a snapshot turns out to have split one, another is taken.
    const torn = this.#seam && (this.#seam.atMargin || continuesCharacter(output));
    this.#seam = undefined;
    if (torn) this.#flow.skip();
    else this.#flow.output(output);
  }

  #onNotice(name: string, rest: string): void {
    if (name === '%pause' && rest === this.terminal.pane) this.#flow.skip();
    if (name !== '%layout-change') return;
    const cell = new RegExp(`(\\d+)x(\\d+),\\d+,\\d+,${this.terminal.pane.slice(1)}(?![\\dx])`).exec(rest);
    const painted = this.#paintedSize;
    if (cell && painted && (Number(cell[1]) !== painted.cols || Number(cell[2]) !== painted.rows))
      this.repaint();
  }
}
