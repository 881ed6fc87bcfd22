import type { InputStep } from '../agents/adapter.ts';
import { isInLineMode } from '../system/line-mode.ts';
import { pasteText } from '../terminals/paste-text.ts';

/** A terminal that edits lines for its program drops what exceeds 1 kB (macOS) or 4 kB (Linux). This many characters fit. */
const PIECE = /[^]{1,250}/gu;
/** After some text, Ctrl+D hands it to the program without ending the line. */
const HAND_OVER = '\x04';

/** Outside a bracketed paste a line end is Enter, and a tab asks for completions. */
export function asOneLine(text: string): string {
  return pasteText(text).replace(/[\r\t]/g, ' ');
}

/** How to type one line, of any length, into a program that takes no pastes. */
export async function lineInput(line: string, pid: number | undefined): Promise<InputStep> {
  const pieces = line.match(PIECE) ?? [];
  // In any other mode Ctrl+D could be taken as a key.
  const needsPieces = pieces.length > 1 && (await isInLineMode(pid));
  return needsPieces ? { keys: pieces.join(HAND_OVER) } : { paste: line };
}
