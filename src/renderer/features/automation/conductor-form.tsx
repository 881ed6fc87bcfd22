import type { ReactNode } from 'react';
import type { AutomationRef } from '../../../shared/automation.ts';
import type { Conductor } from '../../../shared/conductor.ts';
import { call } from '../../bridge.ts';
import { Checkbox, optionsOf, SelectField, TextField } from '../../ui/form.tsx';
import { useFields } from '../../ui/use-fields.ts';
import { useAccounts } from '../accounts/use-accounts.ts';
import { FormDialog } from '../forms/form-dialog.tsx';
import { openDialog } from '../overlays/store.ts';
import { announce, explain } from '../overlays/toast-store.ts';
import { useAgents, useConductorNames } from './form-choices.ts';
import type { AutomationAction } from './kind.ts';
import { showAutomation } from './show.ts';

type Texts = Record<'instructions' | 'policy', string>;

export function ConductorForm({ conductor }: { conductor?: Conductor & { texts: Texts } }): ReactNode {
  const { agents, options, usual } = useAgents();
  const { accounts } = useAccounts();
  const taken = useConductorNames();
  const { draft, bind, tick, change } = useFields({
    name: conductor?.name ?? '',
    description: conductor?.description ?? '',
    instructions: conductor?.texts.instructions ?? '',
    policy: conductor?.texts.policy ?? '',
    agent: conductor?.session.tool,
    account: '',
    model: conductor?.session.model ?? '',
    heartbeat: conductor?.hasHeartbeat ?? true,
    mayApprove: conductor?.mayApprove ?? false,
  });
  const agent = draft.agent ?? usual;
  const takesModel = agents.find((tool) => tool.name === agent)?.takesModel;
  const ownAccounts = accounts.filter(({ tool }) => tool === agent);
  const name = draft.name.trim();
  const isTaken = !conductor && taken.includes(name);

  async function save(): Promise<void> {
    const edited = (key: keyof Texts): string | undefined =>
      draft[key] === (conductor?.texts[key] ?? '') ? undefined : draft[key];
    const { description, heartbeat, mayApprove } = draft;
    await call('conductor.setup', {
      name,
      agent,
      description,
      heartbeat,
      mayApprove,
      account: draft.account || undefined,
      model: takesModel && draft.model !== (conductor?.session.model ?? '') ? draft.model.trim() : undefined,
      instructions: edited('instructions'),
      policy: edited('policy'),
      start: !conductor,
    });
    showAutomation({ kind: 'conductor', id: name });
  }

  return (
    <FormDialog
      title={conductor ? `Edit ${name}` : 'New conductor'}
      action={conductor ? 'Save' : 'Start conductor'}
      canSubmit={name !== '' && !isTaken}
      onSubmit={save}
    >
      {!conductor && (
        <div className="grid auto-cols-fr grid-flow-col gap-3">
          <TextField
            label="Name"
            placeholder="ops"
            hint={isTaken && 'That name is taken.'}
            {...bind('name')}
          />
          <SelectField
            label="Agent"
            value={agent}
            options={options}
            onChange={(chosen) => change({ agent: chosen, account: '', model: '' })}
          />
          {ownAccounts.length > 1 && (
            <SelectField
              label="Account"
              options={[['', 'As configured'], ...optionsOf(ownAccounts.map((one) => one.name))]}
              {...bind('account')}
            />
          )}
        </div>
      )}
      <div className="grid auto-cols-fr grid-flow-col gap-3">
        <TextField label="Description" placeholder="Looks after the API" {...bind('description')} />
        {takesModel && <TextField label="Model" placeholder="The agent’s default" {...bind('model')} />}
      </div>
      <TextField
        label="Instructions"
        kind="lines"
        placeholder="Which projects to look after, and what to do on which event"
        {...bind('instructions')}
      />
      {conductor && <TextField label="Policy: what it may decide alone" kind="lines" {...bind('policy')} />}
      <div className="flex flex-col gap-2">
        <Checkbox {...tick('heartbeat')}>Tell it regularly what has changed in the other sessions</Checkbox>
        <Checkbox {...tick('mayApprove')}>
          Let it approve their requests for permission, and log each
        </Checkbox>
      </div>
    </FormDialog>
  );
}

export function conductorActions({ id: name }: AutomationRef): AutomationAction[] {
  async function edit(): Promise<void> {
    const [[conductor], texts] = await Promise.all([
      call('conductor.list', { name }),
      call('conductor.texts', { name }),
    ]);
    if (conductor) openDialog(<ConductorForm conductor={{ ...conductor, texts }} />);
  }
  async function beat(): Promise<void> {
    const { skipped } = await call('conductor.heartbeat', { name });
    if (skipped) explain(`Nothing was sent, as ${skipped}.`);
    else announce(`Told ${name} what has changed.`);
  }

  return [
    { label: 'Heartbeat now', run: beat },
    { label: 'Edit…', run: edit },
    {
      label: 'Remove…',
      confirm: {
        title: `Remove ${name}?`,
        text: "Its session and timeline go with it. Its workers run on, and its folder is kept in removed-conductors, in Muster's data folder.",
      },
      run: () => call('conductor.teardown', { name, remove: true }),
    },
  ];
}
