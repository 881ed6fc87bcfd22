import { type ReactNode, useState } from 'react';
import { IMPROVE_DEFAULTS } from '../../../shared/improve.ts';
import { call } from '../../bridge.ts';
import { type Option, optionsOf, SelectField, TextField } from '../../ui/form.tsx';
import { useLoaded } from '../../ui/use-loaded.ts';
import { showAutomation } from '../automation/show.ts';
import { FormDialog } from '../forms/form-dialog.tsx';
import { toolOptions } from '../settings/use-tool-list.ts';

const PACES: Option[] = [
  ['1000', '1 second'],
  [`${IMPROVE_DEFAULTS.paceMs}`, `${IMPROVE_DEFAULTS.paceMs / 1000} seconds`],
  ['120000', '2 minutes'],
  ['600000', '10 minutes'],
];
const LIMITS = optionsOf([1, 5, IMPROVE_DEFAULTS.limit, 100].map(String));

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

  async function start(): Promise<void> {
    const settings = { agent: agent || undefined, model: model.trim() || undefined };
    await call('improve.run', { conductor, ...settings, paceMs: Number(pace), limit: Number(limit) });
    showAutomation({ kind: 'improvement', id: conductor });
  }

  return (
    <FormDialog title="Analyse a conductor" action="Analyse" canSubmit={!!conductor} onSubmit={start}>
      <p className="text-muted">
        {error ??
          (value && !conductor
            ? 'There is no conductor yet. Set one up, and come back once it has done some work.'
            : 'Agents with no tools read its new transcripts, with secrets masked.')}
      </p>
      <SelectField
        label="Conductor"
        value={conductor}
        options={optionsOf(conductors.map(({ name }) => name))}
        onChange={setChosen}
      />
      <div className="grid grid-cols-2 gap-4">
        <SelectField
          label="Agent"
          value={agent}
          options={[['', 'The conductor’s'], ...toolOptions(agents)]}
          onChange={setAgent}
        />
        <TextField label="Model" value={model} placeholder="Default" onChange={setModel} />
        <SelectField label="Rest between parts" value={pace} options={PACES} onChange={setPace} />
        <SelectField label="Most parts in this run" value={limit} options={LIMITS} onChange={setLimit} />
      </div>
    </FormDialog>
  );
}
