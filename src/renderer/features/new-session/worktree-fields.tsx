import type { ReactNode } from 'react';
import type { Tool } from '../../../shared/workspace.ts';
import type { RepoSummary } from '../../../shared/worktree.ts';
import { Checkbox, optionsOf, SelectField, TextField } from '../../ui/form.tsx';
import type { WorktreeDraft, WorktreePlan } from './worktree-draft.ts';

interface WorktreeFieldsProps {
  draft: WorktreeDraft;
  repository: RepoSummary;
  plan: WorktreePlan | undefined;
  /** The other agents that could take the task. */
  others: Tool[];
  change(fields: Partial<WorktreeDraft>): void;
}

export function WorktreeFields({ draft, repository, plan, others, change }: WorktreeFieldsProps): ReactNode {
  const { branch: current, branches } = repository;
  const bases = optionsOf(branches.filter((name) => name !== current));
  const toggle = (name: string, isOn: boolean): void =>
    change({ rivals: isOn ? [...draft.rivals, name] : draft.rivals.filter((other) => other !== name) });
  return (
    <div className="flex flex-col gap-3 rounded-md border px-3 py-2.5">
      <Checkbox checked={!!plan} onChange={(inWorktree) => change({ inWorktree })}>
        <span className="font-medium text-ink">Own worktree</span>
        <span className="text-faint">Leaves your checkout as it is</span>
      </Checkbox>
      {plan && (
        <div className="grid grid-cols-[2fr_1fr] gap-3">
          <TextField
            label={plan.isExisting ? 'Existing branch' : 'New branch'}
            value={draft.branch}
            maxLength={200}
            placeholder={plan.stem}
            onChange={(branch) => change({ branch })}
          />
          <SelectField
            label="Base"
            value={draft.base}
            options={[['', current ?? 'The current commit'], ...bases]}
            onChange={(base) => change({ base })}
          />
        </div>
      )}
      {plan && others.length > 0 && (
        <div role="group" aria-label="Compare with" className="flex flex-wrap gap-x-3.5 gap-y-1.5">
          <span className="text-sm font-medium text-muted">Compare with</span>
          {others.map(({ name, label }) => (
            <Checkbox
              key={name}
              checked={draft.rivals.includes(name)}
              onChange={(isOn) => toggle(name, isOn)}
            >
              {label}
            </Checkbox>
          ))}
          {plan.branches.length > 1 && (
            <p className="w-full text-xs wrap-anywhere text-faint">
              Side by side, on {plan.branches.join(', ')}
            </p>
          )}
        </div>
      )}
    </div>
  );
}
