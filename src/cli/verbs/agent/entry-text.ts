import type { WatchBatch } from '../../../shared/live-agent.ts';
import { paint, plain, plainLines, truncate, type Color } from '../../output/text.ts';

type Shown = WatchBatch['entries'][number];

const RESULT_LINES = 4;
const LINE_CELLS = 160;
const LABEL_CELLS = 'thinks '.length;
const INDENT = ' '.repeat('00:00:00 '.length + LABEL_CELLS);

const cut = (line: string): string => truncate(line.slice(0, LINE_CELLS * 4), LINE_CELLS);

function opening(result: string): string {
  const lines = result.trim().split('\n');
  const more = lines.length > RESULT_LINES ? [`… ${lines.length - RESULT_LINES} more lines`] : [];
  return [...lines.slice(0, RESULT_LINES).map(cut), ...more].join('\n');
}

function partsOf(entry: Shown): [label: string, text: string, color?: Color] | undefined {
  switch (entry.kind) {
    case 'user':
      return ['user', entry.text, 'blue'];
    case 'assistant':
      return ['says', entry.text, 'green'];
    case 'reasoning':
      return ['thinks', entry.text, 'dim'];
    case 'tool-call':
      return ['tool', entry.summary ?? entry.tool, 'yellow'];
    case 'tool-result':
      return entry.isError ? ['error', opening(entry.text), 'red'] : ['result', opening(entry.text), 'dim'];
    case 'error':
      return ['error', entry.text, 'red'];
    case 'interrupted':
      return ['user', '(interrupted)', 'blue'];
    case 'usage':
      return undefined;
  }
}

/** Empty for an entry that this form leaves out. */
export function entryText(entry: Shown, compact: boolean | undefined): string {
  const [label, text = '', color] = partsOf(entry) ?? [];
  if (!label || !text.trim()) return '';
  if (compact) return label === 'result' ? '' : `${label} ${cut(plain(text.trim()))}`;
  const time = new Date(entry.at ?? Date.now()).toTimeString().slice(0, 8);
  const body = plainLines(text.trim()).replaceAll('\n', `\n${INDENT}`);
  return `${paint('dim', time)} ${paint(color, label.padEnd(LABEL_CELLS))}${body}`;
}
