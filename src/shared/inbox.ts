import type { AutomationRef, Escalation } from './automation.ts';
import type { FileDiff } from './edit.ts';
import type { Completion, Failure, PendingQuestion, Session } from './session.ts';

/** Most urgent first. */
export const ITEM_KINDS = ['permission', 'question', 'dialog', 'escalation', 'failure', 'finished'] as const;

export type ItemKind = (typeof ITEM_KINDS)[number];

export const MAX_SNOOZE_MS = 30 * 24 * 60 * 60_000;
/** An answer counts only once its request has been in view for this long, which a doubled key or click is not. */
export const SETTLE_MS = 500;

/** One thing that needs the user. */
export interface InboxItem {
  /** Never reused: the next request, reply or failure of a session is another item. An escalation keeps its own. */
  id: string;
  kind: ItemKind;
  /** The session that it is about, if any. */
  sessionId?: string;
  /** What raised an escalation. */
  origin?: AutomationRef;
  title: string;
  summary: string;
  at: number;
  snoozedUntil?: number;
  isMuted?: boolean;
}

/** The whole of an item, which is too much to send with every list. */
export interface ItemDetail {
  item: InboxItem;
  question?: PendingQuestion;
  escalation?: Escalation;
  diffs?: FileDiff[];
  /** In Markdown, without the DONE line. */
  reply?: string;
  completion?: Completion;
  failure?: Failure;
  /** How a failure would be retried. */
  retry?: 'restart' | 'turn';
  /** The end of what a program printed before it exited. */
  output?: string;
  canReply?: boolean;
  /** What the user has written in reply and not sent. */
  draft: string;
}

/** It is on. Without `until` it lasts until it is turned off. */
export interface DoNotDisturb {
  until?: number;
}

export function isSetAside({ snoozedUntil, isMuted }: InboxItem): boolean {
  return snoozedUntil !== undefined || !!isMuted;
}

/** Whether an agent is held up until it gets an answer. */
export function isRequest({ kind }: InboxItem): boolean {
  return kind === 'permission' || kind === 'question' || kind === 'dialog';
}

export function byUrgency(a: InboxItem, b: InboxItem): number {
  return ITEM_KINDS.indexOf(a.kind) - ITEM_KINDS.indexOf(b.kind) || a.at - b.at;
}

/** Every item, those set aside included: the most urgent kind first, and then the longest wait. */
export function inboxOf(workspace: {
  sessions: Pick<Session, 'item'>[];
  escalations?: InboxItem[];
}): InboxItem[] {
  const { sessions, escalations = [] } = workspace;
  return [...sessions.flatMap(({ item }) => item ?? []), ...escalations].sort(byUrgency);
}

/** Characters that draw nothing, or that reorder a line, could make a command look like another. */
export function withHiddenShown(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}
