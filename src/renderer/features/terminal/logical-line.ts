import type { IBuffer } from '@xterm/xterm';

/** A line as it was printed, which may wrap over several rows. */
export interface LogicalLine {
  firstRow: number;
  lastRow: number;
  text: string;
}

/** The cells of one row that a piece of text takes. */
export interface Run {
  row: number;
  col: number;
  width: number;
}

/** The line that `row` is part of. `reach` bounds how many rows are read each way. */
export function lineAt(buffer: IBuffer, row: number, reach = Infinity): LogicalLine {
  let firstRow = row;
  let lastRow = row;
  while (firstRow > Math.max(row - reach, 0) && buffer.getLine(firstRow)?.isWrapped) firstRow--;
  while (lastRow < Math.min(row + reach, buffer.length - 1) && buffer.getLine(lastRow + 1)?.isWrapped)
    lastRow++;
  let text = '';
  for (let at = firstRow; at <= lastRow; at++) text += buffer.getLine(at)?.translateToString(true) ?? '';
  return { firstRow, lastRow, text };
}

/** Returns a function that finds the cells of a part of the line. Parts must be asked for from left to right. */
export function locator(buffer: IBuffer, line: LogicalLine): (start: number, end: number) => Run[] {
  const lengthOf = (row: number): number => buffer.getLine(row)?.translateToString(true).length ?? 0;
  const cell = buffer.getNullCell();
  let row = line.firstRow;
  let rowStart = 0;
  let rowEnd = lengthOf(row);

  function runIn(start: number, end: number): Run {
    const cells = buffer.getLine(row)!;
    const run = { row, col: 0, width: 0 };
    for (let col = 0, index = rowStart; index < Math.min(end, rowEnd) && cells.getCell(col, cell);) {
      index += cell.getChars().length || 1;
      col += cell.getWidth() || 1;
      if (index <= start) run.col = col;
      else run.width = col - run.col;
    }
    return run;
  }

  return (start, end) => {
    const runs: Run[] = [];
    for (; row <= line.lastRow; row++, rowStart = rowEnd, rowEnd += lengthOf(row)) {
      if (start < rowEnd) runs.push(runIn(start, end));
      if (end <= rowEnd) break;
    }
    return runs;
  };
}
