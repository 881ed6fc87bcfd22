import { byUrgency } from '../../../shared/inbox.ts';
import { needsUser, type Session, type SessionState } from '../../../shared/session.ts';

export const STATE_LABELS: Record<SessionState, string> = {
  queued: 'Queued',
  starting: 'Starting',
  working: 'Working',
  blocked: 'Waiting',
  finished: 'Finished',
  idle: 'Idle',
  failed: 'Failed',
  stopped: 'Stopped',
};

/** The states that roll up to groups, tabs and the status bar, most urgent first. */
export const COUNTED_STATES = ['blocked', 'finished', 'failed', 'working'] as const;

export function isLive(session: Session): boolean {
  return session.terminalId !== undefined || session.state === 'starting' || session.state === 'queued';
}

export function stateLabel(session: Session): string {
  return session.hasStarted || session.state !== 'idle' ? STATE_LABELS[session.state] : 'Not started';
}

/** Those that need the user, in the inbox's order. */
export function attentionQueue(sessions: Session[]): Session[] {
  return sessions.filter(needsUser).sort((a, b) => (a.item && b.item ? byUrgency(a.item, b.item) : 0));
}

export function formatAge(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return 'now';
  if (minutes < 60) return `${minutes}m`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / (24 * 60))}d`;
}

/** Those that need the user, then the most recently active, then the archived. */
export function byRelevance(sessions: Session[]): Session[] {
  const archived = (session: Session): number => (session.archivedAt === undefined ? 0 : 1);
  const others = sessions.filter((session) => !needsUser(session));
  return [
    ...attentionQueue(sessions),
    ...others.sort((a, b) => archived(a) - archived(b) || b.since - a.since),
  ];
}
