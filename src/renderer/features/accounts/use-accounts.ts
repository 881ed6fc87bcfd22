import type { Account } from '../../../shared/account.ts';
import { call } from '../../bridge.ts';
import { useConfigured } from '../workspace/use-configured.ts';

const load = (): Promise<Account[]> => call('account.list', {});

/** Every agent's accounts, read again whenever config.toml changes. */
export function useAccounts(): { accounts: Account[]; error?: string } {
  const { value: accounts = [], error } = useConfigured(load);
  return { accounts, error };
}
