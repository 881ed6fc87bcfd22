import { statusLine, type Session, type SessionState } from '../../shared/session.ts';
import type { Report } from '../verb.ts';
import { sessionJson, statusCounts } from './session-json.ts';
import { table, type Cell } from './table.ts';
import { done, shortPath, type Color } from './text.ts';

/** Each state has a shape as well as a colour. */
const LOOKS: Record<SessionState, { shape: string; color?: Color }> = {
  queued: { shape: '◌', color: 'dim' },
  starting: { shape: '◌', color: 'dim' },
  working: { shape: '●', color: 'green' },
  blocked: { shape: '◆', color: 'yellow' },
  finished: { shape: '◐', color: 'blue' },
  idle: { shape: '○' },
  failed: { shape: '✕', color: 'red' },
  stopped: { shape: '■', color: 'dim' },
};

export function stateCell(session: Session): Cell {
  const { shape, color } = LOOKS[session.state];
  return { text: `${shape} ${session.archivedAt === undefined ? session.state : 'archived'}`, color };
}

export function sessionTable(sessions: Session[]): string {
  return table(
    sessions.map((session) => [
      session.title,
      stateCell(session),
      session.tool,
      session.group,
      shortPath(session.path),
      { text: session.id, color: 'dim' },
    ]),
    { header: ['TITLE', 'STATE', 'TOOL', 'GROUP', 'PATH', 'ID'], shrinkable: [0, 3, 4] },
  );
}

/** What each session asks, does or last said. */
export function activityTable(sessions: Session[]): string {
  return table(
    sessions.map((session) => [stateCell(session), session.title, session.tool, statusLine(session) ?? '']),
    { shrinkable: [1, 3] },
  );
}

/** As `activityTable`, but a DONE line is told apart from a plain reply. */
export function outcomeTable(sessions: Session[]): string {
  return table(
    sessions.map((session) => {
      const isOk = session.completion?.status === 'ok';
      const cell: Cell = isOk ? { text: '✓ done', color: 'green' } : { text: '✕ done (fail)', color: 'red' };
      const isDone = session.completion && ['finished', 'idle', 'stopped'].includes(session.state);
      return [isDone ? cell : stateCell(session), session.title, statusLine(session) ?? ''];
    }),
    { shrinkable: [1, 2] },
  );
}

export function countsLine(sessions: Pick<Session, 'state'>[]): string {
  const { waiting, running, idle, error, stopped } = statusCounts(sessions);
  const [starting = 0, queued = 0] = ['starting', 'queued'].map(
    (wanted) => sessions.filter(({ state }) => state === wanted).length,
  );
  const rarer = Object.entries({ starting, queued, error, stopped }).filter(([, amount]) => amount > 0);
  return [...Object.entries({ waiting, running, idle }), ...rarer]
    .map(([status, amount]) => `${amount} ${status}`)
    .join(' • ');
}

/** The report of a change to one session, as in `Stopped "api" (ID).` */
export function changed(action: string, session: Session): Report {
  return done(`${action} "${session.title}" (${session.id}).`, sessionJson(session));
}
