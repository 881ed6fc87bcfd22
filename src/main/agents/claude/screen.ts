import type { Screen } from '../../terminals/terminal-host.ts';
import { failureOf } from '../failures.ts';
import { readNumberedMenu, readPlainMenu } from '../menu.ts';
import type { AskedQuestion, Outcome, Reading } from '../signals.ts';
import { oneLine, withoutBlanks, withoutLast } from '../text.ts';

const RULE = /^─{8,}/;
const INPUT = /^[❯>!](\s|$)/;
/** Beside a command of several lines. */
const GUTTER = /^│ ?/;
/** At the right of a dialog's heading, while others are queued. */
const QUEUE_COUNT = /\s{2,}\d+ of \d+$/;
const CHECKBOX = /^\[(.)\] /;
const CURSOR = /^\s*❯ /;
const SPINNER = /^[·✢✳✶✻✽*] (\S.*…|Waiting for \d+ background)/;
const TURN_FOOTNOTE = /^[·✢✳✶✻✽*] /;
/** Just above the input box: a tip, or a hint at the right edge. */
const NOTICE = /^\s*⎿\s+Tip: |^ {30}/;
/** Stands in for a dialog while the user has just typed. */
const HELD_DIALOG = /^\s+Waiting for permission…/;
const DIALOG_FOOTER = /esc to (cancel|close|exit|go back)|enter to (confirm|select|continue)/i;
const STARTUP_DIALOG =
  /Trust this folder\?|Choose the text style|Select login method|Detected a custom API key|Make auto mode your default/;

function readDialog(lines: string[]): AskedQuestion | undefined {
  const startup = STARTUP_DIALOG.exec(lines.join('\n'))?.[0];
  const hasChoice = lines.slice(-12).some((line) => /^\s*❯ \d\./.test(line));
  if (!startup && !hasChoice && !DIALOG_FOOTER.test(lines.slice(-2).join(' '))) return undefined;

  const dialog = lines.findLastIndex(
    (line, index) => RULE.test(line) && lines.slice(index).some((below) => CURSOR.test(below)),
  );
  const menu = readNumberedMenu(lines, dialog) ?? readPlainMenu(lines, CURSOR, dialog, DIALOG_FOOTER);
  const top = lines.slice(0, menu?.start).findLastIndex((line) => RULE.test(line)) + 1;
  const body = lines
    .slice(top, menu?.start)
    .map((line) => line.trim().replace(GUTTER, '').replace(QUEUE_COUNT, ''));
  const text = body.filter((line) => !line.startsWith('╌'));
  const base = { detail: text.join('\n'), options: menu?.options, selected: menu?.selected };
  if (startup) {
    return {
      ...base,
      kind: 'startup',
      summary: oneLine(text.find((line) => line.includes(startup)) ?? startup),
    };
  }
  if (text.at(-1)?.startsWith('Do you want to')) {
    const framed = body.join('\n').split(/^╌+$/m)[1]?.trim();
    if (framed && text[0]?.startsWith('Bash command')) {
      return { ...base, kind: 'permission', tool: 'Bash', summary: oneLine(`Run ${framed}`), detail: framed };
    }
    const isCutOff = top === 0;
    const summary = oneLine(`${isCutOff ? '… ' : ''}${text.slice(0, 2).join(' ')}`);
    return { ...base, kind: 'permission', summary, isCutOff };
  }
  if (!menu || !/^(Ask\b|[☐←])/.test(text[0] ?? ''))
    return { ...base, kind: 'dialog', summary: oneLine(text[0] ?? 'A dialog is open') };
  const boxes = menu.options.flatMap((option) => CHECKBOX.exec(option)?.[1] ?? []);
  return {
    ...base,
    kind: 'question',
    summary: oneLine(text.slice(1).join(' ')),
    detail: text.slice(1).join('\n'),
    options: menu.options.map((option) => option.replace(CHECKBOX, '')),
    ticked: boxes.length > 0 ? boxes.map((mark) => mark !== ' ') : undefined,
  };
}

/** What the last message above the input box says, if it is an interruption or an error. */
function readOutcome(above: string[]): Outcome | undefined {
  const lines = above.filter((line) => !TURN_FOOTNOTE.test(line));
  const last = lines
    .slice(
      Math.max(
        lines.findLastIndex((line) => /^\s*[●⏺⎿∷❯]/.test(line)),
        0,
      ),
    )
    .join(' ');
  const text = last.replace(/^\s*[●⏺⎿∷]\s*/, '');
  if (text.startsWith('Interrupted')) return { kind: 'interrupted' };
  const isError = /^(API Error|Please run \/login|Not logged in|Invalid API key|You've hit your)/.test(text);
  return isError ? { kind: 'error', failure: failureOf(text) } : undefined;
}

function findInputBox(lines: string[]): {
  top: number;
  bottom: number;
  footer: string[];
  hasInputBox: boolean;
} {
  const bottom = lines.findLastIndex((line) => RULE.test(line));
  const top = lines.slice(0, Math.max(bottom, 0)).findLastIndex((line) => RULE.test(line));
  const footer = lines.slice(bottom + 1);
  const hasInputBox = top >= 0 && INPUT.test(lines[top + 1] ?? '') && !DIALOG_FOOTER.test(footer.join(' '));
  return { top, bottom, footer, hasInputBox };
}

export function outputRows(rows: string[]): string[] {
  const lines = withoutBlanks(rows);
  const { top, hasInputBox } = findInputBox(lines);
  if (!hasInputBox) return withoutLast(lines, DIALOG_FOOTER);
  return withoutLast(lines.slice(0, top), NOTICE).filter((line) => !TURN_FOOTNOTE.test(line));
}

export function readScreen(screen: Screen): Reading | undefined {
  const lines = withoutBlanks(screen.lines);
  const { top, bottom, footer, hasInputBox } = findInputBox(lines);
  if (!hasInputBox) {
    const question = readDialog(lines);
    return question && { phase: 'waiting', question };
  }

  const above = lines.slice(0, top);
  if (HELD_DIALOG.test(above.at(-1) ?? '')) return undefined;
  const lastUnindented = above.findLast((line) => /^\S/.test(line)) ?? '';
  if (footer.some((line) => line.includes('esc to interrupt')) || SPINNER.test(lastUnindented))
    return { phase: 'busy' };
  // In shell mode the `!` is the prompt, and a message would run as a command.
  const draft = lines
    .slice(top + 1, bottom)
    .join('\n')
    .replace(/^[❯>]/, '');
  return { phase: 'idle', outcome: readOutcome(above), draft };
}
