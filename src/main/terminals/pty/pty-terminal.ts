import { EventEmitter } from 'node:events';
import { readSync } from 'node:fs';
import { type IPty, spawn } from 'node-pty';
import { scanOutput } from '../output-scan.ts';
import { pasteText } from '../paste-text.ts';
import type { TerminalExit, TerminalInfo, TerminalSize, TerminalSpec } from '../terminal-host.ts';
import { ScreenState } from './screen-state.ts';

/** What node-pty has on Linux and macOS beyond its typings. */
interface UnixPty extends IPty {
  fd: number;
  setEncoding(encoding: BufferEncoding): void;
  on(event: 'end' | 'close', listener: () => void): void;
  destroy(): void;
}

interface Events {
  output: [Buffer];
  status: [payload: string];
  title: [title: string];
  resize: [];
  exit: [TerminalExit];
  dispose: [];
}

/** One program, its pty and its screen. */
export class PtyTerminal extends EventEmitter<Events> {
  readonly info: TerminalInfo;
  readonly state: ScreenState;
  readonly #pty: UnixPty;
  readonly #scan = scanOutput((kind, payload) => this.emit(kind, payload));
  /** Once it has closed, its descriptor may belong to another terminal. */
  #ptyOpen = true;

  constructor({ id, argv: [program = '', ...args], cwd, env, size, scrollback }: TerminalSpec) {
    super();
    this.setMaxListeners(0);
    this.state = new ScreenState(size, scrollback, (reply) => this.write(Buffer.from(reply)));
    // Only a pty that is opened for UTF-8 erases whole characters. Latin-1 then hands the bytes over unchanged.
    this.#pty = spawn(program, args, { cwd, env, ...size }) as UnixPty;
    this.#pty.setEncoding('latin1');
    this.info = { id, pid: this.#pty.pid };
    this.#pty.onData((text) => this.#onOutput(Buffer.from(text, 'latin1')));
    this.#pty.on('end', () => this.#readRest());
    this.#pty.on('close', () => (this.#ptyOpen = false));
    this.#pty.onExit(({ exitCode, signal }) => {
      this.#ptyOpen = false;
      this.info.exit = signal ? { signal } : { code: exitCode };
      this.emit('exit', this.info.exit);
    });
  }

  write(bytes: Buffer): void {
    if (this.#ptyOpen) this.#pty.write(bytes);
  }

  paste(text: string): void {
    const pasted = pasteText(text);
    if (pasted) this.write(Buffer.from(this.state.bracketsPaste ? `\x1b[200~${pasted}\x1b[201~` : pasted));
  }

  resize(size: TerminalSize): void {
    const { cols, rows } = this.state.size;
    if (size.cols === cols && size.rows === rows) return;
    this.state.resize(size);
    if (this.#ptyOpen) this.#pty.resize(size.cols, size.rows);
    this.emit('resize');
  }

  dispose(): void {
    if (this.#ptyOpen) this.#pty.destroy();
    this.#ptyOpen = false;
    this.emit('dispose');
    this.removeAllListeners();
    this.state.dispose();
  }

  #onOutput(output: Buffer): void {
    this.state.write(output);
    if (this.listenerCount('status') + this.listenerCount('title') > 0) this.#scan(output);
    this.emit('output', output);
  }

  /** Node takes a hang-up for the end of the output, although the pty may still hold the program's last words. */
  #readRest(): void {
    this.#ptyOpen = false;
    for (;;) {
      const output = Buffer.allocUnsafe(4096);
      let length = 0;
      try {
        length = readSync(this.#pty.fd, output);
      } catch {
        // Linux ends a pty's output with an error.
      }
      if (length === 0) return;
      this.#onOutput(output.subarray(0, length));
    }
  }
}
