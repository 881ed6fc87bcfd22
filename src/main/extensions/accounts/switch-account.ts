import { messageOf, MusterError } from '../../../shared/errors.ts';
import { requireTool } from '../../agents/tools.ts';
import { requireAccount } from '../../config/accounts.ts';
import { isLive, type SessionRecord } from '../../registry/records.ts';
import { refuseIfOpen } from '../../sessions/conversation-start.ts';
import { dataFolderOf } from '../../sessions/data-folder.ts';
import type { Lifecycle, StartOptions } from '../../sessions/lifecycle.ts';
import type { Services } from '../../sessions/services.ts';
import type { StartQueue } from '../../sessions/start-queue.ts';
import { copyConversation } from './copy-conversation.ts';

type Parts = Services & { lifecycle: Lifecycle; startQueue: StartQueue };

/** Copies what the session would resume or fork from, and returns the changes that point it at the copy. */
async function carryOver(
  parts: Parts,
  session: SessionRecord,
  folder: string,
): Promise<{ changes: Partial<SessionRecord>; backups: string[] }> {
  const { conversations } = requireTool(parts.config.current, session.tool);
  const { conversation: own, forkedFrom } = session;
  const source = own?.hasHistory ? undefined : forkedFrom?.conversation;
  const backups: string[] = [];
  for (const conversation of [source, own]) {
    if (!conversation || !conversations) continue;
    const from = conversation.folder || (await dataFolderOf(parts, session));
    backups.push(...(await copyConversation(conversations, { id: conversation.id, folder: from }, folder)));
    if (conversation.hasHistory && !(await conversations.open({ id: conversation.id, folder })))
      throw new Error(`its transcript (${conversation.id}) is not in ${from}`);
  }
  return {
    backups,
    changes: {
      conversation: own && { ...own, folder },
      forkedFrom: source && forkedFrom ? { ...forkedFrom, conversation: { ...source, folder } } : forkedFrom,
    },
  };
}

/** Call inside `exclusively`. Resolves to the backups of the files that were in the way. */
export async function switchAccount(
  parts: Parts,
  session: SessionRecord,
  { account, restart }: { account: string; restart: boolean },
  options: StartOptions,
): Promise<string[]> {
  const { config, registry, lifecycle, startQueue } = parts;
  const adapter = requireTool(config.current, session.tool);
  if (!adapter.conversations?.files)
    throw new MusterError('INVALID_OPERATION', `${adapter.label} has no accounts to switch between.`);
  requireAccount(config.current, adapter, account);
  if (session.conversation) await refuseIfOpen(parts, session, session.conversation.id);
  const folder = await dataFolderOf(parts, { ...session, account });
  const restarts = restart && isLive(session);
  // What could not be started again is not stopped.
  if (restarts)
    await lifecycle.plan({ ...session, account, conversation: undefined, forkedFrom: undefined }, options);

  const current = (): SessionRecord => registry.session(session.id) ?? session;
  const start = async (): Promise<void> =>
    startQueue.request(current(), options, await lifecycle.plan(current(), options), false);
  if (isLive(session)) await lifecycle.stop(session);
  const { changes, backups } = await carryOver(parts, current(), folder).catch(async (error: unknown) => {
    if (isLive(session)) await start().catch(() => {});
    throw new MusterError(
      'STORAGE_FAILED',
      `"${session.title}" keeps its account, as its conversation could not be copied to ${folder}: ${messageOf(error)}.`,
    );
  });
  registry.changeSession(session.id, { ...changes, account });
  if (restarts) await start();
  return backups;
}
