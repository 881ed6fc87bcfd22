import type { ReactNode } from 'react';
import { optionsOf, SelectField } from '../../ui/form.tsx';
import { useAccounts } from './use-accounts.ts';

interface AccountFieldProps {
  tool: string;
  /** '' leaves it to the group and the profile. */
  value: string;
  onChange(account: string): void;
}

/** Shown only for an agent that has more than one. */
export function AccountField({ tool, value, onChange }: AccountFieldProps): ReactNode {
  const names = useAccounts().accounts.flatMap((account) => (account.tool === tool ? account.name : []));
  if (names.length < 2) return null;
  return (
    <SelectField
      label="Account"
      value={value}
      options={[['', 'The group’s'], ...optionsOf(names)]}
      onChange={onChange}
    />
  );
}
