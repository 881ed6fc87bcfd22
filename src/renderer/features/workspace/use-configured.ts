import { useEffect } from 'react';
import { type Loaded, useLoaded } from '../../ui/use-loaded.ts';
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
