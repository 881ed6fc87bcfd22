import { type ReactNode, useCallback } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { wholeNumber } from '../../../shared/numbers.ts';
import { DEFAULT_KEEP, localTimeZone, type Schedule, timeIn } from '../../../shared/schedule.ts';
import { call } from '../../bridge.ts';
import { Checkbox, type Option, optionsOf, SelectField, TextField } from '../../ui/form.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { useFields } from '../../ui/use-fields.ts';
import { useLoaded } from '../../ui/use-loaded.ts';
import { FormDialog } from '../forms/form-dialog.tsx';
import { recentFolders } from '../new-session/folder-field.tsx';
import { openDialog } from '../overlays/store.ts';
import { shortPath } from '../workspace/store.ts';
import { useAgents, usePeerOptions } from './form-choices.ts';
import type { AutomationAction } from './kind.ts';
import { showAutomation } from './show.ts';

const USUAL_TIMES = [
  ['0 * * * *', 'Every hour'],
  ['0 2 * * *', 'Every night'],
  ['0 9 * * 1-5', 'Weekday mornings'],
  ['0 9 * * 1', 'Mondays'],
] as const;
const NEW_SESSION = '';

const ZONES = optionsOf(Intl.supportedValuesOf('timeZone'));

function ComingTimes({ cron, timeZone }: Pick<Schedule, 'cron' | 'timeZone'>): ReactNode {
  const describe = useCallback(
    () =>
      call('schedule.preview', { cron, timeZone }).then(
        (times) => `Next: ${times.map((at) => timeIn(timeZone, at)).join(' · ')}`,
        messageOf,
      ),
    [cron, timeZone],
  );
  return (
    <p role="status" className="mt-1 min-h-4 text-sm text-faint">
      {useLoaded(describe).value}
    </p>
  );
}

export function ScheduleForm({ schedule }: { schedule?: Schedule }): ReactNode {
  const { agents, options, usual } = useAgents();
  const peers = usePeerOptions();
  const launch = schedule?.launch;
  const { draft, bind, tick, change } = useFields(() => ({
    name: schedule?.name ?? '',
    cron: schedule?.cron ?? (USUAL_TIMES[2][0] as string),
    timeZone: schedule?.timeZone ?? localTimeZone(),
    text: schedule?.text ?? '',
    session: schedule?.sessionId ?? NEW_SESSION,
    path: launch ? shortPath(launch.path) : (recentFolders()[0] ?? ''),
    command: launch?.command,
    model: launch?.model ?? '',
    keep: String(launch?.keep ?? DEFAULT_KEEP),
    inWorktree: launch?.inWorktree ?? false,
  }));

  const { name, cron, timeZone, text, session, path, inWorktree } = draft;
  const command = draft.command ?? usual;
  const takesModel = agents.find((tool) => tool.name === command)?.takesModel ?? !!launch?.model;
  const launches = session === NEW_SESSION;

  async function save(): Promise<void> {
    const model = (takesModel && draft.model.trim()) || undefined;
    const account = command === launch?.command ? launch.account : undefined;
    const settings = {
      path: path.trim(),
      command,
      model,
      account,
      group: launch?.group,
      inWorktree,
      keep: launches ? wholeNumber('Sessions to keep', draft.keep) : undefined,
    };
    const target = launches ? { launch: settings } : { session };
    const { id } = await call('schedule.add', {
      name,
      cron,
      timeZone,
      text,
      ...target,
      replaces: schedule?.id,
    });
    showAutomation({ kind: 'schedule', id });
  }

  const sessions: Option[] = [[NEW_SESSION, 'A new session each time'], ...peers];
  if (!sessions.some(([id]) => id === session)) sessions.push([session, 'A session that is gone']);

  return (
    <FormDialog
      title={schedule ? `Edit ${schedule.name}` : 'New schedule'}
      action={schedule ? 'Save' : 'Add schedule'}
      canSubmit={[name, cron, text].every((value) => value.trim() !== '')}
      onSubmit={save}
    >
      <TextField label="Name" placeholder="morning triage" {...bind('name')} />
      <TextField
        label="Prompt"
        kind="lines"
        placeholder="What the agent is to do each time"
        {...bind('text')}
      />
      <div>
        <div className="mb-1.5 grid grid-cols-2 gap-3">
          <TextField label="When (cron)" kind="code" {...bind('cron')} />
          <SelectField label="Time zone" options={ZONES} {...bind('timeZone')} />
        </div>
        <Segmented<string> label="Usual times" options={USUAL_TIMES} {...bind('cron')} />
        <ComingTimes cron={cron} timeZone={timeZone} />
      </div>
      <div className="grid grid-cols-2 gap-x-3 gap-y-4">
        <SelectField label="Send it to" options={sessions} {...bind('session')} />
        {launches && (
          <>
            <TextField label="Folder" placeholder="~/projects/my-app" {...bind('path')} />
            <SelectField
              label="Agent"
              value={command}
              options={options}
              onChange={(chosen) => change({ command: chosen })}
            />
            <div className="grid auto-cols-fr grid-flow-col gap-3">
              {takesModel && <TextField label="Model" placeholder="Its default" {...bind('model')} />}
              <TextField label="Sessions to keep" {...bind('keep')} />
            </div>
            <Checkbox className="col-span-2" {...tick('inWorktree')}>
              Give each run a new worktree
            </Checkbox>
          </>
        )}
      </div>
    </FormDialog>
  );
}

export function scheduleActions({ id, name }: Pick<Schedule, 'id' | 'name'>): AutomationAction[] {
  async function edit(): Promise<void> {
    const schedule = (await call('schedule.list', {})).find((one) => one.id === id);
    if (schedule) openDialog(<ScheduleForm schedule={schedule} />);
  }
  return [
    { label: 'Run now', run: () => call('schedule.run', { schedule: id }) },
    { label: 'Edit…', run: edit },
    {
      label: 'Remove…',
      confirm: { title: `Remove ${name}?`, text: 'Its timeline goes with it. Its sessions stay.' },
      run: () => call('schedule.remove', { schedule: id }),
    },
  ];
}
