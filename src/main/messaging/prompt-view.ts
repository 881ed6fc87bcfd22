import { hash } from 'node:crypto';
import { isGreyedOut } from '../agents/greyed-text.ts';
import type { Reading } from '../agents/signals.ts';
import { squash } from '../agents/text.ts';
import type { Monitor } from '../sessions/monitor.ts';
import type { Screen } from '../terminals/terminal-host.ts';

const TAIL_CHARS = 24;

/** One look at a session's prompt. */
export interface PromptView {
  screen: Screen;
  /** Changes with any output, and with the cursor. */
  fingerprint: string;
  /** Absent for a screen that the rules do not know, and for a tool that has none. */
  reading: Reading | undefined;
  hasDraft: boolean;
}

export async function viewPrompt({ host, launch, adapter }: Monitor): Promise<PromptView> {
  const screen = await host.screen(launch.terminalId);
  const reading = adapter.readScreen?.(screen);
  const draft = reading?.draft?.trim();
  const hasDraft = !!draft && !isGreyedOut(await host.colouredLines(launch.terminalId), draft);
  return {
    screen,
    reading,
    hasDraft,
    fingerprint: hash('sha1', JSON.stringify([screen.lines, screen.cursor])),
  };
}

/** Whether the text ends where the cursor is, as it does between its paste and its Enter. */
export function endsAtCursor({ screen: { lines, cursor } }: PromptView, text: string): boolean {
  const tail = squash(text.slice(-TAIL_CHARS * 8)).slice(-TAIL_CHARS);
  return !!lines[cursor.row]?.trim() && squash(lines.slice(0, cursor.row + 1).join('')).endsWith(tail);
}
