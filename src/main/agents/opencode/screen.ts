import type { Screen } from '../../terminals/terminal-host.ts';
import { failureOf } from '../failures.ts';
import type { AskedQuestion, Outcome, Reading } from '../signals.ts';
import { oneLine, withoutBlanks } from '../text.ts';

export const OWN_WORDS = 'Type your own answer';
export const SEVERAL = '(select all that apply)';
export const CONFIRM = 'Confirm';

const BAR = /^\s*┃/;
const BOX_BOTTOM = /^\s*╹/;
const MENU_ROW = /^\s*┃ \S.*┃$/;
const OPTION = /^(\d+)\. (?:\[.\] )?(.*?)(?: ✓)?$/;
const BUSY = /^\s*(?:[⬝■]|\[⋯\])|\besc (again to )?interrupt\b/;
const LONG_RETRY = /^[\s⬝■]*(.*?)\s*\[retrying in (?:\d+[mh]|~)/;
const START_SCREEN = /┃ {2}Ask anything|█▀▀█ █▀▀█/;
const HINT = /^Ask anything… "[^]*/;
const TURN_FOOTNOTE = /^ {5}▣ (?!.*· interrupted$)/;
const SIDEBAR_MARK = /• OpenCode \S+$/;
const MODAL_TITLE = /(?:^| {2})(\S+(?: \S+)*) {3,}esc(?: {2}|$)/;
const STARTUP_MODAL = /^(Connect a provider|Select model|Update Available)/i;

const inner = (line: string): string => line.replace(BAR, '').trim();

/** A wide pane has a sidebar, whose last line starts in its first column. */
function withoutSidebar(lines: string[]): string[] {
  const marked = lines.slice(-4).findLast((line) => SIDEBAR_MARK.test(line));
  const column = marked?.search(SIDEBAR_MARK);
  if (column === undefined) return lines;
  return lines.map((line) => line.slice(0, column).trimEnd());
}

/** The lines with a bar at their left that end just above the line `end`. */
function blockAbove(lines: string[], end: number): string[] {
  return lines.slice(lines.slice(0, end).findLastIndex((line) => !BAR.test(line)) + 1, end);
}

/** Pickers and alerts lie over everything else, a quarter of the way down. */
function readModal(lines: string[]): AskedQuestion | undefined {
  const top = Math.floor(lines.length / 4);
  const [, title] = lines.slice(top, top + 3).flatMap((line) => MODAL_TITLE.exec(line) ?? []);
  return title
    ? { kind: STARTUP_MODAL.test(title) ? 'startup' : 'dialog', summary: title, isUnreported: true }
    : undefined;
}

function readPermission(text: string[], lines: string[]): AskedQuestion | undefined {
  const row = lines.findLastIndex((line) => /┃\s+Allow once\s+Allow always/.test(line));
  const body = text.slice(
    1,
    text.findLastIndex((line) => line.startsWith('Allow once')),
  );
  if (row < 0) return undefined;
  const command = body[0]?.endsWith('Shell command') && body.slice(1).join('\n').replace(/^\$ /, '');
  // The dialog is drawn a moment before its command.
  if (command === '') return undefined;
  return {
    kind: 'permission',
    options: ['Allow once', 'Allow always', 'Reject'],
    firstOptionAt: { row, col: lines[row]?.indexOf('Allow once') ?? 0 },
    ...(command
      ? { tool: 'bash', summary: oneLine(`Run ${command}`), detail: command }
      : { summary: oneLine(body[0]?.replace(/^\S /, '') ?? 'Permission required'), detail: body.join('\n') }),
  };
}

function readQuestion(block: string[], text: string[]): AskedQuestion {
  const hasTabs = text.slice(-2).some((line) => line.includes('⇆'));
  // An option's description is indented further.
  const rows = block.filter((line) => /^\s*┃ {2}\S/.test(line)).map(inner);
  const first = rows.findLastIndex((line) => line.startsWith('1. '));
  if (hasTabs && text[1] === 'Review') {
    return {
      kind: 'question',
      summary: 'Submit these answers?',
      detail: text.slice(2, -1).join('\n'),
      options: ['Submit'],
    };
  }
  const detail = rows.slice(0, Math.max(first, 0)).join(' ');
  const options = rows.slice(Math.max(first, 0)).flatMap((line) => OPTION.exec(line)?.[2] ?? []);
  return { kind: 'question', summary: oneLine(detail), detail, options };
}

/** A request takes the place of the input box. */
function readRequest(lines: string[]): AskedQuestion | undefined {
  const block = blockAbove(lines, lines.findLastIndex((line) => line.trim() !== '') + 1);
  const text = withoutBlanks(block.map(inner));
  if (text[0] === '△ Permission required') return readPermission(text, lines);
  if (text[0] === '△ Always allow' || text[0] === '△ Reject permission') {
    // The second step of a request that is already known.
    return { kind: 'permission', summary: text[0].slice(2), options: [CONFIRM], isVague: true };
  }
  return /esc\s+dismiss/.test(text.slice(-2).join(' ')) ? readQuestion(block, text) : undefined;
}

/** Errors are left to the transcript: on screen they look just like a prompt or a tool's output. */
function readOutcome(above: string[]): Outcome | undefined {
  const last = withoutBlanks(above).at(-1) ?? '';
  return /^\s*▣ .*· interrupted$/.test(last) ? { kind: 'interrupted' } : undefined;
}

/** An Enter that comes before the menu of commands is up is lost. */
export function hasTakenPaste({ lines }: Screen, text: string): boolean {
  if (!/^\/\S*$/.test(text)) return true;
  const rows = withoutSidebar(lines);
  const box = blockAbove(
    rows,
    rows.findLastIndex((line) => BOX_BOTTOM.test(line)),
  );
  return box.some((line) => inner(line) === text) && box.some((line) => MENU_ROW.test(line));
}

export function outputRows(rows: string[]): string[] {
  const lines = withoutSidebar(rows);
  const bottom = lines.findLastIndex((line) => BOX_BOTTOM.test(line));
  const above = bottom < 0 ? lines : lines.slice(0, bottom - blockAbove(lines, bottom).length);
  return above.filter((line) => !TURN_FOOTNOTE.test(line));
}

export function readScreen(screen: Screen): Reading | undefined {
  const lines = withoutSidebar(screen.lines);
  const request = readRequest(lines);
  const modal = readModal(screen.lines);
  // Keys would go to what lies over the request.
  if (request) return modal ? undefined : { phase: 'waiting', question: request };

  const bottom = lines.findLastIndex((line) => BOX_BOTTOM.test(line));
  const footer = bottom < 0 ? [] : withoutBlanks(lines.slice(bottom + 1));
  const stalledBy = LONG_RETRY.exec(footer.map((line) => line.trim()).join(' '))?.[1];
  if (!stalledBy && BUSY.test(footer[0] ?? '')) return { phase: 'busy' };
  if (modal) return { phase: 'waiting', question: modal };

  const box = bottom < 0 ? [] : blockAbove(lines, bottom);
  // The box's last line names the agent and the model, once they are loaded. Enter does nothing before that.
  if (!inner(box.at(-1) ?? '').includes('·')) return undefined;
  const typed = withoutBlanks(
    box
      .slice(0, -1)
      .filter((line) => !MENU_ROW.test(line))
      .map(inner),
  );
  return {
    phase: 'idle',
    outcome: stalledBy
      ? { kind: 'error', failure: failureOf(stalledBy) }
      : readOutcome(lines.slice(0, bottom - box.length)),
    promptLine: typed[0],
    draft: typed.join('\n').replace(HINT, ''),
    isBlank:
      lines.slice(0, bottom).some((line) => START_SCREEN.test(line)) &&
      !lines.some((line) => /^ {5}▣ /.test(line)),
  };
}
