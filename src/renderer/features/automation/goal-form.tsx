import { type ReactNode, useState } from 'react';
import type { Automation } from '../../../shared/automation.ts';
import { durationMs } from '../../../shared/duration.ts';
import { DEFAULT_LIMITS, type RecipeName, RECIPES } from '../../../shared/goal.ts';
import { wholeNumber } from '../../../shared/numbers.ts';
import { call } from '../../bridge.ts';
import { Checkbox, LABEL, type Option, SelectField, TextField } from '../../ui/form.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { useFields } from '../../ui/use-fields.ts';
import { FormDialog } from '../forms/form-dialog.tsx';
import { recentFolders } from '../new-session/folder-field.tsx';
import { openDialog } from '../overlays/store.ts';
import { useAgents, usePeerOptions } from './form-choices.ts';
import type { AutomationAction } from './kind.ts';
import { showAutomation } from './show.ts';

type Check = RecipeName | 'command';

const CHECKS = [['command', 'A command'], ...Object.entries(RECIPES)] as [Check, string][];
const NEW_SESSION = '';

const given = (text: string): string | undefined => text.trim() || undefined;

export function GoalForm(): ReactNode {
  const { options, usual } = useAgents();
  const sessions: Option[] = [[NEW_SESSION, 'A new session'], ...usePeerOptions()];
  const [check, setCheck] = useState<Check>('command');
  const [inWorktree, setInWorktree] = useState(false);
  const { draft, bind } = useFields(() => ({
    goal: '',
    done: '',
    pr: '',
    tag: '',
    repo: '',
    session: NEW_SESSION,
    path: recentFolders()[0] ?? '',
    tool: '',
    checkEvery: '5m',
    checkTimeout: '10m',
    maxIdle: '1h',
    escalateAfter: String(DEFAULT_LIMITS.escalateAfter),
    maxCycles: String(DEFAULT_LIMITS.maxCycles),
  }));
  const tool = draft.tool || usual;
  const launches = draft.session === NEW_SESSION;
  const needed = {
    command: [draft.goal, draft.done],
    'tests-pass': [],
    'pr-merged': [],
    'release-published': [draft.tag],
  }[check];

  async function start(skipScripts: boolean): Promise<void> {
    const repo = given(draft.repo);
    const parameters = {
      'tests-pass': {},
      'pr-merged': { repo, pr: given(draft.pr.replace('#', '')) },
      'release-published': { repo, tag: given(draft.tag) },
    };
    const { id } = await call('goal.start', {
      goal: given(draft.goal),
      ...(check === 'command' ? { done: draft.done } : { recipe: { name: check, ...parameters[check] } }),
      worker: launches
        ? { path: draft.path.trim(), tool, worktree: inWorktree ? { skipScripts } : undefined }
        : { session: draft.session },
      checkEvery: durationMs('Check every', draft.checkEvery.trim()),
      checkTimeout: durationMs('Time limit', draft.checkTimeout.trim()),
      maxIdle: durationMs('Nudge after', draft.maxIdle.trim()),
      escalateAfter: wholeNumber('Nudges', draft.escalateAfter),
      maxCycles: wholeNumber('Cycles', draft.maxCycles),
    });
    showAutomation({ kind: 'goal', id });
  }

  return (
    <FormDialog
      title="New goal"
      action="Start goal"
      canSubmit={[...needed, launches ? draft.path : draft.session].every(given)}
      onSubmit={start}
    >
      <TextField
        label="Goal"
        kind="lines"
        placeholder={
          check === 'command' ? 'What the agent is to achieve' : 'Optional: what the agent is to do'
        }
        {...bind('goal')}
      />
      <div className="flex flex-col gap-3">
        <div>
          <p className={LABEL}>Done when</p>
          <Segmented<Check> label="Done when" options={CHECKS} value={check} onChange={setCheck} />
        </div>
        {check === 'command' && (
          <TextField
            label="Check"
            kind="code"
            placeholder="npm test -- login"
            hint="Runs in the worker's folder after each turn. Only its exit 0 closes the goal."
            {...bind('done')}
          />
        )}
        {check === 'tests-pass' && (
          <p className="text-sm text-faint">
            Runs the project's own tests after each turn: npm, make, Cargo, Go or pytest.
          </p>
        )}
        {(check === 'pr-merged' || check === 'release-published') && (
          <div className="grid grid-cols-2 gap-3">
            {check === 'pr-merged' ? (
              <TextField label="Pull request" placeholder="That of its branch" {...bind('pr')} />
            ) : (
              <TextField label="Tag" placeholder="v1.4.0" {...bind('tag')} />
            )}
            <TextField label="Repository" placeholder="That of its folder, or owner/name" {...bind('repo')} />
          </div>
        )}
      </div>
      <div className="grid grid-cols-2 gap-x-3 gap-y-4">
        <SelectField label="Worker" options={sessions} {...bind('session')} />
        {launches && (
          <>
            <SelectField label="Agent" options={options} {...bind('tool')} value={tool} />
            <div className="col-span-2 flex flex-col gap-2">
              <TextField label="Folder" placeholder="~/projects/my-app" {...bind('path')} />
              <Checkbox checked={inWorktree} onChange={setInWorktree}>
                Work in a new worktree
              </Checkbox>
            </div>
          </>
        )}
      </div>
      <div className="grid grid-cols-5 gap-3">
        <TextField label="Check every" {...bind('checkEvery')} />
        <TextField label="Time limit" {...bind('checkTimeout')} />
        <TextField label="Nudge after" {...bind('maxIdle')} />
        <TextField label="Nudges" {...bind('escalateAfter')} />
        <TextField label="Cycles" {...bind('maxCycles')} />
      </div>
    </FormDialog>
  );
}

function HintForm({ id }: { id: string }): ReactNode {
  const [hint, setHint] = useState('');
  const send = async (): Promise<void> => void (await call('goal.resume', { id, hint }));
  return (
    <FormDialog title="Give a hint" action="Send and go on" canSubmit={!!given(hint)} onSubmit={send}>
      <TextField
        label="Hint"
        kind="lines"
        hint="It goes to the worker, and the nudges count from 0 again."
        value={hint}
        onChange={setHint}
      />
    </FormDialog>
  );
}

export function goalActions({ id, state }: Automation): AutomationAction[] {
  return state === 'done' || state === 'stopped'
    ? []
    : [{ label: 'Give a hint…', run: () => openDialog(<HintForm id={id} />) }];
}
