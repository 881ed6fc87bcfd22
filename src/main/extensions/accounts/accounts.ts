import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Account } from '../../../shared/account.ts';
import { MusterError } from '../../../shared/errors.ts';
import { AGENTS } from '../../agents/tools.ts';
import { accountsOf } from '../../config/accounts.ts';
import { editConfig } from '../../config/edit-config.ts';
import { accountOf } from '../../sessions/launch-options.ts';
import { dataFolderOf } from '../../sessions/data-folder.ts';
import { requireFolder } from '../../sessions/launch-plan.ts';
import type { Services } from '../../sessions/services.ts';
import { expandHome } from '../../system/files.ts';

const WITH_ACCOUNTS = AGENTS.filter(({ conversations }) => conversations?.files).map(({ name }) => name);

export function listAccounts(services: Services): Promise<Account[]> {
  const config = services.config.current;
  const describe = async (tool: string, name: string): Promise<Account> => ({
    name,
    tool,
    folder: await dataFolderOf(services, { tool, account: name, group: '', path: homedir() }),
    isOwn: !!config.accounts[name]?.[tool],
  });
  return Promise.all(
    WITH_ACCOUNTS.flatMap((tool) => [...accountsOf(config, tool).keys()].map((name) => describe(tool, name))),
  );
}

export async function addAccount(
  services: Services,
  { name, tool, folder: given }: { name: string; tool: string; folder?: string },
): Promise<Account> {
  if (!WITH_ACCOUNTS.includes(tool))
    throw new MusterError(
      'INVALID_INPUT',
      `"${tool}" has no accounts. Choose from: ${WITH_ACCOUNTS.join(', ')}.`,
    );
  const taken = accountsOf(services.config.current, tool).get(name);
  if (taken)
    throw new MusterError(
      'ALREADY_EXISTS',
      `${tool} already has the account "${name}", in ${taken.config_dir}.`,
    );
  const folder = given ?? join(services.paths.root, 'accounts', name, tool);
  if (!existsSync(expandHome(folder))) mkdirSync(expandHome(folder), { recursive: true, mode: 0o700 });
  const account = { name, tool, folder: requireFolder(folder), isOwn: true };
  await editConfig(services.config, [{ key: ['accounts', name, tool, 'config_dir'], value: folder }]);
  return account;
}

export async function removeAccount(
  services: Services,
  profiles: Services[],
  { name, tool }: { name: string; tool?: string },
): Promise<Account[]> {
  const own = (await listAccounts(services)).filter((account) => account.isOwn);
  const removed = own.filter((account) => account.name === name && account.tool === (tool ?? account.tool));
  if (removed.length === 0) {
    const known = [...new Set(own.map((account) => account.name))].join(', ') || 'none';
    throw new MusterError(
      'NOT_FOUND',
      `There is no such account under [accounts] in config.toml. It has: ${known}.`,
    );
  }
  for (const profile of profiles) {
    const user = profile.registry.data.sessions.find(
      (session) =>
        removed.some((account) => account.tool === session.tool) && accountOf(profile, session) === name,
    );
    if (user)
      throw new MusterError(
        'INVALID_OPERATION',
        `"${user.title}" uses the account "${name}". Switch or remove it first.`,
      );
  }
  const isWhole = own.every((account) => account.name !== name || removed.includes(account));
  await editConfig(services.config, [
    { value: null, key: isWhole || !tool ? ['accounts', name] : ['accounts', name, tool] },
  ]);
  return removed;
}
