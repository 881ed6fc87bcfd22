import { create } from 'zustand';
import type { Hit, IndexState, PastConversation } from '../../../shared/history.ts';

export const FIRST_HITS = 25;

export interface Filters {
  query: string;
  /** Empty for all, as is `project`. */
  tool: string;
  project: string;
  /** Calendar days, today included. 0 for all. */
  days: number;
}

/** The conversation that is open: a hit at its message, or a session's at its end. */
export type Reading = { source: string; position?: number; query: string } | { sessionId: string };

interface HistoryState {
  filters: Filters;
  limit: number;
  /** The last answer, which stays while the next is on its way. */
  found?: { filters: Filters; hits: Hit[]; hasMore: boolean; isWhole: boolean };
  error?: string;
  /** By source, so that a list that changes under the user does not change what Enter opens. */
  selected?: string;
  index?: IndexState;
  reading?: Reading;
  /** That of `reading`, once it has loaded. */
  shown?: PastConversation;
}

export const NO_FILTERS = { tool: '', project: '', days: 0 };

export const useHistory = create<HistoryState>(() => ({
  filters: { query: '', ...NO_FILTERS },
  limit: FIRST_HITS,
}));

export function selectedIndex({ found, selected }: HistoryState): number {
  return Math.max(found?.hits.findIndex(({ conversation }) => conversation.source === selected) ?? 0, 0);
}

export function selectedHit(state: HistoryState): Hit | undefined {
  return state.found?.hits[selectedIndex(state)];
}

/** What Resume and Fork act on. */
export function currentConversation(state: HistoryState): PastConversation | undefined {
  return state.reading ? state.shown : selectedHit(state)?.conversation;
}

export function setReading(reading: Reading | undefined): void {
  useHistory.setState({ reading, shown: undefined });
}
