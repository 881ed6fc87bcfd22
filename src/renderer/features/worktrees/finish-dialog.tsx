import { type ReactNode, useState } from 'react';
import type { Session } from '../../../shared/session.ts';
import { hasUncommitted } from '../../../shared/worktree.ts';
import { call } from '../../bridge.ts';
import { Checkbox, type Option, SelectField, TextField, Warning } from '../../ui/form.tsx';
import { FormFrame } from '../forms/form-dialog.tsx';
import { useEnding } from './use-ending.ts';
import { useRepository } from './use-repository.ts';
import { WorkList } from './work-list.tsx';

const WAYS = { merge: 'Merge the commits', squash: 'Squash into one commit', 'no-merge': 'Do not merge' };
type Way = keyof typeof WAYS;

export function FinishDialog({ session }: { session: Session }): ReactNode {
  const { report, isBusyAgent, end, ...request } = useEnding(session);
  const repository = useRepository(session.worktree?.repo ?? session.path);
  const [how, setHow] = useState<Way>('merge');
  const [chosen, setChosen] = useState<string>();
  const [message, setMessage] = useState('');
  const [keepBranch, setKeepBranch] = useState(false);

  const into = chosen ?? report?.into ?? '';
  const targets = new Set([into, ...(repository?.branches ?? []).filter((name) => name !== report?.branch)]);
  const merges = how !== 'no-merge';
  const stays = report?.staysBecause;
  const leavesWork = !!report && hasUncommitted(report.work);

  function finish(): void {
    const fields = {
      how,
      keepBranch,
      into: into || undefined,
      message: how === 'squash' ? message : undefined,
    };
    end((deletion) => call('worktree.finish', { ...deletion, ...fields }));
  }

  const keeping = report?.createdBranch && !stays && (
    <Checkbox checked={keepBranch} onChange={setKeepBranch}>
      Keep the branch
    </Checkbox>
  );
  return (
    <FormFrame
      title={`Finish “${session.title}”`}
      action={leavesWork || isBusyAgent ? 'Finish anyway' : 'Finish'}
      busyAction="Finishing…"
      canSubmit={!!report && (!merges || !!into)}
      className="w-140"
      aside={keeping}
      request={request}
      onSubmit={finish}
    >
      <div className="grid grid-cols-2 gap-3">
        <SelectField
          label="How"
          value={how}
          options={Object.entries(WAYS) as Option<Way>[]}
          onChange={setHow}
        />
        {merges && (
          <SelectField
            label="Into"
            value={into}
            options={[...targets].map((name) => [name, name || 'Choose a branch'])}
            onChange={setChosen}
          />
        )}
      </div>
      {how === 'squash' && (
        <TextField
          label="Commit message"
          kind="lines"
          value={message}
          placeholder="Optional. By default, made from the commits"
          onChange={setMessage}
        />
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
          ? !request.error && 'Looking at the worktree…'
          : stays
            ? `The session is then removed. Its worktree stays, as ${stays}.`
            : 'The session and its worktree are then removed.'}
      </p>
    </FormFrame>
  );
}
