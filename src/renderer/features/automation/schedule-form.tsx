import { type ReactNode, useCallback, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { DEFAULT_KEEP, localTimeZone, type Schedule, timeIn } from '../../../shared/schedule.ts';
import { call } from '../../bridge.ts';
import { Checkbox, Field, Select } from '../../ui/form.tsx';
import { Segmented } from '../../ui/segmented.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { recentFolders } from '../new-session/folder-field.tsx';
import { installedAgent } from '../new-session/use-tools.ts';
import { shortPath, useWorkspace } from '../workspace/store.ts';
import { FormDialog, openDialog } from './form-dialog.tsx';
import type { AutomationAction } from './kind.ts';
import { TextField } from './text-field.tsx';

const USUAL_TIMES = [
  ['0 * * * *', 'Every hour'],
  ['0 2 * * *', 'Every night'],
  ['0 9 * * 1-5', 'Weekday mornings'],
  ['0 9 * * 1', 'Mondays'],
] as const;
const NEW_SESSION = '';

const loadChoices = () => Promise.all([call('tool.list', {}), call('peer.list', { all: true })]);

/** With the value itself, where the list does not have it. */
const including = (options: [string, string][], value: string, label = value): [string, string][] =>
  options.some(([option]) => option === value) ? options : [[value, label], ...options];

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
  const [tools = [], { peers } = { peers: [] }] = useLoaded(loadChoices).value ?? [];
  const defaultTool = useWorkspace(({ settings }) => settings.defaultTool);
  const launch = schedule?.launch;
  const [draft, setDraft] = useState(() => ({
    name: schedule?.name ?? '',
    cron: schedule?.cron ?? USUAL_TIMES[2][0],
    timeZone: schedule?.timeZone ?? localTimeZone(),
    text: schedule?.text ?? '',
    session: schedule?.sessionId ?? NEW_SESSION,
    path: launch ? shortPath(launch.path) : (recentFolders()[0] ?? ''),
    command: launch?.command,
    model: launch?.model ?? '',
    keep: String(launch?.keep ?? DEFAULT_KEEP),
    inWorktree: launch?.inWorktree ?? false,
  }));
  const bind = (key: Exclude<keyof typeof draft, 'command' | 'inWorktree'>) => ({
    value: draft[key],
    onChange: (value: string) => setDraft({ ...draft, [key]: value }),
  });

  const { name, cron, timeZone, text, session, path, inWorktree } = draft;
  const agents = tools.filter(({ takesTask, executable }) => takesTask && executable);
  const preferred = agents.find((tool) => tool.name === defaultTool)?.name;
  const command = draft.command ?? preferred ?? installedAgent(tools, defaultTool) ?? defaultTool;
  const takesModel = tools.find((tool) => tool.name === command)?.takesModel ?? !!launch?.model;
  const launches = session === NEW_SESSION;

  async function save(): Promise<{ kind: 'schedule'; id: string }> {
    const model = (takesModel && draft.model.trim()) || undefined;
    const account = command === launch?.command ? launch.account : undefined;
    const settings = {
      path: path.trim(),
      command,
      model,
      account,
      group: launch?.group,
      inWorktree,
      keep: Number(draft.keep),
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
    return { kind: 'schedule', id };
  }

  const sessions = including(
    [
      [NEW_SESSION, 'A new session each time'],
      ...peers.map(({ id, title }): [string, string] => [id, title]),
    ],
    session,
    'A session that is gone',
  );
  const zones = including(
    Intl.supportedValuesOf('timeZone').map((zone) => [zone, zone]),
    timeZone,
  );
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
          <Field label="Time zone">{(id) => <Select id={id} options={zones} {...bind('timeZone')} />}</Field>
        </div>
        <Segmented<string> label="Usual times" options={USUAL_TIMES} {...bind('cron')} />
        <ComingTimes cron={cron} timeZone={timeZone} />
      </div>
      <div className="grid grid-cols-2 gap-x-3 gap-y-4">
        <Field label="Send it to">{(id) => <Select id={id} options={sessions} {...bind('session')} />}</Field>
        {launches && (
          <>
            <TextField label="Folder" placeholder="~/projects/my-app" {...bind('path')} />
            <Field label="Agent">
              {(id) => (
                <Select
                  id={id}
                  value={command}
                  options={including(
                    agents.map((tool) => [tool.name, tool.label]),
                    command,
                  )}
                  onChange={(chosen) => setDraft({ ...draft, command: chosen })}
                />
              )}
            </Field>
            <div className="grid auto-cols-fr grid-flow-col gap-3">
              {takesModel && <TextField label="Model" placeholder="Its default" {...bind('model')} />}
              <TextField label="Sessions to keep" {...bind('keep')} />
            </div>
            <Checkbox
              checked={inWorktree}
              className="col-span-2"
              onChange={(checked) => setDraft({ ...draft, inWorktree: checked })}
            >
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
