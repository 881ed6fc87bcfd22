import { type ReactNode, useState } from 'react';
import { call } from '../../../bridge.ts';
import { Field, Select } from '../../../ui/form.tsx';
import { useLive } from '../use-live.ts';

const loadConductors = () => call('conductor.list', {});

/** The chosen conductor, which is empty while there is none, and the field that chooses it. */
export function useConductorField(): [string, ReactNode] {
  const names = useLive(loadConductors).value?.map(({ name }) => name) ?? [];
  const [chosen, setChosen] = useState('');
  const conductor = names.includes(chosen) ? chosen : (names[0] ?? '');
  const options = names.map((name): [string, string] => [name, name]);
  return [
    conductor,
    <Field key="conductor" label="Conductor">
      {(id) => (
        <Select
          id={id}
          value={conductor}
          options={conductor ? options : [['', 'Set one up first']]}
          onChange={setChosen}
        />
      )}
    </Field>,
  ];
}
