import type { LoggedEvent } from '../../shared/session.ts';
import { needYou, oneLine } from './text.ts';

const TITLE_LENGTH = 48;
const BODY_LENGTH = 400;
const MAX_LINES = 5;
const LINE_LENGTH = 120;

/** What one notification says, as plain text, and what a click opens. */
export interface Notice {
  title: string;
  body: string;
  sessionId?: string;
  escalationId?: string;
}

const URGENCY = { blocked: 0, escalated: 0, failed: 1, finished: 2 } as const;

function headline({ title, kind, completion }: LoggedEvent): string {
  if (kind === 'escalated') return oneLine(title, LINE_LENGTH);
  const name = oneLine(title, TITLE_LENGTH);
  if (kind === 'blocked') return `${name} needs you`;
  if (kind === 'failed') return `${name} failed`;
  if (!completion) return `${name} replied`;
  return completion.status === 'ok' ? `${name} is done` : `${name} could not finish`;
}

function line(event: LoggedEvent): string {
  return oneLine(event.text ? `${headline(event)}: ${event.text}` : headline(event), LINE_LENGTH);
}

/** One notice for one or more events, each of a different session, or all of them escalations. */
export function noticeFor(events: LoggedEvent[]): Notice {
  const sorted = events.toSorted((a, b) => URGENCY[a.kind] - URGENCY[b.kind] || a.sequence - b.sequence);
  const [first] = sorted;
  if (!first) throw new Error('A notice needs an event.');
  const { sessionId, escalationId } = first;
  const opens = escalationId ? { escalationId } : { sessionId };
  if (sorted.length === 1)
    return { title: headline(first), body: oneLine(first.text, BODY_LENGTH), ...opens };

  const listed = sorted.length > MAX_LINES ? sorted.slice(0, MAX_LINES - 1) : sorted;
  const rest = listed.length < sorted.length ? [`and ${sorted.length - listed.length} more`] : [];
  const title = needYou(sorted.length, escalationId ? 'escalation' : 'session');
  return { title, body: [...listed.map(line), ...rest].join('\n'), ...opens };
}
