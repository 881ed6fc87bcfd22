import { SerializeAddon } from '@xterm/addon-serialize';
import { Terminal } from '@xterm/headless';
import { applyUnicodeWidths } from '../../../shared/unicode-widths.ts';
import type { Screen, TerminalSize } from '../terminal-host.ts';
import { answerColourQueries } from './colour-queries.ts';
import { colouredRow } from './coloured-row.ts';
import { unfinishedTail } from './unfinished.ts';

const CSI = '\x1b[';

interface Line {
  resize(cols: number, fill: unknown): void;
  getWidth(col: number): number;
  setCell(col: number, cell: unknown): void;
}

/** What xterm.js knows and does not publish. The contract tests cover each. */
interface Internals {
  /** Parsing at once keeps the state level with the stream, so that a snapshot falls exactly between two reads. */
  writeSync(data: Uint8Array): void;
  buffer: { scrollTop: number; scrollBottom: number };
  buffers: { alt: { lines: { length: number; get(index: number): Line }; getNullCell(): unknown } };
  coreService: { isCursorHidden: boolean };
  coreMouseService: { activeEncoding: string };
}

/** What a program's output adds up to. */
export class ScreenState {
  readonly #terminal: Terminal;
  readonly #internals: Internals;
  readonly #serializer = new SerializeAddon();
  #title = '';
  #unfinished = '';

  /** `answer` gets the replies to the program's queries. */
  constructor(size: TerminalSize, scrollback: number, answer: (reply: string) => void) {
    this.#terminal = new Terminal({ ...size, scrollback, allowProposedApi: true, logLevel: 'off' });
    this.#internals = (this.#terminal as unknown as { _core: Internals })._core;
    applyUnicodeWidths(this.#terminal);
    this.#terminal.loadAddon(this.#serializer);
    this.#terminal.onTitleChange((title) => (this.#title = title));
    this.#terminal.onData(answer);
    answerColourQueries(this.#terminal, answer);
  }

  get size(): TerminalSize {
    return { cols: this.#terminal.cols, rows: this.#terminal.rows };
  }

  get bracketsPaste(): boolean {
    return this.#terminal.modes.bracketedPasteMode;
  }

  write(output: Buffer): void {
    this.#internals.writeSync(output);
    this.#unfinished = unfinishedTail(this.#unfinished + output.toString('latin1'));
  }

  resize({ cols, rows }: TerminalSize): void {
    this.#terminal.resize(cols, rows);
    // xterm.js leaves the alternate screen's rows at their old width, and a snapshot of them would wrap.
    const { alt } = this.#internals.buffers;
    for (let index = 0; index < alt.lines.length; index++) {
      const line = alt.lines.get(index);
      line.resize(cols, alt.getNullCell());
      if (line.getWidth(cols - 1) === 2) line.setCell(cols - 1, alt.getNullCell());
    }
  }

  screen(): Screen {
    const buffer = this.#terminal.buffer.active;
    const lines: string[] = [];
    const joined: string[] = [];
    for (let index = 0; index < this.#terminal.rows; index++) {
      const row = buffer.getLine(buffer.baseY + index)!;
      const text = row.translateToString(true);
      lines.push(text.trimEnd());
      joined.push(row.isWrapped ? (joined.pop() ?? '') + text : text);
    }
    const unwrapped = joined.map((line) => line.trimEnd());
    return {
      lines,
      unwrapped,
      title: this.#title,
      columns: this.#terminal.cols,
      cursor: { row: buffer.cursorY, col: buffer.cursorX },
    };
  }

  colouredLines(): string[] {
    const buffer = this.#terminal.buffer.active;
    const cell = buffer.getNullCell();
    return Array.from({ length: this.#terminal.rows }, (_, row) =>
      colouredRow(buffer.getLine(buffer.baseY + row)!, cell),
    );
  }

  text(colors: boolean): string {
    const { normal, active } = this.#terminal.buffer;
    const lines: string[] = [];
    const cell = active.getNullCell();
    // The alternate screen has no history of its own, and takes the place of the normal screen.
    for (let index = 0; index < normal.length; index++) {
      const row =
        index < normal.baseY ? normal.getLine(index)! : active.getLine(active.baseY + index - normal.baseY)!;
      const text = colors ? colouredRow(row, cell) : row.translateToString(true);
      lines.push(row.isWrapped ? (lines.pop() ?? '') + text : text);
    }
    return lines
      .map((line) => line.trimEnd())
      .join('\n')
      .trimEnd();
  }

  snapshot(withHistory: boolean): Buffer {
    const { buffer, coreService, coreMouseService } = this.#internals;
    const { originMode } = this.#terminal.modes;
    const { cursorX, cursorY } = this.#terminal.buffer.active;
    const hasRegion = buffer.scrollTop > 0 || buffer.scrollBottom < this.#terminal.rows - 1;
    const cursorRow = cursorY - (originMode ? buffer.scrollTop : 0);
    const text = [
      this.#serializer.serialize(withHistory ? {} : { scrollback: 0 }),
      hasRegion ? `${CSI}${buffer.scrollTop + 1};${buffer.scrollBottom + 1}r` : '',
      // Both a scroll region and origin mode send the cursor home.
      hasRegion || originMode || cursorX < this.#terminal.cols
        ? `${CSI}${cursorRow + 1};${cursorX + 1}H`
        : '',
      coreService.isCursorHidden ? `${CSI}?25l` : `${CSI}?25h`,
      coreMouseService.activeEncoding === 'SGR' ? `${CSI}?1006h` : '',
    ].join('');
    return Buffer.concat([Buffer.from(text), Buffer.from(this.#unfinished, 'latin1')]);
  }

  dispose(): void {
    this.#terminal.dispose();
  }
}
