import { type ReactNode, useState } from 'react';
import type { AutomationRef } from '../../../shared/automation.ts';
import type { Conductor } from '../../../shared/conductor.ts';
import { call } from '../../bridge.ts';
import { Checkbox, Field, Select } from '../../ui/form.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { installedAgent } from '../new-session/use-tools.ts';
import { useWorkspace } from '../workspace/store.ts';
import { FormDialog, openDialog } from './form-dialog.tsx';
import type { AutomationAction } from './kind.ts';
import { TextField } from './text-field.tsx';

const loadChoices = () =>
  Promise.all([call('tool.list', {}), call('account.list', {}), call('conductor.list', {})]);

export function ConductorForm({ conductor }: { conductor?: Conductor & { texts: Texts } }): ReactNode {
  const [tools = [], accounts = [], others = []] = useLoaded(loadChoices).value ?? [];
  const defaultTool = useWorkspace(({ settings }) => settings.defaultTool);
  const [draft, setDraft] = useState({
    name: conductor?.name ?? '',
    description: conductor?.description ?? '',
    instructions: conductor?.texts.instructions ?? '',
    policy: conductor?.texts.policy ?? '',
    agent: conductor?.session.tool,
    account: '',
    heartbeat: conductor?.hasHeartbeat ?? true,
    mayApprove: conductor?.mayApprove ?? false,
  });
  const bind = (key: 'name' | 'description' | 'instructions' | 'policy' | 'account') => ({
    value: draft[key],
    onChange: (value: string) => setDraft({ ...draft, [key]: value }),
  });
  const tick = (key: 'heartbeat' | 'mayApprove') => ({
    checked: draft[key],
    onChange: (checked: boolean) => setDraft({ ...draft, [key]: checked }),
  });

  const agents = tools.filter(({ takesTask, executable }) => takesTask && executable);
  const preferred = agents.find((tool) => tool.name === defaultTool)?.name;
  const agent = draft.agent ?? preferred ?? installedAgent(tools, defaultTool) ?? defaultTool;
  const ownAccounts = accounts.filter(({ tool }) => tool === agent);
  const name = draft.name.trim();
  const isTaken = !conductor && others.some((other) => other.name === name);

  async function save(): Promise<AutomationRef> {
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
      instructions: edited('instructions'),
      policy: edited('policy'),
      start: !conductor,
    });
    return { kind: 'conductor', id: name };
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
          <Field label="Agent">
            {(id) => (
              <Select
                id={id}
                value={agent}
                options={agents.length > 0 ? agents.map((tool) => [tool.name, tool.label]) : [[agent, agent]]}
                onChange={(chosen) => setDraft({ ...draft, agent: chosen, account: '' })}
              />
            )}
          </Field>
          {ownAccounts.length > 1 && (
            <Field label="Account">
              {(id) => (
                <Select
                  id={id}
                  options={[
                    ['', 'As configured'],
                    ...ownAccounts.map((one): [string, string] => [one.name, one.name]),
                  ]}
                  {...bind('account')}
                />
              )}
            </Field>
          )}
        </div>
      )}
      <TextField label="Description" placeholder="Looks after the API" {...bind('description')} />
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

type Texts = Record<'instructions' | 'policy', string>;

export function conductorActions({ id: name }: AutomationRef): AutomationAction[] {
  async function edit(): Promise<void> {
    const [[conductor], texts] = await Promise.all([
      call('conductor.list', { name }),
      call('conductor.texts', { name }),
    ]);
    if (conductor) openDialog(<ConductorForm conductor={{ ...conductor, texts }} />);
  }
  return [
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
