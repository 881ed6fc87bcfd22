import type { ErrorData } from './errors.ts';

export const MAX_MESSAGE_BYTES = 1024 * 1024;

export type MessageKind = 'task' | 'send' | 'ask' | 'broadcast' | 'note' | 'notice' | 'event';

/**
 * A message goes from `queued` through `submitting` and `delivered` to `answered`. It can also end as
 * `drafted` (typed and left, as asked), `cancelled` or `failed` (never submitted, and it never will be),
 * `unanswered` (submitted, but its turn gave no reply) or `unconfirmed` (typed, with no sign either way).
 */
export type MessageState =
  | 'queued'
  | 'submitting'
  | 'delivered'
  | 'answered'
  | 'unanswered'
  | 'drafted'
  | 'cancelled'
  | 'failed'
  | 'unconfirmed';

export interface Message {
  id: string;
  sessionId: string;
  kind: MessageKind;
  /** The session that it came from. Absent for the user, outside Muster. */
  from?: { id: string; title: string };
  preview: string;
  state: MessageState;
  createdAt: number;
  /** When its sender stops waiting. It is not submitted after that. */
  deadline?: number;
  /** Why it has to wait, such as "it asks: Run npm test". */
  heldBy?: string;
  /** Given only to the sender that waits for it. */
  reply?: string;
  error?: ErrorData;
}

/** Without the control characters that could end a paste or press keys. */
export function withoutControls(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '');
}

/** A path that may lead out of the agent's folder or to a hidden or env file, a quoted one, or an MCP resource. */
const REACHES_FAR = /^[/~."']|\/\.|\.env\b|:.|\\/;

/**
 * Agents attach the file that an `@path` names, without asking. What they would read unasked anyway is left alone, and
 * with it code such as `@Override`, `@types/node` and `@@`.
 */
export function withoutMentions(text: string): string {
  return text.replace(/(?<=^|[\s。、？！])@[^\s。、？！]+/g, (word) =>
    REACHES_FAR.test(word.slice(1)) ? `\\${word}` : word,
  );
}

export function isOpen({ state }: Pick<Message, 'state'>): boolean {
  return state === 'queued' || state === 'submitting' || state === 'delivered';
}

export function wasSubmitted({ state }: Pick<Message, 'state'>): boolean {
  return state === 'delivered' || state === 'answered' || state === 'unanswered';
}
