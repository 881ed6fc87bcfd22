import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Account, DEFAULT_ACCOUNT } from '../../../shared/account.ts';
import { call } from '../../bridge.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { optionsOf } from '../../ui/form.tsx';
import { useFields } from '../../ui/use-fields.ts';
import { useRequest } from '../forms/use-request.tsx';
import { machineOf } from '../hosts/store.ts';
import { showSession } from '../layout/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { SelectSetting, SwitchSetting } from '../settings/controls.tsx';
import { AddInput, AddRow, SettingGroup, SettingRow } from '../settings/layout.tsx';
import { useToolList } from '../settings/use-tool-list.ts';
import { groupTrail } from '../sidebar/rows.ts';
import { shortPath, useWorkspace } from '../workspace/store.ts';
import { useAccounts } from './use-accounts.ts';

/** The agent asks for the sign-in itself. */
async function signIn({ name, tool }: Account): Promise<void> {
  const title = `Sign in to ${name}`;
  showSession(
    (await call('session.add', { path: '~', title, command: tool, account: name, start: true })).id,
  );
}

function NewAccount({ tool }: { tool: string }): ReactNode {
  const { draft, bind, change } = useFields({ name: '', folder: '' });
  const { error, run } = useRequest();

  async function add(): Promise<void> {
    await call('account.add', { name: draft.name.trim(), tool, folder: draft.folder.trim() || undefined });
    change({ name: '', folder: '' });
  }

  return (
    <AddRow action="Add account" error={error} onAdd={() => void run(add)}>
      <AddInput required label="New account" placeholder="Name" className="flex-2" {...bind('name')} />
      <AddInput label="Its folder" placeholder="Folder (optional)" className="flex-3" {...bind('folder')} />
    </AddRow>
  );
}

function AgentAccounts({
  tool,
  label,
  accounts,
}: {
  tool: string;
  label: string;
  accounts: Account[];
}): ReactNode {
  const profile = useWorkspace((state) => state.profile);
  const groups = useWorkspace((state) => state.groups).filter(({ path }) => !machineOf(path));
  const names = optionsOf(accounts.map(({ name }) => name));
  return (
    <SettingGroup title={label}>
      {accounts.map((account) => (
        <SettingRow key={account.name} label={account.name} help={shortPath(account.folder)}>
          {() => (
            <>
              {account.name !== DEFAULT_ACCOUNT && (
                <Button aria-label={`Sign in to ${account.name}`} onClick={() => attempt(signIn(account))}>
                  Sign in
                </Button>
              )}
              {account.isOwn && (
                <IconButton
                  icon={Trash2}
                  label={`Remove ${account.name}`}
                  onClick={() => attempt(call('account.remove', { name: account.name, tool }))}
                />
              )}
            </>
          )}
        </SettingRow>
      ))}
      <NewAccount tool={tool} />
      {accounts.length > 1 && (
        <details>
          <summary className="px-3.5 py-2.5 font-medium focus-visible:-outline-offset-1">
            Which one new sessions use
          </summary>
          <SelectSetting
            label={`Profile ${profile}`}
            at={['profiles', profile, tool, 'account']}
            options={[['', 'Not set'], ...names]}
          />
          {groups.map(({ path }) => (
            <SelectSetting
              key={path}
              label={groupTrail(path)}
              at={['groups', path, tool, 'account']}
              options={[['', 'As above it'], ...names]}
            />
          ))}
        </details>
      )}
    </SettingGroup>
  );
}

export function AccountsSection(): ReactNode {
  const { accounts, error } = useAccounts();
  const tools = useToolList();
  return (
    <>
      <SettingGroup
        help={
          error ??
          'An account is a folder with a sign-in, settings and conversations. Move a session to another with Switch account… in its menu.'
        }
      >
        <SwitchSetting
          label="Carry on when a usage limit resets"
          help="Tells an agent that was stopped by its limit to go on, at the time that it named."
          at={['usage_limits', 'carry_on']}
        />
      </SettingGroup>
      {[...Map.groupBy(accounts, ({ tool }) => tool)].map(([tool, own]) => (
        <AgentAccounts
          key={tool}
          tool={tool}
          label={tools.find(({ name }) => name === tool)?.label ?? tool}
          accounts={own}
        />
      ))}
    </>
  );
}
