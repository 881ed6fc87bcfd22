import { hash } from 'node:crypto';
import type { PastMessage } from '../../../shared/history.ts';
import type { Entry } from '../../../shared/transcript.ts';
import { messagesOf } from '../../history/indexer/messages.ts';

/** `message` is what Muster typed: a heartbeat, a notice, or words that it passed on. */
export type Speaker = 'user' | 'message' | 'agent' | 'tool' | 'tool failed' | 'error' | 'interrupted';

/** One thing that happened, which becomes one line of a distilled transcript. */
export interface Step {
  /** The same in a fork or a copy of the conversation, and after its file has been rewritten. */
  id: string;
  at?: number;
  speaker: Speaker;
  text: string;
  /** What a tool gave. */
  result?: string;
}

/** In characters. People's words and failures say the most, and the output of what worked the least. */
const LENGTHS: Record<Speaker, { text: number; result?: number }> = {
  user: { text: 2000 },
  message: { text: 600 },
  agent: { text: 800 },
  tool: { text: 400, result: 160 },
  'tool failed': { text: 400, result: 800 },
  error: { text: 800 },
  interrupted: { text: 0 },
};
/** So much more than is shown that the masker sees all of a secret that is shown in part. */
const SCANNED_LENGTH = 16_000;
export const LINE_BREAK = '⏎';
const SEPARATOR = ' | ';

function ends(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, Math.ceil(length * 0.7))} […] ${text.slice(-Math.floor(length * 0.3))}`.toWellFormed();
}

function speakerOf({ kind, text }: PastMessage, result: PastMessage | undefined): Speaker | undefined {
  if (kind === 'user') return text.startsWith('[Muster ') ? 'message' : 'user';
  if (kind === 'assistant') return 'agent';
  if (kind === 'tool-call') return result?.isError ? 'tool failed' : 'tool';
  return kind === 'error' || kind === 'interrupted' ? kind : undefined;
}

/** Joins each call with its result, and leaves out reasoning and usage. Calls that are still running wait for a later run. */
export function stepsOf(entries: Entry[]): Step[] {
  const messages = entries.flatMap(messagesOf);
  const results = new Map(messages.flatMap((one) => (one.kind === 'tool-result' ? [[one.callId, one]] : [])));
  const lastSaid = messages.findLastIndex(({ kind }) => ['user', 'assistant', 'interrupted'].includes(kind));
  const repeats = new Map<string, number>();
  return messages.flatMap((message, index) => {
    const { kind, at, text, callId } = message;
    const result = kind === 'tool-call' ? results.get(callId) : undefined;
    const speaker = speakerOf(message, result);
    if (!speaker || (kind === 'tool-call' && !result && index > lastSaid)) return [];
    const content = hash('sha1', JSON.stringify([kind, at, text])).slice(0, 16);
    const repeat = repeats.get(content) ?? 0;
    repeats.set(content, repeat + 1);
    const scanned = { text: ends(text, SCANNED_LENGTH), result: result && ends(result.text, SCANNED_LENGTH) };
    return { id: `${content}${repeat || ''}`, at, speaker, ...scanned };
  });
}

function flat(text: string, length: number): string {
  const lines = text.split(/[\n\r\u2028\u2029]+/).map((line) => line.replace(/[\s\p{Cc}]+/gu, ' ').trim());
  return ends(lines.filter(Boolean).join(` ${LINE_BREAK} `), length);
}

/** Who did what, on one line. Mask the step first. */
export function wordingOf({ speaker, text, result }: Step): string {
  const lengths = LENGTHS[speaker];
  const outcome = result === undefined ? '' : ` → ${flat(result, lengths.result ?? 0)}`;
  return `${speaker}${SEPARATOR}${flat(text, lengths.text) || 'the turn was stopped'}${outcome}`;
}

export function formatLine(number: number, at: number | undefined, wording: string): string {
  const time = new Date(at ?? NaN).toJSON()?.slice(0, 16).replace('T', ' ') ?? 'no time';
  return [number, time, wording].join(SEPARATOR);
}

export function parseLine(line: string): { time: string; speaker: string; text: string } {
  const [, time = '', speaker = '', ...rest] = line.split(SEPARATOR);
  return { time, speaker, text: rest.join(SEPARATOR) };
}
