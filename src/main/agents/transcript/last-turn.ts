import { failureOf } from '../failures.ts';
import type { Outcome } from '../signals.ts';
import type { Transcript } from './transcript.ts';

/** The last thing the agent said. Text blocks that follow one another are one reply. */
export async function lastReply(transcript: Transcript): Promise<{ text: string; at?: number } | undefined> {
  const parts = [];
  for await (const entry of transcript.newestFirst()) {
    if (entry.kind === 'assistant') parts.push(entry);
    else if (parts.length > 0 && entry.kind !== 'usage') break;
  }
  parts.reverse();
  return parts.length > 0
    ? { text: parts.map(({ text }) => text).join('\n\n'), at: parts.at(-1)?.at }
    : undefined;
}

/** How the transcript's last turn ended, if it shows an end that is later than `after`. */
export async function lastOutcome(transcript: Transcript, after: number): Promise<Outcome | undefined> {
  for await (const entry of transcript.newestFirst()) {
    if (entry.kind === 'usage') continue;
    if (entry.at !== undefined && entry.at <= after) return undefined;
    if (entry.kind === 'interrupted') return { kind: 'interrupted' };
    if (entry.kind === 'error') return { kind: 'error', failure: failureOf(entry.text) };
    return entry.kind === 'assistant'
      ? { kind: 'reply', text: (await lastReply(transcript))?.text ?? '' }
      : undefined;
  }
  return undefined;
}

export async function lastPrompt(transcript: Transcript): Promise<string | undefined> {
  for await (const entry of transcript.newestFirst()) if (entry.kind === 'user') return entry.text;
  return undefined;
}
