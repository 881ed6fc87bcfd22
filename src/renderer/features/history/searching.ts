import { messageOf } from '../../../shared/errors.ts';
import { Paced } from '../../../shared/paced.ts';
import { call } from '../../bridge.ts';
import { useWorkspace } from '../workspace/store.ts';
import { type Filters, FIRST_HITS, selectedHit, useHistory } from './store.ts';

/** How often progress is shown. */
const PATIENCE_MS = 500;
/** A query that is typed this long after the last look at the transcripts has them looked at again. */
const STALE_MS = 3000;

let isOpen = false;
/** All that was written before this time is to be found. */
let asOf = 0;
let isCatchingUp = false;
let latest: Promise<void> | undefined;
let searches = 0;

function startOfDay(daysAgo: number): number {
  const today = new Date();
  return new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysAgo).getTime();
}

async function ask(): Promise<void> {
  const { filters, limit } = useHistory.getState();
  const number = ++searches;
  try {
    const { hits, hasMore, index } = await call('history.search', {
      query: filters.query,
      tool: filters.tool || undefined,
      project: filters.project || undefined,
      since: filters.days ? startOfDay(filters.days - 1) : undefined,
      limit,
      lane: 'window',
      asOf,
      patienceMs: 0,
    });
    const found = { filters, hits, hasMore, isWhole: index.isCurrent };
    if (number === searches) useHistory.setState({ found, error: undefined });
  } catch (error) {
    if (number === searches) useHistory.setState({ error: messageOf(error), found: undefined });
  }
}

const search = (): Promise<void> => (latest = ask());

/** Follows the index until it holds what is written by now, and searches again as it grows. */
export async function catchUp(): Promise<void> {
  asOf = Date.now();
  if (isCatchingUp) return;
  isCatchingUp = true;
  try {
    for (let reached = 0; isOpen && reached < asOf;) {
      const wanted = asOf;
      const index = await call('history.update', { asOf: wanted, patienceMs: PATIENCE_MS });
      await latest;
      const { index: before, found } = useHistory.getState();
      useHistory.setState({ index });
      if (index.revision !== before?.revision || (index.isCurrent && !found?.isWhole)) await search();
      if (index.isCurrent) reached = wanted;
    }
  } catch (error) {
    useHistory.setState({ error: messageOf(error) });
  } finally {
    isCatchingUp = false;
  }
}

export function setFilters(changes: Partial<Filters>): void {
  useHistory.setState(({ filters }) => ({
    filters: { ...filters, ...changes },
    limit: FIRST_HITS,
    selected: undefined,
  }));
  if (Date.now() - asOf > STALE_MS) void catchUp();
  void search();
}

export function loadMore(): void {
  const { found, limit } = useHistory.getState();
  if (!found?.hasMore || found.hits.length < limit) return;
  useHistory.setState({ limit: limit * 2 });
  void search();
}

/** Enter straight after the last letter means a hit of the whole query. */
export async function settledHit(): Promise<ReturnType<typeof selectedHit>> {
  for (let awaited; awaited !== latest; await awaited) awaited = latest;
  return selectedHit(useHistory.getState());
}

/** Keeps the page current while it is open, without a timer. Returns a function that stops it. */
export function follow(): () => void {
  isOpen = true;
  void catchUp();
  void search();
  const paced = new Paced(catchUp, 1000);
  const request = (): void => paced.request();
  const unsubscribe = useWorkspace.subscribe((now, before) => now.sessions !== before.sessions && request());
  window.addEventListener('focus', request);
  return () => {
    isOpen = false;
    paced.cancel();
    unsubscribe();
    window.removeEventListener('focus', request);
  };
}
