import type { CustomTool } from '../../config/schema.ts';
import type { Screen } from '../../terminals/terminal-host.ts';
import type { Adapter, Dialogs, InputStep } from '../adapter.ts';
import { failureOf } from '../failures.ts';
import type { ProgramStatus } from '../program-status.ts';
import type { AskedQuestion, Reading, Signal } from '../signals.ts';
import { oneLine, openingOf, squash, withoutBlanks } from '../text.ts';

/** Only this many of the last lines are live; above them is history. */
const LIVE_LINES = 6;
/** Typed to keep a tool that reads in bursts from taking the Enter as part of the paste. */
export const PAUSE_BEFORE_ENTER_MS = 100;
/** This much of a message's start tells its echo. */
const ECHO_CHARS = 40;
/** As in `[Y/n]`, `(yes/no)` and `(Y)es/(N)o`. */
const YES_OR_NO = /(^|[\s[(])\(?y\)?(es)?\/\(?n\)?o?\b/i;
const PROMPT_SIGNS = new Set('>❯›»$#');

const matches = (patterns: RegExp[], line: string): boolean =>
  // The screen drops trailing blanks, which a prompt such as "> " ends with.
  patterns.some((pattern) => pattern.test(line) || pattern.test(`${line} `));

/** How many of the last whole lines it takes to hold the text of these last rows. */
function linesHolding(rows: string[], lines: string[]): number {
  const sizeOf = (text: string): number => text.replace(/\s/g, '').length;
  let count = 0;
  for (let left = sizeOf(rows.join('')); left > 0 && count < lines.length; count++)
    left -= sizeOf(lines.at(-1 - count) ?? '');
  return count;
}

function readScreen(tool: CustomTool, { lines, unwrapped = lines, cursor }: Screen, draft = ''): Reading {
  const promptRow = lines.findIndex((line, row) => row >= cursor.row && matches(tool.prompt_patterns, line));
  // What stands above a prompt is over, whatever it says.
  const live = withoutBlanks(promptRow < 0 ? unwrapped : lines.slice(promptRow)).slice(-LIVE_LINES);
  const promptLine = lines[promptRow];
  const drafted = withoutBlanks(draft.split(/[\r\n]/));
  const lastMatch = (patterns: RegExp[]): number => {
    // Words that the user is typing say nothing about the tool.
    const telling = patterns.filter((pattern) => !drafted.some((line) => matches([pattern], line)));
    return live.findLastIndex((line) => matches(telling, line));
  };
  const asking = lastMatch(tool.blocked_patterns);
  const busy = lastMatch(tool.busy_patterns);
  // A question stays on screen after its answer; the cursor then moves on past it.
  const linesFromCursor = linesHolding(lines.slice(cursor.row), live);
  const isAnswered =
    busy > asking && linesFromCursor <= live.length - busy && !isMenu(live.slice(asking, busy));
  if (asking >= 0 && !isAnswered) {
    const detail = live.slice(asking).join('\n');
    return {
      phase: 'waiting',
      question: {
        kind: YES_OR_NO.test(detail) ? 'permission' : 'question',
        summary: oneLine(live[asking] ?? ''),
        detail,
      },
      promptLine,
    };
  }
  if (busy >= 0) return { phase: 'busy', promptLine };
  const isDraftBeforeCursor = draftIn(tool, lines[cursor.row]?.slice(0, cursor.col) ?? '') !== '';
  return promptRow >= 0 || tool.prompt_patterns.length === 0
    ? { phase: 'idle', promptLine, draft: promptLine && draftIn(tool, promptLine), isDraftBeforeCursor }
    : { phase: 'busy', isGuess: true };
}

/** What follows the prompt on its line. A pattern may match only the start of a prompt, such as `app (main) $`. */
function draftIn({ prompt_patterns }: CustomTool, line: string): string {
  const ends = prompt_patterns.flatMap((pattern) => {
    const match = pattern.exec(line) ?? pattern.exec(`${line} `);
    return match ? [match.index + match[0].length] : [];
  });
  const rest = line.slice(Math.min(...ends)).trim();
  return PROMPT_SIGNS.has(rest.slice(-1)) ? '' : rest.replace(/^[^\p{L}\p{N}]$/u, '');
}

const isMenu = (lines: string[]): boolean => lines.some((line) => /^\W*\d[.)] /.test(line));

/** A tool that reports its own state needs no patterns. Its prompt is then the last line, if that looks like one. */
function promptTest({ prompt_patterns }: CustomTool, lines: string[]): (line: string) => boolean {
  if (prompt_patterns.length > 0) return (line) => matches(prompt_patterns, line);
  const last = withoutBlanks(lines).at(-1)?.trimEnd() ?? '';
  return (line) => PROMPT_SIGNS.has(last.slice(-1)) && line.startsWith(last);
}

/** Up to a prompt at which nothing is typed, if only a footer can follow it. */
function outputRows(tool: CustomTool, rows: string[]): string[] {
  const lines = withoutBlanks(rows);
  const prompt = lines.findLastIndex(promptTest(tool, lines));
  const isLive = prompt >= Math.max(lines.length - LIVE_LINES, 0) && !draftIn(tool, lines[prompt] ?? '');
  return isLive ? lines.slice(0, prompt) : lines;
}

function replyInText(tool: CustomTool, text: string, typed: string, isAllNew: boolean): string | undefined {
  const lines = text.split('\n');
  const isPrompt = promptTest(tool, lines);
  const lastPrompt = lines.findLastIndex(isPrompt);
  const end = lastPrompt < 0 ? lines.length : lastPrompt;
  const before = lines.slice(0, end);
  const isEcho = echoTest(typed, isPrompt);
  // A line of the reply may look like a prompt, or repeat the message. In what is all new, the first one is the echo.
  let start = isAllNew
    ? before.findIndex((line) => isEcho(line) || isPrompt(line))
    : before.findLastIndex(isEcho);
  if (start < 0) start = before.findLastIndex(isPrompt);
  const opening = openingOf(typed);
  const endsWithOpening = (line: string): boolean => opening !== '' && squash(line).endsWith(opening);
  if (start < 0) start = isAllNew ? before.findIndex(endsWithOpening) : before.findLastIndex(endsWithOpening);
  // With no sign of where the reply starts, a DONE line could be the message's own.
  if (start < 0 && !isAllNew) return undefined;

  let reply = withoutEcho(before.slice(start + 1), typed);
  // A tool may print the message once more, as it moves it from its input line to its history.
  const first = reply.findIndex((line) => line.trim() !== '');
  if (isEcho(reply[first] ?? '')) reply = withoutEcho(reply.slice(first + 1), typed);
  const hasPromptedAgain = isAllNew && start >= 0 && lastPrompt > start;
  return reply.join('\n').trim() || (hasPromptedAgain ? '' : undefined);
}

/** Whether a line is a prompt followed by the message. A pattern that is meant for an empty prompt matches only its start. */
function echoTest(typed: string, isPrompt: (line: string) => boolean): (line: string) => boolean {
  const head = openingOf(typed).slice(0, ECHO_CHARS);
  const [word = ''] = typed.trimStart().slice(0, ECHO_CHARS).split(/\s/, 1);
  return (line) => {
    const at = line.indexOf(word);
    return head !== '' && at > 0 && isPrompt(line.slice(0, at)) && squash(line.slice(at)).startsWith(head);
  };
}

/** A message of several lines is echoed below the prompt, and is not part of the reply. */
function withoutEcho(lines: string[], typed: string): string[] {
  let unechoed = squash(typed).slice(openingOf(typed).length);
  return lines.filter((line) => {
    const echoed = squash(line).replace(/^(\.{3}|[>…·|])+/, '');
    const echo = [squash(line), echoed].find((candidate) => unechoed && unechoed.startsWith(candidate));
    unechoed = echo === undefined ? '' : unechoed.slice(echo.length);
    return echo === undefined;
  });
}

function readProgramStatus({ state, kind, message }: ProgramStatus): Signal[] {
  const idle: Signal = { kind: 'phase', phase: 'idle' };
  switch (state) {
    case 'idle':
      return [idle];
    case 'working':
      return [
        { kind: 'phase', phase: 'busy' },
        { kind: 'activity', text: message },
      ];
    case 'blocked': {
      const summary = oneLine(message ?? 'Waiting for you');
      const question = {
        kind: kind === 'permission' ? kind : 'question',
        summary,
        detail: message,
        marker: message,
        isVague: !message,
        isReported: Boolean(message),
      } as const;
      return [{ kind: 'phase', phase: 'waiting', question }];
    }
    case 'done':
      return [{ kind: 'ended', fallback: { kind: 'reply', text: message ?? '' } }, idle];
    case 'error':
      return [{ kind: 'ended', outcome: { kind: 'error', failure: failureOf(message ?? '') } }, idle];
    default:
      return [];
  }
}

const typeLine = (text: string): InputStep[] => [{ keys: text }, { keys: '\r' }];

/** Other words could approve a request: by a `y` among them, or by their Enter where yes is the default. */
function isOffered({ kind, detail = '' }: AskedQuestion, text: string): boolean {
  if (kind !== 'permission' || /^(y|yes|n|no)$/i.test(text)) return true;
  return /^[a-z]$/i.test(text) && new RegExp(`[/(]${text}[/)\\],]`, 'i').test(detail);
}

/** Nothing is known of a custom tool's dialogs but that they read a line, or a key. */
const dialogs: Dialogs = {
  approves: { once: /^yes/i },
  mayTakeKeyAlone: true,
  choose: (_dialog, option) => typeLine(String(option + 1)),
  deny: () => typeLine('n'),
  write: (dialog, text) => (isOffered(dialog, text) ? typeLine(text) : undefined),
};

/** A tool from `[tools.NAME]`, known only by what its screen shows. */
export function customAdapter(name: string, tool: CustomTool): Adapter {
  const hasPatterns = [tool.prompt_patterns, tool.busy_patterns, tool.blocked_patterns].some(
    ({ length }) => length > 0,
  );
  return {
    name,
    label: tool.label ?? name,
    command: () => tool.command,
    // A task may be typed only where Muster can tell that the prompt is up.
    takesTask: tool.prompt_patterns.length > 0 || tool.program_status,
    assertsDone: false,
    mayReadLines: tool.prompt_patterns.length > 0 || tool.program_status,
    pauseBeforeEnterMs: PAUSE_BEFORE_ENTER_MS,
    dialogs,
    readsUnwrapped: true,
    canAskFirst: !!tool.ask_first_args,
    launch: ({ askFirst }) => ({ args: (askFirst && tool.ask_first_args) ?? [] }),
    readScreen: hasPatterns ? (screen, draft) => readScreen(tool, screen, draft) : undefined,
    readProgramStatus: tool.program_status ? readProgramStatus : undefined,
    outputRows: (rows) => outputRows(tool, rows),
    replyInText: (...args) => replyInText(tool, ...args),
  };
}
