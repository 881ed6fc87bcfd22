import type { Escalation } from '../../shared/automation.ts';
import type { InboxItem } from '../../shared/inbox.ts';
import { withoutMarks } from '../../shared/markdown-marks.ts';
import { oneLine } from '../agents/text.ts';
import type { SessionRecord } from '../registry/records.ts';
import { hasUnseenFailure, type Status } from '../sessions/status.ts';

const SEPARATOR = ':';

/** The session that an id is of, if it is the id of a session's item. */
export function sessionOfItem(id: string): string | undefined {
  return new RegExp(`^([\\w-]+)${SEPARATOR}[qfr][\\w-]+$`).exec(id)?.[1];
}

export function itemOfEscalation({ id, at, title, text, sessionId, origin }: Escalation): InboxItem {
  return { id, kind: 'escalation', sessionId, origin, title, summary: withoutMarks(oneLine(text)), at };
}

/** What a session needs the user for. It follows from the status, so the two cannot disagree after a crash. */
export function itemOf(session: SessionRecord, status: Status | undefined): InboxItem | undefined {
  if (!status || session.archivedAt !== undefined || session.queued) return undefined;
  const { state, question, failure, outcomeAt = status.since } = status;
  const item = (key: string, kind: InboxItem['kind'], summary: string, at: number): InboxItem => ({
    id: session.id + SEPARATOR + key,
    kind,
    sessionId: session.id,
    title: session.title,
    summary,
    at,
  });

  if (state === 'blocked') {
    const kind = question?.kind === 'permission' || question?.kind === 'question' ? question.kind : 'dialog';
    const { id = '0', summary = 'Waiting for you', askedAt = status.since } = question ?? {};
    return item(`q${id}`, kind, summary, askedAt);
  }
  const key = Math.round(outcomeAt).toString(36);
  if (failure && hasUnseenFailure(status)) return item(`f${key}`, 'failure', failure.message, outcomeAt);
  // A program may well exit right after its last reply.
  if (state === 'finished' || (state === 'stopped' && status.isUnseen))
    return item(
      `r${key}`,
      'finished',
      status.completion?.summary || withoutMarks(status.preview ?? ''),
      outcomeAt,
    );
  return undefined;
}
