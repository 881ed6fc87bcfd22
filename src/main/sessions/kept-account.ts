import { accountsOf } from '../config/accounts.ts';
import type { SessionRecord } from '../registry/records.ts';
import { dataFolderOf } from './data-folder.ts';
import type { Services } from './services.ts';

/** A conversation stays in its account when the session is moved to a group with another, or the group's changes. */
export async function accountToKeep(services: Services, session: SessionRecord): Promise<string | undefined> {
  const { account, conversation, forkedFrom } = session;
  const folder = (conversation?.hasHistory ? conversation : forkedFrom?.conversation)?.folder;
  const names = [...accountsOf(services.config.current, session.tool).keys()];
  if (account || !folder || names.length < 2 || folder === (await dataFolderOf(services, session)))
    return undefined;
  const folders = await Promise.all(
    // Another account's faulty env file is no reason to refuse this session.
    names.map((name) => dataFolderOf(services, { ...session, account: name }).catch(() => undefined)),
  );
  return names[folders.indexOf(folder)];
}
