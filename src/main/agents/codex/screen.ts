import type { Screen } from '../../terminals/terminal-host.ts';
import { failureOf } from '../failures.ts';
import { readNumberedMenu } from '../menu.ts';
import type { AskedQuestion, Outcome, Reading } from '../signals.ts';
import { oneLine, withoutBlanks, withoutLast } from '../text.ts';
import { errorText } from './rollout.ts';

const RULE = /^─{8,}/;
const INPUT = /^[›!](\s|$)/;
const STATUS_LINE = /^[•◦] .*\(\d[\dhms ]* • esc to/;
const RIGHT_HINT = /^ {30}/;
const QUEUE_HEADING = /^• (Queued|Messages to be submitted)/;
const DIALOG_FOOTER =
  /\benter (to )?(confirm|continue|select|submit|resume)|\besc (to )?(cancel|confirm|back|close|skip)/i;
const STARTUP_DIALOG =
  /Trust this folder\?|Hooks need review|Choose how you want to use Codex|Try new model|Use session directory|Update available/;
const REPORTED_DIALOG = /Trust this folder\?|Hooks need review/;
const LOCKED_FOOTER = /^ ?r retry f fork/;
const PERMISSION = /^\s*(Would you like to |Do you want to (approve|allow) |Allow the .* MCP server)/;
const QUESTION = /^\s*Question \d+\/\d+/;
/** Where a message of the conversation begins. */
const MESSAGE = /^\S|^\s+(▸ |Worked for )/;

const LOCKED: AskedQuestion = {
  kind: 'startup',
  summary: 'This conversation is open in another app',
  isUnreported: true,
};

/** Without its shortcut, or the description in the next column. */
const labelOf = (option: string): string => option.replace(/\s{2,}.*| \((\w|esc)\)$/, '');

function describeDialog(body: string[], whole: string): AskedQuestion {
  const from = (start: number): string[] => body.slice(start).map((line) => line.trim());
  const question = body.findLastIndex((line) => QUESTION.test(line));
  if (question >= 0) {
    const detail = from(question + 1).join(' ');
    return { kind: 'question', summary: oneLine(detail), detail };
  }
  const permission = body.findLastIndex((line) => PERMISSION.test(line));
  const text = from(Math.max(permission, 0));
  const detail = text.join('\n');
  const command = /^\$ ([^]*)/m.exec(detail)?.[1];
  if (command)
    return { kind: 'permission', tool: 'Bash', summary: oneLine(`Run ${command}`), detail: command };
  if (permission >= 0 || whole.includes('Yes, proceed')) {
    return { kind: 'permission', summary: oneLine(text[0] ?? 'Needs your permission'), detail };
  }
  const startup = STARTUP_DIALOG.exec(whole)?.[0];
  return {
    kind: startup ? 'startup' : 'dialog',
    summary: oneLine(startup ?? text[0] ?? 'A dialog is open'),
    detail,
    isUnreported: !REPORTED_DIALOG.test(whole),
  };
}

function readDialog(lines: string[]): AskedQuestion {
  const menu = readNumberedMenu(
    lines,
    lines.findLastIndex((line) => QUESTION.test(line)),
  );
  const end = menu?.start ?? lines.length - 1;
  const top = lines.slice(0, end).findLastIndex((line) => MESSAGE.test(line)) + 1;
  return {
    ...describeDialog(lines.slice(top, end), lines.slice(top).join('\n')),
    options: menu?.options.map(labelOf),
    selected: menu?.selected,
  };
}

function readOutcome(message: string[]): Outcome | undefined {
  if (!message[0]?.startsWith('■ ')) return undefined;
  const text = message.join(' ').slice(2);
  return text.startsWith('Conversation interrupted')
    ? { kind: 'interrupted' }
    : { kind: 'error', failure: failureOf(errorText(text)) };
}

export function outputRows(rows: string[]): string[] {
  const lines = withoutBlanks(rows).filter((line) => !RULE.test(line));
  if (DIALOG_FOOTER.test(lines.at(-1) ?? '')) return lines.slice(0, -1);
  const top = lines.findLastIndex((line) => /^\S/.test(line));
  const above = INPUT.test(lines[top] ?? '') ? withoutLast(lines.slice(0, top), RIGHT_HINT) : lines;
  const last = above.findLastIndex((line) => MESSAGE.test(line));
  const output = STATUS_LINE.test(above[last] ?? '') ? above.slice(0, last) : above;
  return output.filter((line) => !/^[\s▸]+Worked for /.test(line));
}

export function readScreen(screen: Screen): Reading | undefined {
  // The input box is framed by rules, or shaded where Codex knows the terminal's colours.
  const unframed = screen.lines.map((line) => (RULE.test(line) ? '' : line.trimEnd()));
  const paragraphs = unframed.join('\n').trimEnd().split('\n\n');
  const footer = paragraphs.at(-1)?.replace(/\s+/g, ' ') ?? '';
  const lines = withoutBlanks(unframed);
  // A prompt that was sent this early is held, and runs once Codex is up.
  if (footer.includes('Waiting for startup')) return { phase: 'busy' };
  if (LOCKED_FOOTER.test(footer)) return { phase: 'waiting', question: LOCKED };
  if (DIALOG_FOOTER.test(footer)) return { phase: 'waiting', question: readDialog(lines) };
  const top = lines.findLastIndex((line) => /^\S/.test(line));
  if (!INPUT.test(lines[top] ?? '') || top === lines.length - 1) return undefined;

  const above = lines.slice(0, top).filter((line) => !QUEUE_HEADING.test(line));
  const last = above.findLastIndex((line) => MESSAGE.test(line));
  if (footer.includes('esc to interrupt') || STATUS_LINE.test(above[last] ?? '')) return { phase: 'busy' };
  // An error's lines are not indented when it wraps.
  const start = above.findLastIndex((line) => /^[■•›] /.test(line));
  // In shell mode the `!` stays in the draft, as a message would run as a command.
  const input = paragraphs
    .slice(0, -1)
    .join('\n\n')
    .match(/^[›!](?![^]*^\S)[^]*/m)?.[0];
  const draft = input?.replace(/^›( Ask Codex to do anything\s*$)?/, '').trim();
  return { phase: 'idle', outcome: readOutcome(above.slice(Math.max(start, 0))), draft };
}
