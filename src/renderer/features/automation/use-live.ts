import { useEffect } from 'react';
import { Paced } from '../../../shared/paced.ts';
import { type Loaded, useLoaded } from '../../ui/use-loaded.ts';

const GATHER_MS = 100;

/** What a request gives, asked again whenever an automation changes. */
export function useLive<Value>(load: () => Promise<Value>): Loaded<Value> & { reload(): void } {
  const loaded = useLoaded(load);
  const { reload } = loaded;
  useEffect(() => {
    const soon = new Paced(async () => reload(), GATHER_MS);
    const unsubscribe = window.muster.subscribe(({ type }) => type === 'automation' && soon.request());
    return () => {
      soon.cancel();
      unsubscribe();
    };
  }, [reload]);
  return loaded;
}
