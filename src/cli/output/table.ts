import { paint, plain, truncate, widthOf, type Color } from './text.ts';

export type Cell = string | { text: string; color?: Color };

const GAP = 2;
/** On a narrow terminal a column is cut no shorter than this. */
const MIN_CELLS = 8;

export interface TableOptions {
  header?: string[];
  /** The columns that may be cut to fit the terminal, by index. A pipe gets them whole. */
  shrinkable?: number[];
}

/** Takes from the widest first. */
function shrink(widths: number[], columns: number[], available: number): void {
  const widthAt = (column: number): number => widths[column] ?? 0;
  for (
    let excess = widths.reduce((sum, width) => sum + width + GAP, -GAP) - available;
    excess > 0;
    excess--
  ) {
    const [widest] = columns.toSorted((a, b) => widthAt(b) - widthAt(a));
    if (widest === undefined || widthAt(widest) <= MIN_CELLS) return;
    widths[widest] = widthAt(widest) - 1;
  }
}

/** Lines up rows. Whatever the cells hold is only displayed. */
export function table(rows: Cell[][], { header, shrinkable = [] }: TableOptions = {}): string {
  const headerRows: Cell[][] = header ? [header.map((text) => ({ text, color: 'dim' }))] : [];
  const lines = [...headerRows, ...rows].map((row) =>
    row.map((cell) =>
      typeof cell === 'string' ? { text: plain(cell) } : { ...cell, text: plain(cell.text) },
    ),
  );
  const widths: number[] = [];
  for (const line of lines) {
    line.forEach(({ text }, column) => (widths[column] = Math.max(widths[column] ?? 0, widthOf(text))));
  }
  if (process.stdout.columns) shrink(widths, shrinkable, process.stdout.columns);

  const format = ({ text, color }: Exclude<Cell, string>, column: number): string => {
    const width = widths[column] ?? 0;
    const shown = truncate(text, width);
    return paint(color, shown) + ' '.repeat(width - widthOf(shown) + GAP);
  };
  return lines.map((line) => line.map(format).join('').trimEnd()).join('\n');
}

/** One labelled value a line. Those that are undefined are left out. */
export function fieldTable(fields: Record<string, Cell | undefined>): string {
  return table(
    Object.entries(fields).flatMap(([label, value]): Cell[][] =>
      value === undefined ? [] : [[{ text: `${label}:`, color: 'dim' }, value]],
    ),
  );
}
