import type { Input } from '../../../shared/contract.ts';
import { MusterError } from '../../../shared/errors.ts';
import type { Session } from '../../../shared/session.ts';
import { call } from '../../bridge.ts';
import { activeTab, openSession, placeSession } from '../layout/operations.ts';
import { navigate } from '../layout/store.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';

/** Starts a session. If its conversation is gone, the user may begin a new one. */
export async function resume(
  operation: 'session.start' | 'session.restart',
  { id, title }: Session,
): Promise<void> {
  try {
    await call(operation, { session: id });
  } catch (error) {
    if (!(error instanceof MusterError) || error.code !== 'CONVERSATION_GONE') throw error;
    openOverlay({
      kind: 'confirm',
      title: 'This conversation cannot be resumed',
      text: `The transcript of “${title}” is no longer in the agent’s data folder. Put it back and try again, or start without its history.`,
      action: 'Start with a new conversation',
      variant: 'primary',
      onConfirm: () => attempt(call(operation, { session: id, fresh: true })),
    });
  }
}

/** The fork opens beside its parent. */
export async function fork(parent: Session, worktree?: Input<'session.fork'>['worktree']): Promise<void> {
  const { id } = await call('session.fork', { session: parent.id, worktree });
  navigate((layout) => {
    const withParent = openSession(layout, parent.id);
    return placeSession(withParent, id, activeTab(withParent).focusedPaneId, 'right');
  });
}
