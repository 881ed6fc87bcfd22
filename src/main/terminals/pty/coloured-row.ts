import type { IBufferCell, IBufferLine } from '@xterm/headless';

const ATTRIBUTES = [
  ['isBold', 1],
  ['isDim', 2],
  ['isItalic', 3],
  ['isUnderline', 4],
  ['isInverse', 7],
  ['isInvisible', 8],
  ['isStrikethrough', 9],
] as const;

/** `base` is 30 for the foreground and 40 for the background. */
function colourCodes(base: number, colour: number, isRgb: boolean): number[] {
  if (isRgb) return [base + 8, 2, colour >> 16, (colour >> 8) & 255, colour & 255];
  if (colour < 8) return [base + colour];
  return colour < 16 ? [base + 52 + colour] : [base + 8, 5, colour];
}

function styleOf(cell: IBufferCell): string {
  if (cell.isAttributeDefault()) return '';
  const codes: number[] = ATTRIBUTES.filter(([has]) => cell[has]()).map(([, code]) => code);
  if (!cell.isFgDefault()) codes.push(...colourCodes(30, cell.getFgColor(), cell.isFgRGB()));
  if (!cell.isBgDefault()) codes.push(...colourCodes(40, cell.getBgColor(), cell.isBgRGB()));
  return `\x1b[${codes.join(';')}m`;
}

/** A row's text with SGR sequences and no others. The serializer's text moves the cursor, so it suits only one width. */
export function colouredRow(row: IBufferLine, cell: IBufferCell): string {
  let end = row.length;
  while (end > 0 && row.getCell(end - 1, cell)!.getCode() === 0) end--;
  let text = '';
  let style = '';
  for (let col = 0; col < end; col++) {
    row.getCell(col, cell);
    if (cell.getWidth() === 0) continue;
    const next = styleOf(cell);
    if (next !== style) text += (style && '\x1b[0m') + next;
    style = next;
    text += cell.getChars() || ' ';
  }
  return text + (style && '\x1b[0m');
}
