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

export function hasText(text: string): (session: Session) => boolean {
  const words = wordsOf(text);
  return (session) => holdsWords(searchableOf(session), words);
}

export function hasStatus(session: Session, status: StatusFilter | undefined): boolean {
  return !status || (STATUS_OF_STATE[session.state] === status && !isArchived(session));
}
