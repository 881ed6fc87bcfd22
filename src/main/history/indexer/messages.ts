import { stripVTControlCharacters } from 'node:util';
import type { PastMessage } from '../../../shared/history.ts';
import type { Entry } from '../../../shared/transcript.ts';
import { describeToolCall } from '../../agents/tool-summary.ts';

const MAX_DEPTH = 20;
/** Normalising sorts a run of marks in quadratic time, so a long one is broken up, as in Unicode's stream-safe format. */
const RUN_OF_MARKS = /\p{M}{30}(?=\p{M})/gu;

/** Colours would join the word after them, and an accent can be written in two ways. */
function clean(text: string): string {
  return (text.includes('\x1b') ? stripVTControlCharacters(text) : text)
    .replace(RUN_OF_MARKS, '$&\u034f')
    .normalize();
}

/** A tool's arguments as lines. JSON would escape the quotes and line ends in them. */
function inputText(input: unknown, depth = 0): string {
  if (typeof input !== 'object' || input === null) return `${input ?? ''}`;
  if (depth > MAX_DEPTH) return '…';
  return Object.entries(input)
    .map(([name, value]) => {
      const text = inputText(value, depth + 1);
      return Array.isArray(input) ? text : `${name}:${text.includes('\n') ? '\n' : ' '}${text}`;
    })
    .join('\n');
}

export function messagesOf(entry: Entry): PastMessage[] {
  const { kind, at } = entry;
  switch (kind) {
    case 'user':
    case 'assistant':
    case 'reasoning':
    case 'error':
      return entry.text.trim() ? [{ kind, at, text: clean(entry.text) }] : [];
    case 'tool-call': {
      const summary = describeToolCall(entry.tool, entry.input);
      return [
        { kind, at, callId: entry.id, summary, text: clean(`${entry.tool}\n${inputText(entry.input)}`) },
      ];
    }
    case 'tool-result':
      return [{ kind, at, callId: entry.id, isError: entry.isError || undefined, text: clean(entry.text) }];
    case 'interrupted':
      return [{ kind, at, text: '' }];
    default:
      return [];
  }
}
