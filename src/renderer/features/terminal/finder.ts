import type { IDisposable, IMarker, Terminal } from '@xterm/xterm';
import { Paced } from '../../../shared/paced.ts';
import { lineAt, locator, type LogicalLine, type Run } from './logical-line.ts';

/** The search stops at the newest this many. */
export const MAX_MATCHES = 10_000;
const REFRESH_MS = 250;
const COLOURS = {
  match: { backgroundColor: '#f5d78e', foregroundColor: '#1a1b20' },
  current: { backgroundColor: '#ff9632', foregroundColor: '#1a1b20' },
};

interface Match {
  line: LogicalLine;
  start: number;
  end: number;
}

/** Matches are counted from the newest. */
export interface Found {
  index: number;
  count: number;
}

function matchesIn(line: LogicalLine, pattern: RegExp): Match[] {
  if (line.text.search(pattern) === -1) return [];
  return [...line.text.matchAll(pattern)]
    .filter(([text]) => text !== '')
    .map(({ 0: text, index }) => ({ line, start: index, end: index + text.length }));
}

/**
 * Searches a terminal from its end upwards. The search addon counts from the top, counts overlapping matches,
 * and updates only after a silence, which a working agent never leaves.
 */
export class Finder {
  readonly #terminal: Terminal;
  readonly #onFound: (found: Found) => void;
  readonly #listeners: IDisposable[];
  readonly #refresh = new Paced(async () => this.#catchUp(), REFRESH_MS);
  #pattern?: RegExp;
  /** Newest first, as far as they have been read since the last output. */
  #lines: LogicalLine[] = [];
  #isStale = false;
  #matches: Match[] = [];
  #index = 0;
  /** Follows the current match's line while the history moves. */
  #anchor?: { marker: IMarker; start: number };
  #marks: IDisposable[] = [];

  constructor(terminal: Terminal, onFound: (found: Found) => void) {
    this.#terminal = terminal;
    this.#onFound = onFound;
    const outdate = (): void => {
      this.#lines = [];
      this.#isStale = true;
      this.#refresh.request();
    };
    let frame = 0;
    const markSoon = (): void => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(() => this.#mark());
    };
    this.#listeners = [
      terminal.onWriteParsed(outdate),
      terminal.onResize(outdate),
      terminal.onWriteParsed(markSoon),
      terminal.onScroll(markSoon),
      { dispose: () => cancelAnimationFrame(frame) },
    ];
  }

  /** Goes to the last match in view, or the nearest above. The pattern must be global. */
  search(pattern: RegExp | undefined): void {
    this.#pattern = pattern;
    this.#scan();
    const bottom = this.#terminal.buffer.active.viewportY + this.#terminal.rows;
    const nearest = this.#matches.findIndex(({ line }) => line.firstRow < bottom);
    this.#choose(nearest === -1 ? this.#matches.length - 1 : nearest);
    this.#reveal();
  }

  /** 1 goes up, to an older match. */
  step(by: 1 | -1): void {
    this.#catchUp();
    const count = this.#matches.length;
    if (count === 0) return;
    this.#choose((this.#index + by + count) % count);
    this.#reveal();
  }

  selectCurrent(): void {
    this.#catchUp();
    const runs = this.#currentRuns();
    const [first, last] = [runs[0], runs.at(-1)];
    if (!first || !last) return;
    const length = (last.row - first.row) * this.#terminal.cols + last.col + last.width - first.col;
    this.#terminal.select(first.col, first.row, length);
  }

  dispose(): void {
    this.#refresh.cancel();
    for (const held of [...this.#listeners, ...this.#marks]) held.dispose();
    this.#anchor?.marker.dispose();
  }

  #scan(): void {
    const buffer = this.#terminal.buffer.active;
    this.#isStale = false;
    this.#matches = [];
    for (let at = 0, row = buffer.length - 1; this.#pattern && row >= 0; at++) {
      const line = (this.#lines[at] ??= lineAt(buffer, row));
      for (const match of matchesIn(line, this.#pattern).reverse())
        if (this.#matches.push(match) === MAX_MATCHES) return;
      row = line.firstRow - 1;
    }
  }

  #catchUp(): void {
    if (!this.#isStale) return;
    this.#scan();
    const same = this.#matches.findIndex((match) => this.#isCurrent(match));
    this.#choose(same === -1 ? Math.min(this.#index, this.#matches.length - 1) : same);
  }

  #isCurrent({ line, start }: Match): boolean {
    return line.firstRow === this.#anchor?.marker.line && start === this.#anchor.start;
  }

  #choose(index: number): void {
    this.#index = Math.max(index, 0);
    const match = this.#matches[index];
    this.#anchor?.marker.dispose();
    this.#anchor = match && { marker: this.#markerAt(match.line.firstRow), start: match.start };
    this.#onFound({ index: this.#index, count: this.#matches.length });
    this.#mark();
  }

  #currentRuns(): Run[] {
    const match = this.#matches[this.#index];
    return match ? locator(this.#terminal.buffer.active, match.line)(match.start, match.end) : [];
  }

  #reveal(): void {
    const { rows, buffer } = this.#terminal;
    const [run] = this.#currentRuns();
    // The top rows lie under the find bar.
    if (run && (run.row < buffer.active.viewportY + 3 || run.row >= buffer.active.viewportY + rows))
      this.#terminal.scrollToLine(Math.max(run.row - Math.floor(rows / 2), 0));
  }

  #markerAt(row: number): IMarker {
    const { baseY, cursorY } = this.#terminal.buffer.active;
    return this.#terminal.registerMarker(row - baseY - cursorY);
  }

  /** Only what is in view is marked, so the cost does not grow with the number of matches. */
  #mark(): void {
    for (const mark of this.#marks.splice(0)) mark.dispose();
    const buffer = this.#terminal.buffer.active;
    const [top, bottom] = [buffer.viewportY, buffer.viewportY + this.#terminal.rows];
    for (let row = top; this.#pattern && row < bottom;) {
      const line = lineAt(buffer, row);
      const locate = locator(buffer, line);
      for (const match of matchesIn(line, this.#pattern)) {
        const colours = this.#isCurrent(match) ? COLOURS.current : COLOURS.match;
        for (const run of locate(match.start, match.end).filter(
          (run) => run.row >= top && run.row < bottom,
        )) {
          const marker = this.#markerAt(run.row);
          this.#terminal.registerDecoration({
            marker,
            x: run.col,
            width: run.width,
            layer: 'top',
            ...colours,
          });
          this.#marks.push(marker);
        }
      }
      row = line.lastRow + 1;
    }
  }
}
