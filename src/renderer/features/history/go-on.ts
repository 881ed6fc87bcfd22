import { MusterError } from '../../../shared/errors.ts';
import type { PastConversation } from '../../../shared/history.ts';
import { call, desktop } from '../../bridge.ts';
import { showSession } from '../layout/store.ts';
import { openOverlay } from '../overlays/store.ts';
import { attempt } from '../overlays/toast-store.ts';
import { shortPath, useWorkspace } from '../workspace/store.ts';

/** So that a double click makes one fork. */
let isUnderWay = false;

function offerAnotherFolder(conversation: PastConversation, fork: boolean): void {
  async function choose(): Promise<void> {
    const path = await desktop('pickFolder', {});
    if (path) await goOn(conversation, fork, path);
  }
  openOverlay({
    kind: 'confirm',
    title: 'Its folder is gone',
    text: `This conversation took place in ${shortPath(conversation.cwd)}, which no longer exists. It can go on in another folder.`,
    action: 'Choose a folder…',
    variant: 'primary',
    onConfirm: () => attempt(choose()),
  });
}

/** Resumes or forks a conversation, and shows its session. */
export async function goOn(conversation: PastConversation, fork: boolean, path?: string): Promise<void> {
  if (isUnderWay) return;
  isUnderWay = true;
  try {
    const session = await call('history.resume', {
      conversation: conversation.source,
      fork,
      path,
      show: true,
    });
    if (session.profile === useWorkspace.getState().profile) showSession(session.id);
  } catch (error) {
    if (!(error instanceof MusterError) || error.code !== 'FOLDER_GONE') throw error;
    offerAnotherFolder(conversation, fork);
  } finally {
    isUnderWay = false;
  }
}
