import { addAccount, listAccounts, removeAccount } from '../../extensions/accounts/accounts.ts';
import { switchAccount } from '../../extensions/accounts/switch-account.ts';
import { findSession } from '../../registry/find-session.ts';
import type { EngineParts, Handlers, Named } from './handler.ts';

export function accountHandlers(parts: EngineParts): Handlers<Named<'account'> | 'session.switchAccount'> {
  const { registry, lifecycle, view } = parts;
  return {
    'account.list': () => listAccounts(parts),
    'account.add': (input) => addAccount(parts, input),
    'account.remove': (input) => removeAccount(parts, parts.everyProfile(), input),
    'session.switchAccount': (input, { requestId }) =>
      lifecycle.exclusively(findSession(registry, input.session).id, async (session) => {
        const isRetry =
          requestId !== undefined && (session.launch ?? session.queued)?.requestId === requestId;
        const backups = isRetry ? [] : await switchAccount(parts, session, input, { requestId });
        return { session: view(session.id), backups };
      }),
  };
}
