import { type ReactNode, useState } from 'react';
import type { Session } from '../../../shared/session.ts';
import { describeWork } from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogBody, DialogFooter } from '../../ui/dialog.tsx';
import { Checkbox, FormError, Warning } from '../../ui/form.tsx';
import { closeOverlay } from '../overlays/store.ts';
import { removeSessions } from '../undo/edits.ts';
import { shortPath } from '../workspace/store.ts';
import { useEnding } from './use-ending.ts';
import { WorkList } from './work-list.tsx';

export function RemoveDialog({ session }: { session: Session }): ReactNode {
  const { report, isBusyAgent, busy, error, consentDialog, end } = useEnding(session);
  const [deletesBranch, setDeletesBranch] = useState(false);
  if (consentDialog) return consentDialog;

  const doomed = report && !report.staysBecause ? report : undefined;
  const isUnmerged = !!doomed?.work.unmerged.length;
  const holdsWork = !!doomed && describeWork(doomed.work) !== '';
  const folder = shortPath(session.worktree?.path ?? session.path);

  function removeSessionOnly(): void {
    closeOverlay();
    removeSessions([session], [session]);
  }

  function removeBoth(): void {
    const branch = deletesBranch ? 'delete' : 'delete-if-merged';
    end((deletion) => call('worktree.remove', { ...deletion, force: deletion.force || isUnmerged, branch }));
  }

  return (
    <Dialog title={`Remove “${session.title}”?`} className="w-140" onClose={closeOverlay}>
      <DialogBody takesFocus>
        <p className="wrap-anywhere text-muted">
          {!report
            ? `Looking at ${folder}…`
            : !doomed
              ? `Its worktree ${folder} stays, as ${report.staysBecause}.`
              : holdsWork
                ? `Its worktree ${folder} holds work that exists nowhere else. It is saved first, and can be restored.`
                : `Its worktree ${folder} holds no work that exists only there.`}
        </p>
        {doomed && (
          <WorkList
            work={doomed.work}
            commits={deletesBranch ? 'To be saved' : 'Kept on the branch'}
            files="To be saved"
            keepsFolder={false}
          />
        )}
        {isUnmerged && doomed?.createdBranch && (
          <Checkbox checked={deletesBranch} onChange={setDeletesBranch}>
            Delete the branch {doomed.branch} too
          </Checkbox>
        )}
        {isBusyAgent && <Warning>The agent is in the middle of a turn, and will be stopped.</Warning>}
      </DialogBody>
      <FormError message={error} />
      <DialogFooter>
        <Button className="mr-auto" disabled={busy} onClick={removeSessionOnly}>
          Remove only the session
        </Button>
        <Button onClick={closeOverlay}>Cancel</Button>
        {!report?.staysBecause && (
          <Button variant="danger" disabled={!report} aria-busy={busy} onClick={removeBoth}>
            {holdsWork ? 'Save and delete worktree' : 'Delete worktree'}
          </Button>
        )}
      </DialogFooter>
    </Dialog>
  );
}
