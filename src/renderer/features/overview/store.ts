import { create } from 'zustand';

export type Grouping = 'state' | 'group';

const GROUPING_KEY = 'overview.grouping';

interface OverviewState {
  grouping: Grouping;
  /** The session that the keyboard is on. */
  cursor?: string;
}

export const useOverview = create<OverviewState>(() => ({
  grouping: localStorage.getItem(GROUPING_KEY) === 'group' ? 'group' : 'state',
}));

export function setGrouping(grouping: Grouping): void {
  localStorage.setItem(GROUPING_KEY, grouping);
  useOverview.setState({ grouping });
}

export function setCursor(cursor: string | undefined): void {
  useOverview.setState({ cursor });
}
