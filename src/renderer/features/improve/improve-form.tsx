import { type ReactNode, useState } from 'react';
import { IMPROVE_DEFAULTS } from '../../../shared/improve.ts';
import { call } from '../../bridge.ts';
import { Field, Select } from '../../ui/form.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { FormDialog } from '../automation/form-dialog.tsx';
import { TextField } from '../automation/text-field.tsx';

const PACES: [string, string][] = [
  ['1000', '1 second'],
  [`${IMPROVE_DEFAULTS.paceMs}`, `${IMPROVE_DEFAULTS.paceMs / 1000} seconds`],
  ['120000', '2 minutes'],
  ['600000', '10 minutes'],
];
const LIMITS = [1, 5, IMPROVE_DEFAULTS.limit, 100].map((limit): [string, string] => [`${limit}`, `${limit}`]);

const load = () => Promise.all([call('conductor.list', {}), call('tool.list', {})]);

export function ImproveForm({ conductor: given }: { conductor?: string }): ReactNode {
  const { value, error } = useLoaded(load);
  const [conductors = [], tools = []] = value ?? [];
  const [chosen, setChosen] = useState(given);
  const [agent, setAgent] = useState('');
  const [model, setModel] = useState('');
  const [pace, setPace] = useState(`${IMPROVE_DEFAULTS.paceMs}`);
  const [limit, setLimit] = useState(`${IMPROVE_DEFAULTS.limit}`);
  const conductor = chosen ?? conductors[0]?.name ?? '';
  const agents = tools.filter(({ executable, takesModel }) => executable && takesModel);
  const choice = (
    label: string,
    now: string,
    options: [string, string][],
    onChange: (value: string) => void,
  ) => (
    <Field label={label}>
      {(id) => <Select id={id} value={now} options={options} onChange={onChange} />}
    </Field>
  );

  async function start() {
    const settings = { agent: agent || undefined, model: model.trim() || undefined };
    await call('improve.run', { conductor, ...settings, paceMs: Number(pace), limit: Number(limit) });
    return { kind: 'improvement', id: conductor } as const;
  }

  return (
    <FormDialog title="Analyse a conductor" action="Analyse" canSubmit={!!conductor} onSubmit={start}>
      <p className="text-muted">
        {error ??
          (value && !conductor
            ? 'There is no conductor yet. Set one up, and come back once it has done some work.'
            : 'Agents with no tools read its new transcripts, with secrets masked.')}
      </p>
      {choice(
        'Conductor',
        conductor,
        conductors.map(({ name }) => [name, name]),
        setChosen,
      )}
      <div className="grid grid-cols-2 gap-4">
        {choice(
          'Agent',
          agent,
          [['', 'The conductor’s'], ...agents.map(({ name, label }): [string, string] => [name, label])],
          setAgent,
        )}
        <TextField label="Model" value={model} placeholder="Default" onChange={setModel} />
        {choice('Rest between parts', pace, PACES, setPace)}
        {choice('Most parts in this run', limit, LIMITS, setLimit)}
      </div>
    </FormDialog>
  );
}
