import { type ReactNode, useState } from 'react';
import type { Session } from '../../../shared/session.ts';
import { hasUncommitted } from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';
import { Button } from '../../ui/button.tsx';
import { Dialog, DialogFooter } from '../../ui/dialog.tsx';
import { Checkbox, Field, FormError, Select, Warning } from '../../ui/form.tsx';
import { closeOverlay } from '../overlays/store.ts';
import { useEnding } from './use-ending.ts';
import { useRepository } from './use-repository.ts';
import { WorkList } from './work-list.tsx';

const WAYS = { merge: 'Merge the commits', squash: 'Squash into one commit', 'no-merge': 'Do not merge' };
type Way = keyof typeof WAYS;

export function FinishDialog({ session }: { session: Session }): ReactNode {
  const { report, isBusyAgent, busy, error, consentDialog, end } = useEnding(session);
  const repository = useRepository(session.worktree?.repo ?? session.path);
  const [how, setHow] = useState<Way>('merge');
  const [chosen, setChosen] = useState<string>();
  const [message, setMessage] = useState('');
  const [keepBranch, setKeepBranch] = useState(false);
  if (consentDialog) return consentDialog;

  const into = chosen ?? report?.into ?? '';
  const targets = new Set([into, ...(repository?.branches ?? []).filter((name) => name !== report?.branch)]);
  const merges = how !== 'no-merge';
  const stays = report?.staysBecause;
  const leavesWork = !!report && hasUncommitted(report.work);
  return (
    <Dialog title={`Finish “${session.title}”`} className="w-140" onClose={closeOverlay}>
      <form
        className="flex min-h-0 flex-col"
        onSubmit={(event) => {
          event.preventDefault();
          const fields = {
            how,
            keepBranch,
            into: into || undefined,
            message: how === 'squash' ? message : undefined,
          };
          end((deletion) => call('worktree.finish', { ...deletion, ...fields }));
        }}
      >
        <div className="flex flex-col gap-4 overflow-y-auto px-5 pb-5">
          <div className="grid grid-cols-2 gap-3">
            <Field label="How">
              {(id) => (
                <Select
                  id={id}
                  value={how}
                  options={Object.entries(WAYS)}
                  onChange={(way) => setHow(way as Way)}
                />
              )}
            </Field>
            {merges && (
              <Field label="Into">
                {(id) => (
                  <Select
                    id={id}
                    value={into}
                    options={[...targets].map((name) => [name, name || 'Choose a branch'])}
                    onChange={setChosen}
                  />
                )}
              </Field>
            )}
          </div>
          {how === 'squash' && (
            <Field label="Commit message">
              {(id) => (
                <textarea
                  id={id}
                  value={message}
                  placeholder="Optional. By default, made from the commits"
                  className="field block field-sizing-content max-h-32 min-h-13 resize-none"
                  onChange={(event) => setMessage(event.target.value)}
                />
              )}
            </Field>
          )}
          {report && (
            <WorkList
              work={report.work}
              commits={merges ? 'To be merged' : 'Kept on the branch'}
              files={stays ? 'Left out' : 'To be saved, not merged'}
              keepsFolder={!!stays}
            />
          )}
          {leavesWork && merges && (
            <Warning>Uncommitted work is left out of the merge. To include it, commit it first.</Warning>
          )}
          {isBusyAgent && <Warning>The agent is in the middle of a turn, and will be stopped.</Warning>}
          <p className="text-sm text-muted">
            {!report
              ? !error && 'Looking at the worktree…'
              : stays
                ? `The session is then removed. Its worktree stays, as ${stays}.`
                : 'The session and its worktree are then removed.'}
          </p>
        </div>
        <FormError message={error} />
        <DialogFooter>
          {report?.createdBranch && !stays && (
            <Checkbox className="mr-auto" checked={keepBranch} onChange={setKeepBranch}>
              Keep the branch
            </Checkbox>
          )}
          <Button onClick={closeOverlay}>Cancel</Button>
          <Button
            type="submit"
            variant="primary"
            disabled={!report || (merges && !into)}
            aria-busy={busy}
            className="aria-busy:opacity-60"
          >
            {busy ? 'Finishing…' : leavesWork || isBusyAgent ? 'Finish anyway' : 'Finish'}
          </Button>
        </DialogFooter>
      </form>
    </Dialog>
  );
}
