import type { Screen } from '../../terminals/terminal-host.ts';
import { failureOf } from '../failures.ts';
import { readNumberedMenu } from '../menu.ts';
import type { AskedQuestion, Outcome, Reading } from '../signals.ts';
import { oneLine, withoutBlanks } from '../text.ts';
import { CANCELLED, errorMessageOf } from './messages.ts';

const RULE = /^─{8,}$/;
const INPUT = /^ ([>!*]|\(r:\))( |$)/;
/** Replies are indented further, so a quoted spinner does not match. A long status is drawn over by the hint. */
const SPINNER = /^ ?[⠁-⣿] |^\? for shortcuts\S/;
const PLACEHOLDER = /^ . {3}(Type your |Press 'i' for)/;
const MESSAGE = /^([✦ℹ✕⚠╰]| >) ?/;
const BANNER = /^ ▝▜▄ +Gemini CLI v|^Tips for getting started:/;
/** Until Gemini has started, only its warnings and the input are drawn. */
const BEFORE_BANNER = /^[─⚠]|^ +\? for shortcuts$/;
const SHORTCUTS_HINT = /^\s*\? for shortcuts/;
const DIALOG_HINT = /\b(esc|enter) to \w/i;
const STARTUP_DIALOG =
  /^(Do you trust the (files|following)|How would you like to authenticate|Enter Gemini API Key|Waiting for auth|Do you want to connect|New Agents Discovered)/;
/** How far the status row can be above the input: the rule, the mode, and their wrapping in a narrow pane. */
const STATUS_ROWS = 8;

const unframed = (line: string): string => line.replace(/^ ?│ ?/, '').replace(/ *│$/, '');

function permissionOf(head: string[]): Pick<AskedQuestion, 'summary' | 'tool' | 'detail'> {
  const [, tool, subject = ''] = /^\? +(\S+) *(.*)/.exec(head[0] ?? '') ?? [];
  const command = head
    .filter((line) => line.startsWith('│'))
    .map(unframed)
    .join('\n');
  return command && head.some((line) => line.startsWith('Allow execution of') && !line.includes('MCP'))
    ? { tool: 'Shell', summary: oneLine(`Run ${command}`), detail: command }
    : { tool, summary: oneLine(tool ? `${tool} ${subject}` : head.join(' ')), detail: head.join('\n') };
}

/** A dialog is a box at the very bottom, in place of the input. */
function readDialog(lines: string[]): AskedQuestion | undefined {
  if (!/^ ?╰/.test(lines.at(-1) ?? '')) return undefined;
  const top = lines.findLastIndex((line) => /^ ?╭/.test(line));
  const body = withoutBlanks(lines.slice(top + 1, -1).map(unframed)).map((line) => line.trim());
  const choices = body.map((line) => (line.startsWith('│') ? '' : line));
  const menu = choices.some((line) => /^● +\d+\./.test(line)) ? readNumberedMenu(choices) : undefined;
  const head = body.slice(0, menu?.start);
  const base = { detail: head.join('\n'), options: menu?.options, selected: menu?.selected };
  const isToolOutput = /^[✓⊶⊷x-] /.test(body[0] ?? '');
  if (menu?.options[0] === 'Allow once') return { ...base, kind: 'permission', ...permissionOf(head) };
  if (isToolOutput || (!menu && !DIALOG_HINT.test(body.slice(-4).join(' ')))) return undefined;

  const startup = head.find((line) => STARTUP_DIALOG.test(line));
  if (startup) return { ...base, kind: 'startup', summary: oneLine(startup) };
  if (!body[0]?.startsWith('Answer Questions') && !menu?.options.at(-1)?.startsWith('Enter a custom value'))
    return { ...base, kind: 'dialog', summary: oneLine(head[0] ?? 'A dialog is open') };
  const asked = head.filter((line) => !/^(Answer Questions|←|> |Enter to )/.test(line)).join(' ');
  return { ...base, kind: 'question', summary: oneLine(asked), detail: asked };
}

/** What the last message above the input says, if it is an interruption or an error. */
function readOutcome(above: string[]): Outcome | undefined {
  const end = above.findLastIndex((line) => line.startsWith('ℹ This request failed'));
  const last = above.findLastIndex((line, index) => MESSAGE.test(line) && index !== end);
  const first = above[last] ?? '';
  if (first.startsWith(`ℹ ${CANCELLED}`)) return { kind: 'interrupted' };
  if (!first.startsWith('✕ [API Error')) return undefined;
  const after = above.findIndex((line, index) => index > last && !/^ {2}\S/.test(line));
  const text = above.slice(last, after < 0 ? undefined : after).map((line) => line.slice(2));
  return { kind: 'error', failure: failureOf(errorMessageOf(text.join(' '))) };
}

const waitingFor = (summary: string): Reading => ({
  phase: 'waiting',
  question: { kind: 'dialog', summary },
});

export function outputRows(rows: string[]): string[] {
  const lines = withoutBlanks(rows);
  const input = lines.findLastIndex((line) => INPUT.test(line));
  if (input < 0 || readDialog(lines)) return lines;
  const start = Math.max(input - STATUS_ROWS, 0);
  const status = lines.slice(start, input);
  const rule = status.findLastIndex((line) => RULE.test(line));
  const end = status.findIndex((line, at) => at === rule || SPINNER.test(line) || SHORTCUTS_HINT.test(line));
  if (end >= 0) return lines.slice(0, start + end);
  return PLACEHOLDER.test(lines[input] ?? '') ? lines.slice(0, input) : lines;
}

export function readScreen(screen: Screen): Reading | undefined {
  const lines = withoutBlanks(screen.lines);
  const question = readDialog(lines);
  if (question) return { phase: 'waiting', question };

  const input = lines.findLastIndex((line) => INPUT.test(line));
  const below = lines.slice(input + 1);
  if (below.some((line) => /^ Navigate: .*Resume: Enter/.test(line)))
    return waitingFor('Choose a conversation');
  const status = lines.slice(Math.max(input - STATUS_ROWS, 0), input);
  const promptLine = lines[input] ?? '';
  // An earlier prompt in the history looks like the input, but has no rule above it and no placeholder.
  const isLive = status.slice(-5).some((line) => RULE.test(line)) || PLACEHOLDER.test(promptLine);
  if (input < 0 || !isLive || below.some((line) => /^ ?[✦╭▝]/.test(line))) return undefined;

  const spinner = status.findIndex((line) => SPINNER.test(line));
  // A spinner that cannot be cancelled is start-up work, such as a hook.
  if (spinner >= 0)
    return /\(esc\b|Compressing/.test(status.slice(spinner).join(' ')) ? { phase: 'busy' } : undefined;
  // What is typed now would run as a command.
  if (promptLine.startsWith(' !')) return waitingFor('Shell mode is on');
  const above = lines.slice(0, input);
  const banner = above.findLastIndex((line) => BANNER.test(line));
  const isBlank =
    (banner >= 0 || BEFORE_BANNER.test(lines[0] ?? '')) &&
    !above.slice(banner + 1).some((line) => /^([✦✕]| >) /.test(line));
  const end = below.findIndex((line) => !line.startsWith('   '));
  const typed = [promptLine, ...below.slice(0, end < 0 ? undefined : end)].map((line) => line.slice(3));
  const draft = PLACEHOLDER.test(promptLine) ? '' : typed.join('\n');
  return { phase: 'idle', outcome: readOutcome(above), promptLine, draft, isBlank };
}
