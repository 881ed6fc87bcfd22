import type { Bridge } from '../../../shared/bridge.ts';
import { applyPatch, type Workspace, type WorkspacePatch } from '../../../shared/workspace.ts';

/** Reports the workspace, and then each change. Patches that overtake the first answer are not lost. */
export async function followWorkspace(
  subscribe: Bridge['subscribe'],
  fetchWorkspace: () => Promise<Workspace>,
  onChange: (workspace: Workspace) => void,
): Promise<void> {
  const early: WorkspacePatch[] = [];
  let workspace: Workspace | undefined;
  const unsubscribe = subscribe((push) => {
    if (push.type !== 'patch') return;
    if (workspace) onChange((workspace = applyPatch(workspace, push.patch)));
    else early.push(push.patch);
  });
  const first = await fetchWorkspace().catch((error: unknown) => {
    unsubscribe();
    throw error;
  });
  onChange((workspace = early.reduce(applyPatch, first)));
}
