import { useEffect } from 'react';
import { type Loaded, useLoaded } from '../../ui/use-loaded.ts';
import { attempt } from '../overlays/toast-store.ts';
import { useWorkspace } from './store.ts';

/** What a request gives, asked again at each change of config.toml, which brings new settings. */
export function useConfigured<Value>(load: () => Promise<Value>): Loaded<Value> {
  const { reload, ...loaded } = useLoaded(load);
  useEffect(
    () => useWorkspace.subscribe((now, before) => now.settings === before.settings || reload()),
    [reload],
  );
  return loaded;
}

/** The same for a caller with no place to show a failure, which then becomes a toast. */
export function useConfiguredValue<Value>(load: () => Promise<Value>): Value | undefined {
  const { value, error } = useConfigured(load);
  useEffect(() => {
    if (error) attempt(Promise.reject(new Error(error)));
  }, [error]);
  return value;
}
