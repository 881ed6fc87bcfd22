import type { Screen } from '../../terminals/terminal-host.ts';
import { failureOf } from '../failures.ts';
import { readPlainMenu } from '../menu.ts';
import type { AskedQuestion, Outcome, Reading } from '../signals.ts';
import { oneLine, withoutBlanks } from '../text.ts';

export const TRUST_DIALOG = /^Trust project folder\?/;

/** Replies are indented, so a rule in the first column is never a quoted one. */
const RULE = /^──/;
const SPINNER = /^── [\u2800-\u28ff] /;
const STATUS_LINE = /^ ?[\u2800-\u28ff] (Retrying|Summarizing|.*[Cc]ompacting)/;
const CURSOR = /^\s*→ /;
/** Under the dialogs of extensions, and under the trust dialog. */
const HINT = /^ (↑↓ navigate {2}\S+ select|\S+ submit {2})/;
const SEARCH_FIELD = /^\s*>(\s|$)/;
const PICKER_MARKS = [
  SEARCH_FIELD,
  /^\s*[→›] /,
  /\b(esc|escape)\S* (to )?(cancel|close)/i,
  /^ *Resume Session \(/,
  /^ +\(\d+\/\d+\)/,
];

function readDialog(box: string[]): AskedQuestion | undefined {
  const hint = box.findLastIndex((line) => HINT.test(line));
  if (hint < 0) return undefined;
  const menu = readPlainMenu(box, CURSOR, -1, HINT);
  const field = box.findLastIndex((line) => SEARCH_FIELD.test(line));
  const text = box.slice(0, menu?.start ?? (field < 0 ? hint : field)).map((line) => line.trim());
  const detail = text.join('\n');
  const base = { detail, options: menu?.options, selected: menu?.selected };
  if (TRUST_DIALOG.test(detail) || menu?.options.includes('Do not trust')) {
    return { ...base, kind: 'startup', summary: 'Trust project folder?' };
  }
  const isYesOrNo = menu?.options.some((label) => /^(Yes|Allow)\b/i.test(label));
  return {
    ...base,
    kind: isYesOrNo ? 'permission' : 'question',
    summary: oneLine(detail) || 'Has a question',
  };
}

/** Pi's own pickers, such as for the model, take the editor's place. Any one of their marks could be in a draft. */
function isPicker(box: string[]): boolean {
  const marks = PICKER_MARKS.filter((mark) => box.some((line) => mark.test(line)));
  const isPadded = !box[0]?.trim() && !box.at(-1)?.trim();
  return marks.length >= (isPadded ? 1 : 2);
}

function readOutcome(above: string[]): Outcome | undefined {
  const last =
    above
      .map((line) => line.trim())
      .join('\n')
      .trim()
      .split('\n\n')
      .at(-1) ?? '';
  if (last === 'Operation aborted') return { kind: 'interrupted' };
  return last.startsWith('Error: ')
    ? { kind: 'error', failure: failureOf(last.slice('Error: '.length)) }
    : undefined;
}

/** The rules around the editor, or around what has taken its place. */
function findRules(lines: string[]): [top: number, bottom: number] {
  const bottom = lines.findLastIndex((line) => RULE.test(line));
  return [lines.slice(0, Math.max(bottom, 0)).findLastIndex((line) => RULE.test(line)), bottom];
}

export function outputRows(rows: string[]): string[] {
  const [top, bottom] = findRules(rows);
  if (top < 0) return rows;
  const hint = rows.findLastIndex((line, row) => row > top && row < bottom && HINT.test(line));
  return rows.slice(0, Math.max(hint, top));
}

export function readScreen({ lines }: Screen): Reading | undefined {
  const [top, bottom] = findRules(lines);
  if (bottom < 0) return undefined;
  const box = lines.slice(top + 1, bottom);
  const question = readDialog(withoutBlanks(box));
  if (question) return { phase: 'waiting', question: top < 0 ? { ...question, isCutOff: true } : question };
  if (top < 0) return undefined;
  if (isPicker(box)) {
    return {
      phase: 'waiting',
      question: { kind: 'dialog', summary: 'A dialog is open', isUnreported: true },
    };
  }

  const above = lines.slice(0, top);
  const lastLine = withoutBlanks(above).at(-1) ?? '';
  if (SPINNER.test(lines[top] ?? '') || STATUS_LINE.test(lastLine)) return { phase: 'busy' };
  // On its first start Pi fetches its search tools, and takes no prompt until it has them.
  if (/^ \w+ not found\. Downloading/.test(lastLine)) return undefined;
  return { phase: 'idle', outcome: readOutcome(above), draft: box.join('\n').trim() };
}
