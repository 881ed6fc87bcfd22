import { type ReactNode, useState } from 'react';
import type { Session } from '../../../shared/session.ts';
import { freeBranch, slugOf } from '../../../shared/worktree.ts';
import { Checkbox, TextField } from '../../ui/form.tsx';
import { FormDialog } from '../forms/form-dialog.tsx';
import { fork } from '../sessions/conversation-actions.ts';
import { useWorkspace } from '../workspace/store.ts';
import { useRepository } from './use-repository.ts';

export function ForkDialog({ session }: { session: Session }): ReactNode {
  const repository = useRepository(session.path);
  const prefix = useWorkspace((state) => state.settings.branchPrefix ?? '');
  const [branch, setBranch] = useState('');
  const [carries, setCarries] = useState(true);

  const suggested = freeBranch(prefix + slugOf(`${session.title} fork`), repository?.branches ?? []);
  return (
    <FormDialog
      title={`Fork “${session.title}” into a worktree`}
      action="Fork"
      busyAction="Forking…"
      className="w-120"
      onSubmit={(skipScripts) =>
        fork(session, {
          branch: branch.trim() || undefined,
          newBranch: true,
          carry: carries ? 'uncommitted' : undefined,
          skipScripts,
        })
      }
    >
      <TextField label="New branch" value={branch} placeholder={suggested} onChange={setBranch} />
      <Checkbox checked={carries} onChange={setCarries}>
        Copy its uncommitted work along
      </Checkbox>
    </FormDialog>
  );
}
