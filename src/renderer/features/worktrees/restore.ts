import { checkoutAwaitingConsent } from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';
import { showSession } from '../layout/store.ts';
import { announce } from '../overlays/toast-store.ts';
import { shortPath } from '../workspace/store.ts';

/** Getting work back does not wait for consent: a setup script that has none is left out. */
export async function restore(saved: string): Promise<void> {
  const { sessions, path } = await call('worktree.restore', { saved }).catch((failure: unknown) => {
    if (!checkoutAwaitingConsent(failure)) throw failure;
    return call('worktree.restore', { saved, skipScripts: true });
  });
  if (sessions[0]) showSession(sessions[0].id);
  else announce(`Restored ${shortPath(path)}.`);
}
