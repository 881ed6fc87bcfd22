import { needsUser, type Session, statusLine } from '../../shared/session.ts';
import { needYou, oneLine } from './text.ts';

const MAX_LISTED = 15;
const TITLE_LENGTH = 32;
const DETAIL_LENGTH = 56;

export interface TrayContent {
  count: number;
  /** The name of a file in resources/icons. */
  icon: string;
  headline: string;
  /** Those that ask something first, then the longest waiting. */
  items: { sessionId: string; label: string }[];
}

function mark({ state, completion }: Session): string {
  if (state === 'blocked') return '◆';
  if (!completion) return '●';
  return completion.status === 'ok' ? '✓' : '✗';
}

function label(session: Session): string {
  const detail = oneLine(statusLine(session) ?? '', DETAIL_LENGTH);
  return `${mark(session)} ${oneLine(session.title, TITLE_LENGTH)}${detail && `: ${detail}`}`;
}

export function trayContent(sessions: Session[]): TrayContent {
  const isBlocked = (session: Session): number => Number(session.state === 'blocked');
  const waiting = sessions.filter(needsUser).sort((a, b) => isBlocked(b) - isBlocked(a) || a.since - b.since);
  const count = waiting.length;
  if (count === 0) return { count, icon: 'tray', headline: 'No session needs you', items: [] };
  return {
    count,
    icon: `tray-${waiting.some(isBlocked) ? 'blocked' : 'finished'}-${count > 9 ? 'many' : count}`,
    headline: needYou(count),
    items: waiting.slice(0, MAX_LISTED).map((session) => ({ sessionId: session.id, label: label(session) })),
  };
}
