import { useEffect } from 'react';
import type { Account } from '../../../shared/account.ts';
import { call } from '../../bridge.ts';
import { useLoaded } from '../../ui/use-loaded.ts';
import { useWorkspace } from '../workspace/store.ts';

const load = (): Promise<Account[]> => call('account.list', {});

/** Every agent's accounts, read again whenever config.toml changes. */
export function useAccounts(): { accounts: Account[]; error?: string } {
  const { value: accounts = [], error, reload } = useLoaded(load);
  useEffect(
    () => useWorkspace.subscribe((now, before) => now.settings === before.settings || reload()),
    [reload],
  );
  return { accounts, error };
}
