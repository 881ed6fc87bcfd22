import { type Session, STATUS_OF_STATE } from '../../../shared/session.ts';
import { holdsWords, wordsOf } from '../../ui/search.ts';
import { searchableOf } from '../sessions/searchable.ts';
import { isArchived } from '../workspace/store.ts';

/** By agent-deck's words, which its filter keys go by. */
export const STATUS_FILTERS = [
  { status: 'running', label: 'Working', state: 'working' },
  { status: 'waiting', label: 'Waiting or finished', state: 'blocked' },
  { status: 'idle', label: 'Idle', state: 'idle' },
  { status: 'error', label: 'Failed', state: 'failed' },
  { status: 'stopped', label: 'Stopped', state: 'stopped' },
] as const;

export type StatusFilter = (typeof STATUS_FILTERS)[number]['status'];

export interface Filter {
  text: string;
  status?: StatusFilter;
}

export const narrows = (filter: Filter | undefined): filter is Filter =>
  !!(filter?.status ?? filter?.text.trim());

let latest: { sessions: Session[]; text: string; found: Map<string, Session> } | undefined;

/** By id. The rows and the chips each ask more than once for a key, so the latest answer is kept. */
export function sessionsWithText(sessions: Session[], text: string): Map<string, Session> {
  if (latest?.sessions === sessions && latest.text === text) return latest.found;
  const words = wordsOf(text);
  const found = new Map<string, Session>();
  for (const session of sessions)
    if (holdsWords(searchableOf(session), words)) found.set(session.id, session);
  latest = { sessions, text, found };
  return found;
}

export function hasStatus(session: Session, status: StatusFilter | undefined): boolean {
  return !status || (STATUS_OF_STATE[session.state] === status && !isArchived(session));
}
