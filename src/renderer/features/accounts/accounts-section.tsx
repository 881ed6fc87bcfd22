import { Trash2 } from 'lucide-react';
import { type FormEvent, type ReactNode, useState } from 'react';
import { type Account, DEFAULT_ACCOUNT } from '../../../shared/account.ts';
import { call } from '../../bridge.ts';
import { Button, IconButton } from '../../ui/button.tsx';
import { machineOf } from '../hosts/store.ts';
import { showSession } from '../layout/store.ts';
import { useTools } from '../new-session/use-tools.ts';
import { attempt } from '../overlays/toast-store.ts';
import { SelectSetting, SwitchSetting } from '../settings/controls.tsx';
import { SettingGroup, SettingRow } from '../settings/layout.tsx';
import { groupTrail } from '../sidebar/rows.ts';
import { shortPath, useWorkspace } from '../workspace/store.ts';
import { useRequest } from '../worktrees/use-request.tsx';
import { useAccounts } from './use-accounts.ts';

/** The agent asks for the sign-in itself. */
async function signIn({ name, tool }: Account): Promise<void> {
  const title = `Sign in to ${name}`;
  showSession(
    (await call('session.add', { path: '~', title, command: tool, account: name, start: true })).id,
  );
}

function NewAccount({ tool }: { tool: string }): ReactNode {
  const [{ name, folder }, setFields] = useState({ name: '', folder: '' });
  const { error, run } = useRequest();
  function submit(event: FormEvent): void {
    event.preventDefault();
    void run(async () => {
      await call('account.add', { name: name.trim(), tool, folder: folder.trim() || undefined });
      setFields({ name: '', folder: '' });
    });
  }
  return (
    <form onSubmit={submit}>
      <SettingRow label="New account" error={error} stacked>
        {(id) => (
          <>
            <input
              id={id}
              value={name}
              placeholder="work"
              spellCheck={false}
              className="field w-36! shrink-0"
              onChange={(event) => setFields({ name: event.target.value, folder })}
            />
            <input
              aria-label="Its folder"
              value={folder}
              placeholder="Folder (optional)"
              spellCheck={false}
              className="field"
              onChange={(event) => setFields({ name, folder: event.target.value })}
            />
            <Button type="submit" disabled={!name.trim()}>
              Add
            </Button>
          </>
        )}
      </SettingRow>
    </form>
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
  const names = accounts.map(({ name }): [string, string] => [name, name]);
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
  const tools = useTools(() => {});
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
          label={tools?.find(({ name }) => name === tool)?.label ?? tool}
          accounts={own}
        />
      ))}
    </>
  );
}
