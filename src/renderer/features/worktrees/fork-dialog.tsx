import { type ReactNode, useState } from 'react';
import type { Session } from '../../../shared/session.ts';
import { freeBranch, slugOf } from '../../../shared/worktree.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { Checkbox, Field, FormError } from '../../ui/form.tsx';
import { closeOverlay } from '../overlays/store.ts';
import { fork } from '../sessions/conversation-actions.ts';
import { useWorkspace } from '../workspace/store.ts';
import { useRepository } from './use-repository.ts';
import { useRequest } from './use-request.tsx';

export function ForkDialog({ session }: { session: Session }): ReactNode {
  const { busy, error, consentDialog, run } = useRequest();
  const repository = useRepository(session.path);
  const prefix = useWorkspace((state) => state.settings.branchPrefix ?? '');
  const [branch, setBranch] = useState('');
  const [carries, setCarries] = useState(true);
  if (consentDialog) return consentDialog;

  const suggested = freeBranch(prefix + slugOf(`${session.title} fork`), repository?.branches ?? []);
  return (
    <Dialog title={`Fork “${session.title}” into a worktree`} className="w-120" onClose={closeOverlay}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          void run(async (skipScripts) => {
            const carry = carries ? 'uncommitted' : undefined;
            await fork(session, { branch: branch.trim() || undefined, newBranch: true, carry, skipScripts });
            closeOverlay();
          });
        }}
      >
        <div className="flex flex-col gap-3 px-5 pb-5">
          <Field label="New branch">
            {(id) => (
              <input
                id={id}
                value={branch}
                placeholder={suggested}
                spellCheck={false}
                className="field"
                onChange={(event) => setBranch(event.target.value)}
              />
            )}
          </Field>
          <Checkbox checked={carries} onChange={setCarries}>
            Copy its uncommitted work along
          </Checkbox>
        </div>
        <FormError message={error} />
        <DialogFooter>
          <Button onClick={closeOverlay}>Cancel</Button>
          <Button type="submit" variant="primary" aria-busy={busy} className="w-20 aria-busy:opacity-60">
            {busy ? 'Forking…' : 'Fork'}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
