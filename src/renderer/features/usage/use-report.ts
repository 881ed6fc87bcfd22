import { useEffect, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { Paced } from '../../../shared/paced.ts';
import { lastDays, type UsageReport } from '../../../shared/usage.ts';
import { call } from '../../bridge.ts';

const REFRESH_MS = 20_000;
/** While transcripts are being read, and after a turn. */
const SOON_MS = 2000;
const PATIENCE_MS = 1000;

/** The last days' usage, kept fresh while the window can be seen. */
export function useReport(dayCount: number): { report?: UsageReport; error?: string; retry(): void } {
  const [state, setState] = useState<{ report?: UsageReport; error?: string }>({});
  const [attempts, setAttempts] = useState(0);
  useEffect(() => {
    const ended = new AbortController();
    // It stands until the index has caught up with it, which a time that moved on might never let it.
    let asOf: number | undefined;
    const soon = new Paced(load, SOON_MS);
    async function load(): Promise<void> {
      if (document.hidden) return;
      try {
        asOf ??= Date.now();
        const report = await call('usage.report', {
          days: lastDays(dayCount),
          asOf,
          patienceMs: PATIENCE_MS,
        });
        if (!ended.signal.aborted) setState({ report });
        if (report.isPartial) soon.request();
        else asOf = undefined;
      } catch (error) {
        if (!ended.signal.aborted) setState({ error: messageOf(error) });
      }
    }
    void load();
    const timer = setInterval(() => soon.request(), REFRESH_MS);
    const unsubscribe = window.muster.subscribe(({ type }) => type === 'event' && soon.request());
    document.addEventListener('visibilitychange', () => soon.request(), { signal: ended.signal });
    return () => {
      ended.abort();
      soon.cancel();
      clearInterval(timer);
      unsubscribe();
    };
  }, [dayCount, attempts]);
  return { ...state, retry: () => setAttempts(attempts + 1) };
}
